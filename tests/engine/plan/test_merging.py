"""What a payload makes of lists, free maps and unset text, with the shipped catalogue."""

import json

import pytest

from nubes.api.errors import RefusedError
from nubes.api.models import FormParam
from nubes.common.sentinels import MASK
from nubes.engine.plan.input_checks import change_problems
from nubes.engine.plan.payload import Sources, payload_for

UID = "0a1b2c3d-0000-4000-8000-00000000000a"
FILES, WORKERS = "clickhouse:clickhouseFilesConfiguration", "k8s_sthutrval_cluster:workerConfiguration"
SSH = {"port": "22", "type": "tcp"}


def payload(resource_type, role, sources, *newer):
    operation = resource_type.operations[role]
    return payload_for(operation, (*(FormParam(0, param.code) for param in operation.params), *newer), sources)


@pytest.fixture
def sent(resource_types):
    def sent(where, desired, prior, remote, **more):
        name, code = where.split(":")
        desired, remote, prior = ({} if value is None else {code: value} for value in (desired, remote, prior))
        return json.loads(payload(resource_types[name], "modify", Sources(desired, remote | more, prior | more))[code])

    return sent


def disks(text):
    """From "a1 b" to two entries, of which the second leaves its size out."""
    if text is None:
        return None
    return [{"name": word[0]} | ({"size": int(word[1:])} if word[1:] else {}) for word in text.split()]


@pytest.mark.parametrize(
    ("desired", "prior", "remote", "expected"),
    [
        ("b a", "a1 b2", "a1 b2", "b2 a1"),
        ("c a", "a1 b2", "a1 b2", "c2000 a1"),
        ("a3", None, "a1 b2", "a3"),
        ("a3 b2", "a1 b2", None, "a3 b2"),
        # The cloud has changed since the plan.
        ("a3 b2", "a1 b2", "a1 b9", "a3 b9"),
        ("a3 b2", "a1 b2", "a9 b2", "a3 b2"),
        ("a3", "a1", "c5 a1", "c5 a3"),
        ("a1", "a1 b2", "a1 b9 c5", "a1 c5"),
        ("a3 b2", "a1 b2", "a1", "a3"),
        ("a3 b2", "a1 b2", "b2", "a3 b2"),
        ("a3 b2", "a1 b2", "b2 a1", "b2 a3"),
        ("a1 c4", "a1", "a1 c5", "a1 c4"),
        ("a1", "a1 b2", "b2", "a1"),
    ],
)
def test_a_keyed_list_changes_only_as_planned(sent, desired, prior, remote, expected):
    assert sent("vc_vdc:storageConfig", disks(desired), disks(prior), disks(remote)) == disks(expected)


def test_without_a_key_an_omitted_field_comes_from_an_equal_entry_or_the_default(sent):
    def record(name, value, **more):
        return {"recordName": name, "recordInput": value} | more

    alias = record("old.example.com.", "host.example.net.", recordType="CNAME", recordTTL=60)
    text = record("www", "192.0.2.1", recordType="TXT", recordTTL=70)
    desired = [record("www", "192.0.2.1"), record("old", "host.example.net."), text]

    assert sent("zones_v2:records", desired, None, [text, alias], zoneName="example.com") == [
        record("www", "192.0.2.1", recordType="A", recordTTL=3600),
        alias | {"recordName": "old"},
        text,
    ]


def test_records_that_were_not_managed_go_only_once_a_plan_shows_it(sent):
    ours, theirs = ({"recordType": "A", "recordName": name, "recordInput": "1", "recordTTL": 60} for name in "ab")
    assert sent("zones_v2:records", [ours], [], [theirs]) == [theirs, ours]
    assert sent("zones_v2:records", [ours], [theirs, ours], [theirs, ours]) == [ours]


@pytest.mark.parametrize("has_prior", [True, False])
def test_a_repeated_key_is_paired_one_to_one_and_the_platforms_entries_stay(sent, has_prior):
    tcp, udp = {"port": "53", "type": "tcp"}, {"port": "53", "type": "udp"}
    prior = [tcp, udp] if has_prior else None
    assert sent("vc_vm_v3:accessPortList", [{"port": "53"}, tcp], prior, [tcp, udp, SSH]) == [udp, tcp, SSH]


@pytest.mark.parametrize(
    ("where", "remote"),
    [
        ("vc_vdc:storageConfig", [{"name": " SSD ", "iops": "7", "tags": [UID.upper()], "none": None}]),
        ("vc_vm_v3:accessPortList", [SSH, {"port": "443", "type": "tcp", "note": ""}]),
        ("nodejs:jsonEnv", {"A": f"{UID.upper()}\n", "B": "", "C": None}),
        ("dummy:jsonExample", {"id": UID.upper()}),
        ("dummy:mapExample", {"subparam1": " x\n", "subparam2": "", "other": {"a": 1}}),
    ],
)
def test_what_is_not_wanted_goes_back_as_the_cloud_has_it(sent, where, remote):
    assert sent(where, None, None, remote) == remote


