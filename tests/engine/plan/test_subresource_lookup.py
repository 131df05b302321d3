"""How subresources are found in a parent whose collections have a shape that nobody has documented."""

import json

import pytest

from nubes.api.models import Instance
from nubes.engine.plan import subresource_lookup
from nubes.engine.plan.subresource_lookup import as_listed, import_key, items_of, matches, values_of_key
from tests.e2e.conformance.rules import KINDS

USER, RECORD, SECRET = (KINDS[f"nubes_{name}"] for name in ("postgres_user", "zones_v2_record", "k8s_openbao_secrets"))
ADMINS, BACKUP = KINDS["nubes_vc_org_user"], KINDS["nubes_postgres_backup"]
APP = {"username": "app"}


def parent(out=None, params=None, status="running", **more):
    return Instance(instance_uid="1", explained_status=status, state={"out": out, "params": params}, **more)


def zone(*records):
    codes = ("recordName", "recordType", "recordInput")
    return parent(
        params={"zoneName": "example.com", "records": [dict(zip(codes, each, strict=True)) for each in records]}
    )


def entries(*values):
    return [{"record": value} for value in values]


@pytest.mark.parametrize(
    ("collection", "found"),
    [
        ({"app": {"role": "ddl_user"}}, [APP | {"role": "ddl_user"}]),
        (
            {"APP": {"ROLE": "ddl_user", "mtlsAccess": "true", "added": 1}},
            [APP | {"role": "ddl_user", "mtlsAccess": True}],
        ),
        ({"17": {"username": "app"}}, [APP]),
        ({"app": None}, [APP]),
        ({"app": "a text"}, [APP]),
        ([{"username": "app"}, {"username": "other"}], [APP]),
        ([{"name": "app"}], [APP]),
        (["app"], [APP]),
        (json.dumps({"app": {}}), [APP]),
        ({"other": {}}, []),
        ({}, []),
        ([], []),
        ([{}], []),
        # Cannot tell.
        (None, None),
        ("", None),
        ("app, other", None),
        (2, None),
        ([{"login": "app"}], None),
        ([{"username": "other"}, {"login": "app"}], None),
        ([["app"]], None),
    ],
)
def test_shapes(collection, found):
    assert matches(USER, parent({"Users": collection}), APP) == found


def test_outputs_come_before_parameters():
    assert matches(USER, parent({}, {"users": ["app"]}), APP) == [APP]
    assert matches(USER, parent({"users": []}, {"users": ["app"]}), APP) == []


def test_what_cannot_tell():
    assert matches(USER, parent(), APP) is None
    assert matches(USER, parent({"users": {}}, status="suspended"), APP) is None
    assert matches(USER, parent({"users": {}}, status="suspended", operation_is_pending=True), APP) is None
    assert matches(BACKUP, parent({"backups": {"first": {}}}), {}) is None
    assert matches(SECRET, parent({"secrets": {"gateway": {}}}), {"kvName": "app", "secretPath": "gateway"}) is None


@pytest.mark.parametrize("listed", ["www", "WWW", "www.example.com", "www.Example.com."])
@pytest.mark.parametrize("written", ["www", "www.example.com."])
def test_a_record_is_found_with_or_without_its_zone(listed, written):
    (found,) = matches(
        RECORD, zone((listed, "A", "192.0.2.1"), ("www.other", "A", "192.0.2.2")), {"recordName": written}
    )
    assert found == {"recordName": written, "recordType": "A", "recordInput": entries("192.0.2.1")}


@pytest.mark.parametrize("listed", ["@", "", "Example.com.", "@.example.com"])
@pytest.mark.parametrize("written", ["@", "example.com"])
def test_the_apex_has_several_names(listed, written):
    (found,) = matches(RECORD, zone((listed, "MX", "10 mail"), ("www", "A", "192.0.2.2")), {"recordName": written})
    assert found == {"recordName": written, "recordType": "MX", "recordInput": entries("10 mail")}


def test_respelled_values_of_one_name_are_one_item_in_the_written_order():
    listed = zone(("www", "AAAA", "::2"), ("WWW.", "AAAA", "::1"))
    (found,) = matches(RECORD, listed, {"recordName": "www", "recordInput": entries("0::1", "0::2")})
    assert found["recordInput"] == entries("::1", "::2")


