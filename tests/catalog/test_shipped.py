"""A lint over all shipped data."""

import re

import pytest

from nubes.catalog.constraints import violation
from nubes.catalog.lint.slow_patterns import slow_input
from nubes.catalog.lint.values import value_problem
from nubes.catalog.lint.warnings import lint
from nubes.catalog.resource_types import SubresourceType


def all_params(catalog):
    for service in catalog.services.values():
        for operation in service.platform_operations:
            for path, param in operation.walk():
                yield f"{service.name}.{operation.name}.{path}", param


def test_lint_finds_nothing(catalog):
    assert [remark for service in catalog.services.values() for remark in lint(service, catalog.services)] == []


def test_lint_finds_the_dirt_that_the_corrections_remove(uncorrected):
    texts = [remark.text for service in uncorrected.services.values() for remark in lint(service, uncorrected.services)]
    for words in ('"false,true" is not a boolean', '"1,2" is not a whole number', "secretData: it looks like a secret"):
        assert any(words in text for text in texts), words


def test_every_type_can_be_created_from_defaults_examples_and_references(catalog):
    for kind in catalog.resource_types.values():
        needed = [spec.param for spec in kind.attributes.values() if spec.required]
        if create := kind.operations.get("create"):
            needed += [param for _, param in create.walk() if param.required]
        for param in needed:
            if not (param.has_default or param.ref or param.is_object):
                assert param.example, f"{kind.type_name}: {param.code}"
                assert value_problem(param, param.example) is None


def test_every_service_and_subresource_is_described(catalog):
    for kind in catalog.resource_types.values():
        assert kind.info.about if isinstance(kind, SubresourceType) else kind.service.service.about, kind.type_name


def test_no_sample_is_left_as_a_default(catalog):
    sample = re.compile(r"\[\{\}\]|[0-]{36}|.*example.*|(.*-|user)?(?!iaas|collabora|powerdns)[a-z0-9]{8}")
    left = {key: param.default for key, param in all_params(catalog) if sample.fullmatch(param.default or "")}
    assert left == {}


def test_random_defaults_fit_their_constraints(catalog):
    random = {key: param for key, param in all_params(catalog) if param.random_default is not None}
    assert "mariadb.create_user.password" in random
    for key, param in random.items():
        assert param.default is None, key
        assert violation(param, param.random_default + "abcdefgh") is None, key


def test_every_uuid_is_a_reference(catalog):
    bare = {key for key, param in all_params(catalog) if param.code.endswith("Uid") and param.ref is None}
    # This one points to an instance of any service.
    assert bare == {"vcexternalip.create.serviceUid", "vcexternalip.modify.serviceUid"}


def test_a_secret_is_sensitive_in_every_operation(catalog):
    secrets = {"secretData", "jsonEnv", "cloudInit", "password", "xmlConfig"}
    assert [key for key, param in all_params(catalog) if param.code in secrets and not param.sensitive] == []


def test_domains_are_unique_and_realms_are_open(catalog):
    for kind in catalog.instances.values():
        for spec in kind.attributes.values():
            if spec.param.code == "domain":
                assert spec.param.unique_scope == "provider", kind.type_name
            if spec.param.code == "resourceRealm":
                assert (spec.param.realm, spec.param.values) == (True, ())


def test_whatever_has_a_disk_holds_data(catalog):
    with_disk = [kind for kind in catalog.instances.values() if any("disk" in path.lower() for path in kind.attributes)]
    assert len(with_disk) == 17
    assert [kind.type_name for kind in with_disk if not kind.service.service.holds_data] == []


def test_restores_lose_data_and_so_does_a_redeploy_of_what_holds_some(catalog):
    for service in catalog.services.values():
        for operation in service.platform_operations:
            restores = re.search("restore|recover|rollback", operation.name) is not None
            rebuilds = operation.name == "redeploy" and service.service.holds_data
            assert operation.loses_data == (restores or rebuilds), f"{service.name}.{operation.name}"


def test_an_adoption_keeps_a_records_type(catalog):
    assert catalog.resource_types["nubes_zones_v2_record"].info.distinct_by == ("recordType",)


def test_every_list_of_objects_has_a_key_unless_no_field_tells_its_entries_apart(catalog):
    keyless = {key for key, param in all_params(catalog) if param.is_list and param.fields and not param.key_field}
    assert keyless == {"dummy.create.arrayMapFixedExample", "zones_v2.modify.records"}


def test_an_entry_has_the_same_defaults_in_a_modify_as_in_a_create(catalog):
    for kind in catalog.resource_types.values():
        for spec in kind.attributes.values():
            if spec.param.is_list and {"create", "modify"} <= spec.by_role.keys():
                for field in spec.by_role["modify"].fields:
                    assert field.default == spec.param.field(field.code).default, f"{spec.path}.{field.code}"


def test_no_pattern_backtracks(catalog):
    assert {key for key, param in all_params(catalog) if param.regex and slow_input(param.regex)} == set()


@pytest.mark.parametrize(
    "pattern", [r"^(a+)+$", r"^(\w+\s?)*$", r"^id-(a|aa)+$", r"^([a-z0-9]+-?)+$", r"^(\d+ ?){5,7}$", r"^(x|[0-9]+)*$"]
)
def test_backtracking_is_found(pattern):
    assert slow_input(pattern)


@pytest.mark.parametrize(
    ("text", "valid"),
    [
        ("0 0 * * *", True),
        ("*/15 1-5,22 L JAN-MAR ?", True),
        ("0 0-23/2 * * MON,FRI", True),
        ("0 30 2 ? * 6#3 2030", True),
        ("@daily", True),
        ("@every 1h30m", True),
        ("0 0 * *", False),
        ("0 0 * * * * * *", False),
        ("0 0 * * * nonsense", False),
        ("every day", False),
        pytest.param("1" * 100_000 + "x", False, id="long"),
    ],
)
def test_cron(catalog, text, valid):
    problem = violation(catalog.resource_types["nubes_postgres"].attributes["backupConfiguration.schedule"].param, text)
    assert problem is None if valid else "a cron expression" in str(problem)


@pytest.mark.parametrize(
    ("text", "valid"), [("[]", True), ('[ "192.0.2.1", "10.0.0.0/8" ]', True), ('["any"]', False), ("[1]", False)]
)
def test_vm_access_list(catalog, text, valid):
    for spec in catalog.resource_types["nubes_vc_vm_v3"].attributes["accessIpList"].by_role.values():
        assert (value_problem(spec, text) is None) == valid
