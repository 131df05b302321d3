"""The `checks` of a user's own catalogue files: how they load, and what they then do to a plan."""

import re
from pathlib import Path

import pytest

from nubes.catalog.catalog import load_catalog
from nubes.catalog.formats import respelled, shape_of
from nubes.catalog.lint.warnings import check_files
from nubes.catalog.loading.files import dump, parse
from nubes.catalog.loading.paths import DATA
from nubes.catalog.model import CatalogError
from tests.advisor.rules.world import findings
from tests.support.standin import Ref, StandIn

SERVICE = """\
service: {id: 900, name: cache}
operations:
- name: create
  kind: instance
  action: create
  params: &sizes
  - {code: nodeCount, type: "integer > 0", default: "1"}
  - {code: needTLS, type: boolean, default: "false"}
  - {code: mode, default: plain, values: [plain, secure]}
  - {code: label}
  - {code: peers, type: array-map-fixed, fields: [{code: host}]}
- {name: modify, kind: instance, action: modify, params: *sizes}
- {name: delete, kind: instance, action: delete}
- name: create_shard
  kind: subresource
  subresource: shard
  action: create
  params: [{code: shardName, required: true}, {code: copies, type: "integer > 0", default: "1"}]
- {name: delete_shard, kind: subresource, subresource: shard, action: delete, params: [{code: shardName}]}
- {kind: modifier, modifier: size, action: modify, params: [{code: nodeCount}]}
checks:
"""
CHECKS = """\
- {name: tls, param: needTLS, when: {mode: [secure]}, one_of: [true], explanation: "A {secure} cache needs TLS."}
- {name: nodes, param: nodeCount, at_most: 9, explanation: Nine is the most.}
- {name: label-stays, param: label, same_as: "before:label", explanation: A label cannot change.}
- {name: label-once, param: label, unique: true, explanation: A label is used once.}
- {name: copies, subresource: shard, param: copies, at_most: "parent:nodeCount", explanation: A copy needs a node.}
"""


