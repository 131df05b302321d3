"""What a plan says of each change, in the shapes that Terraform and OpenTofu write."""

import asyncio
import json
from dataclasses import replace

import pytest

from nubes.advisor.cloud import Cloud
from nubes.advisor.engine import Engine
from nubes.advisor.plan_file.contents import read_plan
from nubes.advisor.plan_file.document import decode_plan
from nubes.advisor.rule import INVOKED, Problem, rule
from nubes.advisor.snapshot import Snapshot
from nubes.common.messages import Message, tr
from nubes.hcl.evaluation import Evaluator
from nubes.hcl.sources import Sources
from nubes.tools.advise.inputs import open_plan
from nubes.tools.fix.rewrites import Fixer
from tests.support.standin import shipped_catalog

UID = "11111111-2222-3333-4444-555555555555"
OLD, NEW = {"id": UID, "resource_name": "cache"}, {"resource_name": "cache"}
CATALOG = shipped_catalog()


def change(actions, before=None, after=None, address="nubes_redis.a", **more):
    kind, name = address.split(".")
    unknown = {"id": True} if after is not None and "id" not in after else {}
    facts = {"actions": actions, "before": before, "after": after, "after_unknown": unknown}
    return {"address": address, "mode": "managed", "type": kind, "name": name, "change": facts} | more


def plan_of(*changes, sources=None, **more):
    content = json.dumps({"format_version": "1.2", "resource_changes": changes} | more).encode()
    return read_plan(decode_plan(content, "plan.json"), CATALOG, sources)


def review(plan, *rules):
    snapshot = Snapshot(CATALOG, Cloud(), plan.resources, complete=True, invocations=plan.invocations)
    return asyncio.run(Engine(snapshot, rules).review_plan())


@pytest.mark.parametrize("actions", [["create", "forget"], ["forget", "create"]])
def test_a_create_that_forgets_the_old_object_is_no_replacement(actions):
    plan = plan_of(change(actions, OLD, NEW))

    assert [(one.change_type, one.prior) for one in plan.resources] == [("create", None)]
    assert [one.uid for one in plan.forgotten] == [UID]


def test_what_is_only_forgotten_is_not_destroyed():
    plan = plan_of(change(["forget"], OLD))
    assert (plan.resources, [one.address for one in plan.forgotten]) == ([], ["nubes_redis.a"])


def test_a_replacement_that_creates_first_and_its_deposed_object():
    plan = plan_of(
        change(["create", "delete"], OLD, NEW, action_reason="replace_by_request", previous_address="nubes_redis.b"),
        change(["delete"], OLD, deposed="00aa"),
    )
    live, deposed = plan.resources

    assert (live.change_type, live.creates_first, live.action_reason) == ("replace", True, "replace_by_request")
    assert live.previous_address == "nubes_redis.b"
    assert (deposed.change_type, deposed.deposed) == ("destroy", "00aa")


@rule("runs", "info", 100, "Names each operation.", on=lambda _: False, change_types=INVOKED)
async def runs(snapshot, invocation):
    yield Problem(Message(f"{invocation.operation} on {(await snapshot.parent(invocation)).label}"), tr("None."))


def test_actions_and_service_operations_are_reviewed_with_their_instances(tmp_path):
    (tmp_path / "main.tf").write_text(
        'resource "nubes_redis" "new" {}\n'
        'action "nubes_operation" "x" {\n  config {\n    instance = nubes_redis.new.id\n  }\n}\n'
    )
    action = {
        "address": "action.nubes_operation.x",
        "type": "nubes_operation",
        "name": "x",
        "config_values": {"operation": "restart"},
        "config_unknown": {"instance": True},
    }
    backup = {"instance_uid": UID, "operation": "Create_Backup"}
    plan = plan_of(
        change(["no-op"], OLD, OLD),
        change(["create"], None, {"resource_name": "new"}, "nubes_redis.new"),
        change(["create"], None, backup, "nubes_service_operation.due"),
        change(["no-op"], backup | {"id": "1"}, backup | {"id": "1"}, "nubes_service_operation.done"),
        action_invocations=[action],
        sources=Sources(tmp_path),
    )

    assert [one.message.summary for one in review(plan, runs)] == [
        "restart on nubes_redis.new",
        "create_backup on nubes_redis.a",
    ]


def test_a_rule_that_raises_is_the_only_one_not_checked():
    @rule("sound", "error", 100, "Always.", on=lambda _: True)
    async def sound(snapshot, resource):
        yield Problem(Message(resource.label), tr("None."))

    broken = replace(sound, id="broken", check=lambda *_: 1 / 0)

    found = review(plan_of(change(["create"], None, NEW)), broken, sound)

    assert [(one.rule, one.checked) for one in found] == [("sound", True), ("broken", False)]
    assert "ZeroDivisionError" in found[1].message.detail


