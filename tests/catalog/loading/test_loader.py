"""Files that users bring through NUBES_CATALOG_PATH."""

import os

import pytest

from nubes.catalog.catalog import load_catalog
from nubes.catalog.lint.warnings import check_files
from nubes.catalog.loading.files import dump, parse
from nubes.catalog.loading.paths import DATA
from nubes.catalog.model import CatalogError
from nubes.tools.sync.folder import _content as synced_content

SERVICE = """\
service: {id: 900, name: cache, title: "Кэш", english: "Cache", suspend_on_destroy_default: false}
operations:
- id: 9001
  name: create
  kind: instance
  action: create
  params:
  - {id: 1, code: nodeCount, type: "integer > 0", required: true, default: "1", values: ["1", "3"], modifiable: true}
  - {id: 2, code: version, type: string, default: "7.10", regex: '^[0-9.]+$'}
  - {id: 3, code: needTLS, type: boolean, default: "false"}
  - {id: 4, code: logging, default: "off"}
- {id: 9002, name: delete, kind: instance, action: delete, params: []}
- id: 9003
  name: modify
  kind: instance
  action: modify
  params:
  - {id: 5, code: nodeCount, type: "integer > 0", max: 3}
  - {id: 6, code: needTLS, type: boolean}
- kind: modifier
  modifier: network
  action: modify
  delete_strategy: inverse
  idempotency: check_before_run
  delete_params:
    - code: needTLS
      value: "false"
  params:
  - {id: 5, code: nodeCount, type: "integer > 0"}
  - {id: 6, code: needTLS, type: boolean}
outputs: "None."
rules:
- "A note."
"""
INVERSE = '  delete_params:\n    - code: needTLS\n      value: "false"\n'


@pytest.fixture
def load(tmp_path):
    def load_files(*texts):
        for name, text in zip(("cache.yaml", "fixes.yaml"), texts, strict=False):
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_catalog([tmp_path])

    return load_files


def edited(old, new):
    assert old in SERVICE
    return SERVICE.replace(old, new, 1)


def test_a_new_service_and_its_modifier(load, catalog):
    kinds = load(SERVICE).resource_types
    assert kinds.keys() - catalog.resource_types.keys() == {"nubes_cache", "nubes_cache_network"}
    modifier = kinds["nubes_cache_network"]
    assert modifier.parent_attribute == "cache_id"
    assert modifier.attributes["nodeCount"].param.max == 3


def test_modifier_defaults(load):
    text = edited("  delete_strategy: inverse\n  idempotency: check_before_run\n" + INVERSE, "")
    definition = load(text).resource_types["nubes_cache_network"].definition
    assert (definition.delete_strategy, definition.idempotency) == ("noop_warn", "none")


def test_a_modifier_may_stand_in_for_modify(load):
    modify = SERVICE[SERVICE.index("- id: 9003") : SERVICE.index("- kind: modifier")]
    service = load(edited(modify, "")).services[900]
    assert [param.id for param in service.operation("modify").params] == [5, 6]