@pytest.mark.parametrize("text", ['"v=spf1 -all"', "1.10", "true", "null", "[1]", '{"a": 1}', '["a"]'])
def test_a_record_value_is_text(text):
    assert items_of(RECORD, zone(("mail", "TXT", text)))[0]["recordInput"] == entries(text)


@pytest.mark.parametrize("listed", [["a", "b"], entries("a", "b"), json.dumps(entries("a", "b"))])
def test_record_values_may_come_as_a_list(listed):
    assert items_of(RECORD, zone(("mail", "TXT", listed)))[0]["recordInput"] == entries("a", "b")


def test_record_values_are_merged_by_type_in_the_written_order():
    listed = zone(("www", "AAAA", "::1"), ("www", "A", "c"), ("www", "A", "b"), ("www", "A", "a"))
    found = matches(RECORD, listed, {"recordName": "www", "recordType": "A", "recordInput": entries("a", "b")})
    assert [item["recordInput"] for item in found] == [entries("a", "b", "c"), entries("::1")]


def test_one_resource_can_stand_for_several_items():
    desired = {"admins": [{"email": "A@example.com"}, {"email": "b@example.com"}]}
    listed = parent({"users": [{"email": "a@example.com"}, {"email": "c@example.com"}]})
    assert matches(ADMINS, listed, desired) == [{"admins": [{"email": "A@example.com"}]}]
    assert matches(ADMINS, parent({"users": {"c@example.com": {}}}), desired) == []


@pytest.mark.parametrize(
    ("resource_type", "key", "values"),
    [
        (USER, "a/b", {"username": "a/b"}),
        (SECRET, "app/payments/gateway", {"kvName": "app", "secretPath": "payments/gateway"}),
        (ADMINS, "a@example.com,b@example.com", {"admins": [{"email": "a@example.com"}, {"email": "b@example.com"}]}),
        (BACKUP, "", {}),
    ],
)
def test_import_keys(resource_type, key, values):
    assert values_of_key(resource_type, key) == values
    assert import_key(resource_type, values) == key


@pytest.mark.parametrize(("resource_type", "key"), [(USER, " "), (SECRET, "app"), (SECRET, "app/"), (SECRET, "/path")])
def test_an_import_key_needs_every_part(resource_type, key):
    assert values_of_key(resource_type, key) is None


@pytest.mark.parametrize(("listed", "spelled"), [(["app"], "app"), (["app", "APP"], "APP"), ([], "APP"), (None, "APP")])
def test_an_imported_key_takes_the_parents_case(listed, spelled):
    assert as_listed(USER, parent({"users": listed}), {"username": "APP"}) == {"username": spelled}


def test_a_parent_that_is_read_again_is_parsed_only_where_it_has_changed(monkeypatch):
    users = {f"reread{number}": {"role": "ddl_user"} for number in range(200)}
    assert matches(USER, parent({"users": users}), {"username": "reread7"})[0]["role"] == "ddl_user"
    parsed, parse = [], subresource_lookup.from_params
    monkeypatch.setattr(subresource_lookup, "from_params", lambda *given: parsed.append(given) or parse(*given))

    users["reread7"]["role"] = "app_user"
    del users["reread8"]
    assert matches(USER, parent({"users": users}), {"username": "reread7"})[0]["role"] == "app_user"
    assert matches(USER, parent({"users": users}), {"username": "reread8"}) == []
    assert len(parsed) == 1


def test_the_same_record_is_read_anew_in_another_zone_and_no_caller_can_spoil_it():
    here, there = zone(("www.example.com", "A", "10.0.0.1")), zone(("www.example.com", "A", "10.0.0.1"))
    there.params["zoneName"] = "com"
    items_of(RECORD, here)[0]["recordInput"].clear()
    found = [(item["recordName"], item["recordInput"]) for each in (here, there) for item in items_of(RECORD, each)]
    assert found == [("www", entries("10.0.0.1")), ("www.example", entries("10.0.0.1"))]