@pytest.mark.parametrize(
    ("written", "source"),
    [
        ("local.account", "nubes_s3.b"),
        ("lower(coalesce(null, local.account))", "nubes_s3.b"),
        ("[nubes_s3.a.id, local.account][(1 + 2) % 2]", "nubes_s3.b"),
        ('merge({ x = local.account }, { "x" : nubes_s3.a.id }).x', "nubes_s3.a"),
        ('{ s-07 = local.account, s-7 = nubes_s3.a.id }[format("%s-%02d", "s", 7)]', "nubes_s3.b"),
        ('{ a_b = local.account, b_a = nubes_s3.a.id }[join("_", sort(["b", "a"]))]', "nubes_s3.b"),
        ("!(1 < 2 && true) ? nubes_s3.a.id : /* the other */ local.account", "nubes_s3.b"),
        ('{ "a b" = nubes_s3.a.id, ab = local.account }["a ${"b"}"]', "nubes_s3.a"),
        ('fileexists("x") ? nubes_s3.a.id : local.account', None),
        ("local.account == local.loop ? nubes_s3.a.id : nubes_s3.a.id", None),
        ("nubes_s3.a.id", None),  # the file has changed since the plan
        pytest.param("(" * 2000 + "local.account" + ")" * 2000, None, id="too deep"),
    ],
)
def test_an_id_has_a_source_only_where_the_files_make_it_certain(tmp_path, written, source):
    (tmp_path / "main.tf").write_text(
        'resource "nubes_s3" "a" {}\nresource "nubes_s3" "b" {}\n'
        "locals {\n  account = nubes_s3.b.id\n  loop = local.loop\n}\n"
        f'resource "nubes_s3bucket" "files" {{\n  s3_user_uid = {written}\n}}\n'
    )
    bucket = change(["create"], None, {}, "nubes_s3bucket.files")
    bucket["change"]["after_unknown"]["s3_user_uid"] = True
    block = {key: bucket[key] for key in ("address", "mode", "type")}
    block["expressions"] = {"s3_user_uid": {"references": ["local.account"]}}
    accounts = (change(["create"], None, {"resource_name": name}, f"nubes_s3.{name}") for name in "ab")

    plan = plan_of(bucket, *accounts, sources=Sources(tmp_path), configuration={"root_module": {"resources": [block]}})

    assert [one.address for one in plan.resources[0].id_sources.values()] == ([source] if source else [])


@pytest.mark.parametrize(
    ("has_files", "adopts", "written"),
    [(True, True, {"cpu"}), (True, False, {"cpu"}), (False, False, {"cpu"}), (False, True, set())],
)
def test_an_unknown_field_of_an_object_is_not_taken_for_its_default(tmp_path, has_files, adopts, written):
    (tmp_path / "main.tf").write_text(
        'resource "nubes_redis" "a" {\n  cluster_configuration = { cpu = terraform_data.size.output }\n}\n'
    )
    redis = change(["create"], None, {"adopt_existing_on_create": adopts, "cluster_configuration": {}})
    redis["change"]["after_unknown"]["cluster_configuration"] = {"cpu": True, "memory": adopts}
    block = {key: redis[key] for key in ("address", "mode", "type")}
    block["expressions"] = {"cluster_configuration": {"references": ["terraform_data.size.output"]}}

    sources = Sources(tmp_path) if has_files else None
    (resource,) = plan_of(redis, sources=sources, configuration={"root_module": {"resources": [block]}}).resources

    assert resource.written == {f"clusterConfiguration.{name}" for name in written}


def test_one_review_evaluates_each_expression_once(tmp_path, monkeypatch):
    (tmp_path / "main.tf").write_text(
        "locals {\n  size = { cpu = 500, memroy = 1 }\n}\n"
        'resource "nubes_redis" "a" {\n  cluster_configuration = local.size\n}\n'
    )
    redis = change(["create"], None, NEW)
    block = {key: redis[key] for key in ("address", "mode", "type")}
    block["expressions"] = {"cluster_configuration": {"references": ["local.size"]}}
    content = {"format_version": "1.2", "resource_changes": [redis], "errored": True}
    content["configuration"] = {"root_module": {"resources": [block]}}
    evaluated, evaluate, sources = [], Evaluator.value, Sources(tmp_path)
    monkeypatch.setattr(Evaluator, "value", lambda self, node: evaluated.append(node) or evaluate(self, node))

    plan = open_plan(decode_plan(json.dumps(content).encode(), "plan.json"), CATALOG, sources)
    Fixer(plan, sources).propose([])

    assert len(plan.resources[0].dropped_keys) == 1
    assert len(evaluated) == len(set(evaluated)) == 4