@pytest.mark.parametrize(
    "text",
    [
        SERVICE.replace('"', ""),
        SERVICE.replace('"false"', "False").replace("required: true", 'required: "true"'),
        "\ufeff" + SERVICE.replace("\n", "\r\n"),
        SERVICE.encode("utf-16"),
        "---\nformat: 1\n" + SERVICE,
    ],
    ids=["unquoted", "booleans", "bom-crlf", "utf-16", "header"],
)
def test_other_spellings_read_the_same(load, text):
    assert load(text).services[900] == load(SERVICE).services[900]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "strategy: inverse",
            "strategy: invers",
            ':23: operations[3].delete_strategy: "invers" is not one of error, inverse, noop_warn. Did you mean inv',
        ),
        ("check_before_run", "always", ':24: operations[3].idempotency: "always" is not one of check_before_run, none'),
        (INVERSE, "", ": modifier network: delete_params: delete_strategy inverse needs the values"),
        ("- code: needTLS", "- code: tls", ': modifier network: delete_params: the code "tls" is not one of its'),
        ('value: "false"', 'value: "never"', ': modifier network: delete_params.needTLS: "never" is not a boolean'),
        (
            'code: needTLS\n      value: "false"',
            "code: nodeCount\n      value: 0",
            ': modifier network: delete_params.nodeCount: "0" is too small',
        ),
        ('value: "false"', "each: {count: 0}", ": modifier network: delete_params.needTLS: each needs a list"),
        ("  modifier: network\n", "", ": modifier operations[3]: modifier: it is missing"),
        ("required:", "requird:", ":8: operations[0].params[0].requird: there is no such key. Did you mean required?"),
        ("required: true", "required: maybe", ":8: operations[0].params[0].required: it must be true or false"),
        ("type: boolean", "type: bool", ':10: operations[0].params[2].type: "bool" is not one of array, '),
        ('default: "off"', "default: []", ":11: operations[0].params[3].default: it must be text. Put it in quotes"),
        ('values: ["1", "3"]', "values: 1", ":8: operations[0].params[0].values: it must be a list"),
        ("code: logging, ", "", ":11: operations[0].params[3].code: it is missing"),
        ("params: []", "params: ", ":12: operations[1].params: it is empty"),
        ("  name: create\n", "  name: create\n  name: make\n", ":5: this is not valid YAML: the key name occurs twice"),
        ("  kind: instance", "\tkind: instance", ":5: this is not valid YAML"),
        ("service:", "colour: red\nformat: 2\nservice:", ":2: format: this release reads format 1, not 2. Upgrade"),
        ("^[0-9.]+$", "^[0-9", ": operations[create].params.version.regex: it is not a valid pattern"),
        ("code: logging", "code: status", ': status: "status" cannot be an attribute name'),
        ("code: logging", "code: Version", ': operations[create].params: "version" occurs more than once'),
        ("code: logging", "code: logging, minimum_while: auto", ': logging.minimum_while: "auto" is not a parameter'),
        ("name: create", "name: make", ": operations: there is no operation with name: create"),
        ("name: cache", "name: My Cache", ": service.name: "),
    ],
)
def test_a_bad_service_file_is_named_with_its_key(load, tmp_path, old, new, message):
    with pytest.raises(CatalogError) as caught:
        load(edited(old, new))
    assert str(caught.value).startswith(f"{tmp_path / 'cache.yaml'}{message}")


@pytest.mark.parametrize(
    ("content", "message"),
    [("", "this is no catalogue file"), ("- a", "this is no catalogue file"), (SERVICE.encode("cp1251"), "UTF-8")],
    ids=["empty", "list", "cp1251"],
)
def test_other_files_are_refused(load, content, message):
    with pytest.raises(CatalogError, match=f"cache.yaml.*{message}"):
        load(content)


def test_a_pattern_that_backtracks_is_an_error_of_the_check_and_stops_no_load(load, tmp_path):
    assert 900 in load(edited("^[0-9.]+$", "^([0-9]+.?)+$")).services
    file = tmp_path / "cache.yaml"
    (remark,) = check_files([file])
    assert remark.severity == "error"
    assert remark.text.startswith(f"{file}: operations[create].params.version.regex: it backtracks so badly")


def test_two_services_cannot_share_a_type(load):
    with pytest.raises(CatalogError, match="91 and 900 both give the resource type nubes_redis"):
        load(edited("name: cache", "name: redis"))


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("{param: [version, nodes], set: {min: 1}, reason: r}", r"corrections\[0\]: nodes matches nothing"),
        ("{subresource: user, set: {holds_data: true}, reason: r}", r"corrections\[0\]: it matches nothing"),
        ("{param: version, set: {sensitiv: true}, reason: r}", r"corrections\[0\].set.sensitiv: .* mean sensitive"),
        ("{param: '*', where: {cod: x}, set: {min: 1}, reason: r}", r"corrections\[0\].where.cod: .* mean code"),
        ("{param: version, set: {min: 1}}", r"corrections\[0\].reason: it is missing"),
    ],
)
def test_a_bad_correction_is_named_with_its_key(load, entry, message):
    with pytest.raises(CatalogError, match=f"fixes.yaml.*{message}"):
        load(SERVICE, f"service: 900\ncorrections:\n- {entry}")