def test_text_that_is_not_wanted_goes_back_as_the_cloud_has_it(resource_types):
    newer = FormParam(0, "motto", default_value="default"), FormParam(0, "version")
    remote = {"bodymessage": " hello\n", "motto": "", "version": 6.0}
    texts = payload(resource_types["dummy"], "modify", Sources({}, remote), *newer)
    assert [texts[code] for code in remote] == [" hello\n", "", "6.0"]


@pytest.mark.parametrize(
    ("desired", "prior", "remote", "expected"),
    [
        ({"A": "2"}, None, {"A": "1", "B": "1"}, {"A": "2"}),
        ({"A": "2"}, {"A": "1", "B": "1"}, {"A": "1", "B": "9"}, {"A": "2"}),
        ({"A": "2"}, {"A": "1"}, {"A": "9", "B": "9"}, {"A": "2", "B": "9"}),
        ({"A": "2", "B": "1"}, {"A": "1", "B": "1"}, {}, {"A": "2"}),
        ({"A": "2", "B": "1"}, {"A": "1", "B": "1"}, {"A": "1", "B": MASK}, {"A": "2", "B": "1"}),
        ({"A": "1"}, {"A": "1", "B": None}, {"A": "1", "B": MASK}, {"A": "1"}),
    ],
)
def test_a_free_map_changes_only_as_planned(sent, desired, prior, remote, expected):
    assert sent("nodejs:jsonEnv", desired, prior, remote) == expected


def file(name, text=None):
    return {"path": name} | ({"xmlConfig": text} if text else {})


def test_a_masked_field_comes_from_the_entry_with_its_key(sent):
    prior, remote = [file("a", "<a/>"), file("b", "<b/>")], [file("b", MASK), file("a", MASK)]
    assert sent(FILES, None, prior, remote) == prior[::-1]
    assert sent(FILES, [file("b"), file("c", "<c/>")], prior, remote) == [file("b", "<b/>"), file("c", "<c/>")]


@pytest.mark.parametrize(
    ("desired", "prior"),
    [
        (None, [file("b")]),
        (None, [file("b", MASK)]),
        ([file("b")], [file("b")]),
        ([file("a", "<a/>")], []),
        ([file("a", "<a/>")], None),
    ],
)
def test_a_masked_field_that_nobody_knows_is_never_lost_unplanned(sent, desired, prior):
    with pytest.raises(RefusedError, match="hides a part of it: xmlConfig"):
        sent(FILES, desired, prior, [file("b", MASK)], other="in the state")


def test_a_mask_in_the_state_is_never_sent(resource_types):
    sources = Sources({}, {"mapExample": {"secret": MASK}}, {"mapExample": {"secret": MASK}})
    assert payload(resource_types["dummy"], "modify", sources)["mapExample"] == "{}"


@pytest.mark.parametrize(
    ("was_on", "written", "count"),
    [
        (True, {"count": 2, "autoscaleMax": 9}, 5),
        (True, {"count": 3, "autoscale": True}, 5),
        (True, {"count": 3, "autoscale": False}, 3),
        (False, {"count": 3, "autoscale": True}, 3),
    ],
)
def test_a_modify_does_not_scale_an_autoscaled_group_back(sent, was_on, written, count):
    group = {"groupName": "a", "autoscale": was_on}
    (found,) = sent(WORKERS, [{"groupName": "a"} | written], [group | {"count": 2}], [group | {"count": 5}])
    assert found["count"] == count


def test_a_new_nameless_group_gets_one_name_however_often_the_payload_is_made(sent):
    arguments = [{"count": 1}, {"count": 1}, {"count": 1}], [{"count": 1}], [{"groupName": "old", "count": 1}]
    names = [group["groupName"] for group in sent(WORKERS, *arguments)]
    assert names[0] == "old"
    assert len(set(names)) == 3
    assert sent(WORKERS, *arguments) == sent(WORKERS, *arguments)


@pytest.mark.parametrize(
    ("before", "after", "is_clear"),
    [([1], [2], True), ([1, 2], [3, 1], True), ([1], [2, 1], True), ([1, 2], [3, 4], False), ([1, 2], [3], False)],
)
def test_nameless_groups_need_names_where_a_change_could_mean_several(resource_types, before, after, is_clear):
    spec = resource_types["k8s_sthutrval_cluster"].attributes["workerConfiguration"]
    current, written = ([{"sizingPolicy": "small", "count": count} for count in counts] for counts in (before, after))
    found = change_problems(spec, json.dumps(written), {spec.path: current})
    assert [problem.where for problem in found] == ([] if is_clear else ["worker_configuration[0].groupName"])


def test_only_the_create_of_an_instance_sends_unset_text_as_blank(resource_types):
    newer = FormParam(0, "note", data_type="string"), FormParam(0, "size", data_type="integer > 0")
    desired = Sources({"mapExample": {"subparam1": "x"}})
    created = payload(resource_types["dummy"], "create", desired, *newer)
    assert {code for code, text in created.items() if text == ""} >= {"bodymessage", "note"}
    assert not created.keys() & {"size", "jsonExample", "resourceRealm"}
    assert json.loads(created["mapExample"]) == {"subparam1": "x", "subparam2": "", "secret": ""}
    for name, role in (("dummy", "modify"), ("kafka_user", "create")):
        assert '""' not in json.dumps(payload(resource_types[name], role, desired, *newer)).replace("\\", "")