@pytest.fixture
def file(tmp_path):
    def write(text, name="cache.yaml"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def terraform(file):
    catalog = load_catalog([file(SERVICE + CHECKS)])
    standin = StandIn({"preflight": "warn"}, catalog=catalog)
    standin.catalog = catalog
    return standin


def test_a_users_service_gets_plan_errors(terraform):
    terraform.config["nubes_cache.a"] = {"resource_name": "a", "label": "one"}
    assert terraform.apply().ok
    terraform.config["nubes_cache.a"] |= {"mode": "secure", "label": "two"}
    terraform.cloud.seed("cache", "b")
    terraform.config["nubes_cache_size.b"] = {"cache_id": "b", "node_count": 10}

    run = terraform.plan()

    assert sorted(error.summary.partition(": ")[2] for error in run.errors) == [
        'label cannot be "two"',
        "need_tls cannot be false",
        "node_count is above its limit of 9",
    ]
    assert "A {secure} cache needs TLS." in run


def test_a_users_service_gets_findings(terraform):
    terraform.cloud.seed("cache", "theirs", {"label": "one"})
    terraform.config["nubes_cache.a"] = {"resource_name": "a", "label": "one"}
    terraform.config["nubes_cache_shard.a"] = {"cache_id": Ref("nubes_cache.a"), "shard_name": "a", "copies": 2}

    run = terraform.plan()

    assert run.ok
    assert [one.rule for one in findings(run.diagnostics)] == ["value-not-unique", "value-out-of-bounds"]


@pytest.mark.parametrize(
    ("check", "words"),
    [
        ("param: label", "give exactly one of these keys: reserved, format"),
        ("param: label, required: true, reserved: [a]", "give exactly one of these keys"),
        ("param: label, requierd: true", "Did you mean required?"),
        ("required: true", "param: it is missing"),
        ("param: lable, required: true", '"lable" is not a parameter of nubes_cache. The nearest is label.'),
        ("param: label, format: emale", "Did you mean email?"),
        ("param: label, format: dns_record", "record_type: it must be set"),
        ("param: label, regex: '('", "regex: it is not a valid pattern"),
        ("param: label, at_most: nodeCount", '"label" is not a whole number'),
        ("param: nodeCount, at_most: 'parent:nodeCount'", '"parent" leads nowhere'),
        ("param: label, required: true, when: {peers.host: [a]}", "param must be a field of the same list"),
        ("param: label, required: true, when: {mode: []}", "when.mode: it is empty"),
        ("param: label, required: true, protects: true", "only beside one of these keys: names"),
        ("param: label, names: shard", "only a subresource or an operation can have it"),
        ("param: label, unique: true, within: [mode]", '"mode" is not a reference'),
        ("subresource: shards, param: copies, required: true", 'no subresource "shards"'),
        ("subresource: shard, param: copies, unique: true", "only a value of an instance"),
        ("subresource: shard, param: copies, names: user", 'no subresource "user"'),
        ("operation: modify, param: label, required: true", 'no action "modify"'),
    ],
)
def test_a_wrong_check_stops_the_load_and_is_named(file, check, words):
    path = file(SERVICE + f"- {{name: mine, explanation: It must., {check}}}\n")

    with pytest.raises(CatalogError) as error:
        load_catalog([path])

    assert words in str(error.value.message)
    assert str(path) in str(error.value.message)


def test_catalog_check_finds_a_slow_pattern_and_a_condition_that_never_holds(file):
    slow = file(SERVICE + "- {name: a, explanation: It must., param: label, regex: '^(\\w+-?)+$'}\n")
    assert [remark.severity for remark in check_files([slow]) if "checks[a].regex" in remark.text] == ["error"]

    idle = file(SERVICE + "- {name: a, explanation: It must., param: label, required: true, when: {mode: [secur]}}\n")
    (remark,) = check_files([idle])
    assert remark.severity == "warning"
    assert "The nearest is secure" in remark.text


def test_the_manuals_example_adds_a_check_and_turns_a_shipped_one_off(file):
    manual = (Path(__file__).parents[2] / "docs/reference/catalogue.md").read_text(encoding="utf-8")
    (example,) = (text for text in re.findall(r"```yaml\n(.*?)```", manual, re.DOTALL) if "checks:" in text)

    types = load_catalog([file(example)]).resource_types

    assert [check.name for check in types["nubes_kafka_topic"].checks] == ["replicas-need-brokers", "few-partitions"]
    assert [check.name for check in types["nubes_kafka_user"].checks] == ["no-topic-pattern"]
    with pytest.raises(CatalogError, match="no check of this name"):
        load_catalog([file(example.replace("user-topic", "users-topic"))])


def test_a_newer_service_file_keeps_the_shipped_checks_that_still_find_their_values(file):
    facts = (DATA / "services/163_llm_ai.yaml").read_text(encoding="utf-8")

    service = load_catalog([file(facts.replace("tpmLimit", "tokenLimit"))]).services[163]

    names = {check.name for check in service.checks}
    assert names == {"one-organization", "key-team", "requests-within-team", "models-within-team"}


def test_checks_survive_being_written_again():
    service = parse((SERVICE + CHECKS).encode(), "cache.yaml")

    assert parse(dump(service).encode(), "again.yaml").checks == service.checks


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("ip_address", ["192.0.2.1", "::1"], ["192.0.2.0/24", "host"]),
        ("ip_addresses", ["192.0.2.1  ::1"], ["192.0.2.1,192.0.2.2"]),
        ("ip_network", ["10.1.2.3/8", "192.0.2.1", "::/0"], ["10.0.0.300/8", "10.0.0.0/33", "10.0.0/8", ""]),
        ("port", ["1", "65535", "8000-8080"], ["0", "65536", "http", "90-80"]),
        ("ports", ["all", "80 443"], ["80,443"]),
        ("https_url", ["https://a.example/b.git"], ["http://a.example", "git@a.example:b", "https://"]),
        ("domain", ["shop", "a.example.com", "пример.рф"], ["a_b", "a..b", "-a", "https://a"]),
        ("email", ["a@example.com"], ["a", "a@b c@d"]),
        ("ssh_public_key", ["ssh-rsa AAAA", "ecdsa-sha2-nistp256 AAAA me"], ["~/.ssh/id_rsa.pub", "AAAA"]),
    ],
)
def test_formats(name, good, bad):
    assert [text for text in good + bad if shape_of(name).fits(text)] == good


def test_only_a_certain_respelling_is_offered():
    assert respelled("https_url", "ssh://git@a.example/team/app.git") == "https://a.example/team/app.git"
    assert respelled("https_url", "ssh://git@a.example:2222/team/app.git") is None
    assert respelled("https_url", "http://me:secret@a.example/app.git") is None
    assert respelled("ports", "80, 443") == "80 443"