def test_corrections_for_an_unknown_service(load):
    with pytest.raises(CatalogError, match="no service file has the id 901"):
        load(SERVICE, "service: 901\ndocs: [{about: Nothing.}]")


def test_the_users_corrections_come_after_ours(load):
    kinds = load(
        """
        service: 22
        corrections:
        - {param: virtualServicesCount, operations: [modify], where: {max: 4}, set: {max: 8}, reason: Our contract.}
        - {param: qosProfile, set: {unreadable: false}, reason: Our stand returns it.}
        modifiers:
        - {kind: modifier, modifier: snat, action: modify, delete_strategy: error, params: [{code: ipSpaceName}]}
        """
    ).resource_types
    specs = kinds["nubes_vc_nsxt"].attributes
    assert [spec.max for spec in specs["virtualServicesCount"].by_role.values()] == [4, 8]
    assert not specs["qosProfile"].param.unreadable
    assert specs["routedNetConfiguration.ipAddrPool"].create_only
    assert kinds["nubes_vc_nsxt_snat"].definition.delete_strategy == "error"


def test_a_replaced_service_keeps_the_corrections_that_still_fit(load):
    lines = (DATA / "services/22_vc_nsxt.yaml").read_text(encoding="utf-8").splitlines()
    kinds = load("\n".join(line for line in lines if "qosProfile" not in line)).resource_types
    assert "qosProfile" not in kinds["nubes_vc_nsxt"].attributes
    assert kinds["nubes_vc_nsxt"].attributes["ipSpaceName"].param.absent_until_set
    assert "nubes_vc_nsxt_snat" in kinds
    assert "nubes_vc_nsxt_network" not in kinds


def test_a_new_service_gets_the_corrections_for_every_service(load):
    spec = (
        load(edited('code: logging, default: "off"', "code: jsonEnv, type: map")).instances[900].attributes["jsonEnv"]
    )
    assert spec.sensitive


def test_the_path_takes_files_and_folders_and_the_last_wins(tmp_path, monkeypatch):
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder/a.yml").write_text(SERVICE, encoding="utf-8")
    (tmp_path / "folder/notes.txt").write_text("not YAML: [")
    (tmp_path / "b.yaml").write_text(edited("name: cache", "name: later"), encoding="utf-8")
    monkeypatch.setenv("NUBES_CATALOG_PATH", f"{tmp_path / 'folder'}{os.pathsep}{tmp_path / 'b.yaml'}{os.pathsep}")
    assert load_catalog().services[900].name == "later"


def test_a_missing_place_is_an_error(tmp_path):
    with pytest.raises(CatalogError, match=r"absent.*\nCheck NUBES_CATALOG_PATH"):
        load_catalog([tmp_path / "absent"])


def test_a_written_file_reads_back_the_same(catalog):
    for service in catalog.services.values():
        assert parse(dump(service).encode(), service.name) == service


def test_a_choice_is_read_in_any_case(load):
    shouted = edited("strategy: inverse", "strategy: Inverse").replace("type: boolean", "type: BOOLEAN")
    fix = "service: 900\ncorrections:\n- {param: version, set: {if_omitted: warn}, reason: r}"
    assert load(shouted, fix.replace("warn", "WARN")).services[900] == load(SERVICE, fix).services[900]


def test_a_no_break_space_is_kept_in_prose_and_refused_in_a_value(load):
    assert load(edited('"Cache"', "A\u00a0cache")).services[900].service.english == "A\u00a0cache"
    with pytest.raises(CatalogError, match=r"cache\.yaml:11: there is a no-break space"):
        load(edited('default: "off"', "default: \u00a0off"))


def test_a_synced_file_keeps_the_no_break_spaces_of_the_platform(load):
    facts = parse(edited('default: "off"', 'default: "1\u00a0GB"').encode(), "facts")
    assert parse(synced_content(facts), "synced") == facts
