"""What a plan does, its amounts and cost, and the findings that are set aside. One second-day plan has every case."""

import json
from decimal import Decimal
from pathlib import Path

import jsonschema
import pytest
from markdown_it import MarkdownIt

from nubes.advisor.reports.document import json_schema
from nubes.advisor.reports.markdown import as_markdown
from nubes.advisor.reports.text import as_text
from nubes.emulator.sample import seed_stand
from tests.cli.advise.support import SARIF, files_of

SCHEMA = Path(__file__).parents[3] / "docs/schemas/advise-1.schema.json"
PRICES = """
format: 1
currency: RUB
prices: {service_cpu: 0.1, service_disk_gb: 0.7, vm_cpu: 3, vm_memory_gb: 0, vm_disk_gb: 0, org_address: 10}
resources:
  nubes_redis: {service_memory_gb: 0.2}
"""


def redis(name, extra="", *, disk=10, label=None, space="no-needed", cpu=1000):
    return f"""
        resource "nubes_redis" "{label or name}" {{
          resource_name         = "{name}"
          cluster_configuration = {{ cpu = {cpu}, memory = 1024, replicas = 1, disk = {disk} }}
          access_configuration  = {{ master_ip_space = "{space}", slave_ip_space = "no-needed" }}
          {extra}
        }}"""


def machine(cpu):
    return f"""
        resource "nubes_vapp" "app" {{
          resource_name = "app"
          nsxt_uid      = "stand-edge"
          vdc_uid       = "stand-vdc"
        }}
        resource "nubes_vc_vm_v3" "web" {{
          resource_name    = "web"
          vapp_uid         = nubes_vapp.app.id
          vm_name          = "web"
          vm_cpu           = {cpu}
          vm_ram           = 4
          vm_disk          = 30
          image_vm         = "Ubuntu_22-20G"
          user_public_key  = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExample deploy"
          ip_space_name    = "no-needed"
          access_port_list = jsonencode([{{ port = "443", type = "tcp" }}])
        }}"""


def buckets(*names):
    return f"""
        # nubes:ignore data-deleted they are only logs
        resource "nubes_s3bucket" "logs" {{
          for_each      = toset({json.dumps(names)})
          resource_name = "logs-${{each.key}}"
          s3_user_uid   = "my-s3"
          bucket_name   = "logs-${{each.key}}"
        }}"""


FIRST_DAY = [
    *map(redis, ("grown", "paused", "frozen", "forgotten", "renamed")),
    redis("kept", "keep_on_destroy = true"),
    machine(2),
    buckets("a", "b", "c"),
    buckets("gone").replace('"logs" {', '"gone" {'),
    '\nresource "terraform_data" "old" {}',
]
SECOND_DAY = [
    redis("grown", disk=25),
    redis("paused", 'desired_state = "suspended"'),
    redis("renamed", label="better"),
    redis("found", "adopt_existing_on_create = true"),
    redis("imported"),
    redis("open", "# nubes:ignore database-open-to-world a public <demo> for @all", space="internet"),
    redis(
        "silent", "# nubes:ignore database-open-to-world\n# nubes:ignore database-open-to-wrld a typo", space="internet"
    ),
    redis("late", cpu="terraform_data.size.output"),
    redis("later", "adopt_existing_on_create = true", cpu="terraform_data.size.output"),
    machine(6),
    buckets("c"),
    """
    resource "terraform_data" "size" { input = 500 }
    resource "nubes_vc_org_ip_allocation" "more" {
      organization  = "stand-org"
      vip_configure = jsonencode([{ name = "internet-ipv4-v1", count = "5" }])
    }
    moved {
      from = nubes_redis.renamed
      to   = nubes_redis.better
    }
    removed {
      from = nubes_redis.forgotten
      lifecycle { destroy = false }
    }
    import {
      to = nubes_redis.imported
      id = "imported"
    }""",
]


@pytest.fixture
def second_day(terraform, cloud):
    cloud.control.seed("s3", "my-s3")
    seed_stand(cloud.control, cluster=False)
    sizes = {"clusterConfiguration": {"cpu": 1000, "memory": 1024, "replicas": 1, "disk": 10}}
    closed = {"accessConfiguration": {"masterIpSpace": "no-needed", "slaveIpSpace": "no-needed"}}
    cloud.control.seed("redis", "found", sizes | closed, status="suspended")
    cloud.control.seed("redis", "imported", sizes | closed)
    terraform.write("".join(FIRST_DAY))
    terraform.apply(converges=False)
    terraform.write("".join(SECOND_DAY))
    terraform.write(json.dumps(terraform.plan_json('-replace=nubes_s3bucket.logs["c"]')), "plan.json")
    return terraform.write(PRICES, "prices.yaml")


def test_a_second_day_plan(second_day, review, nubes):
    report = review(prices=second_day)
    check_the_changes(report.summary)
    check_the_amounts_and_the_cost(report.summary)
    check_the_comments(report)
    check_accepted_losses(review)
    check_the_formats(nubes, report)

    offline = review(offline=True).summary
    assert {one.resource for one in offline.unknown_amounts} >= {"nubes_redis.found", "nubes_redis.late"}
    assert [(one.cpu, "offline" in one.reason) for one in offline.headroom] == [(None, True)]


def check_the_changes(summary):
    done = {}
    for change in summary.changes:
        done.setdefault(change.action, set()).add(change.resource.partition(".")[2])
    assert done == {
        "created": {"open", "silent", "late", "later", "more"},
        "adopted": {"found"},
        "imported": {"imported"},
        "moved": {"better"},
        "changed": {"grown", "web"},
        "replaced": {'logs["c"]'},
        "frozen": {"paused", "frozen"},
        "left": {"kept", "forgotten"},
        "deleted": {'logs["a"]', 'logs["b"]', 'gone["gone"]'},
    }
    changed = [one.attributes for one in summary.changes if one.action == "changed"]
    assert changed == [["cluster_configuration.disk"], ["vm_cpu"]]
    others = {(one.action, one.resource) for one in summary.other_changes}
    assert others == {("created", "terraform_data.size"), ("deleted", "terraform_data.old")}


def check_the_amounts_and_the_cost(summary):
    # Four are new, one is resumed and two are suspended. The vCPU of two new ones is unknown.
    assert summary.amounts == {
        "vm_cpu": 4,
        "service_cpu": 1,
        "service_memory_gb": 3,
        "service_disk_gb": 55,
        "org_address": 2,
        "service_address": 2,
    }
    assert [one.resource for one in summary.unknown_amounts] == ["nubes_redis.late", "nubes_redis.later"]
    (vdc,) = summary.headroom
    assert (vdc.vdc, vdc.at_most) == ('nubes_vc_vdc "stand-vdc"', False)
    assert [room.total - room.free for room in (vdc.cpu, vdc.memory_gb, vdc.disk_gb)] == [6, 4, 50]

    cost = summary.cost
    assert (cost.change, cost.frozen, cost.left) == (Decimal("71.2"), Decimal(14), Decimal("14.6"))
    unpriced = {one.resource: one.reason for one in cost.unpriced}
    assert "service_address" in unpriced["nubes_redis.open"]
    assert "instance" in unpriced['nubes_s3bucket.logs["a"]']
    assert "not fully known" in unpriced["nubes_redis.late"]
    assert "nubes_redis.grown" not in unpriced


def check_the_comments(report):
    (skipped,) = report.skipped
    assert (skipped.resource, skipped.skip.reason) == ("nubes_redis.open", "a public <demo> for @all")
    assert [one.resource for one in report.findings if one.rule == skipped.rule] == ["nubes_redis.silent"]
    notes = " ".join(report.notes)
    for words in ("Write the reason", "The nearest is database-open-to-world", "would accept every later loss"):
        assert words in notes


def check_accepted_losses(review):
    def accepted(*patterns):
        report = review(accept_loss=patterns, offline=True)
        lost = {one.resource for one in report.findings if one.loss}
        shown = {one.resource for one in report.skipped if one.loss}
        assert (len(lost | shown), report.counts.accepted_losses) == (4, len(shown))
        return sorted(name.partition(".")[2] for name in shown), sum("matches no loss" in note for note in report.notes)

    assert accepted('nubes_s3bucket.logs["a"]') == (['logs["a"]'], 0)
    assert accepted("*.logs[*]", "nubes_redis.grown") == (['logs["a"]', 'logs["b"]', 'logs["c"]'], 1)
    assert accepted("nubes_s3bucket.logs", 'nubes_s3bucket.logs["?"]', "nubes_s3bucket.log[s]*") == ([], 3)
    report = review(ignore=["data-deleted"], offline=True)
    assert sum(one.loss for one in report.findings) == 4
    assert "cannot be ignored" in " ".join(report.notes)


def check_the_formats(nubes, report):
    options = ("advise", "plan.json", "--prices", "prices.yaml", "--accept-loss", "*", "--fail-on", "error", "--format")
    document = nubes(*options, "json").json()
    jsonschema.validate(document, json.loads(SCHEMA.read_text()))
    assert Decimal(document["summary"]["cost"]["change"]) == Decimal("71.2")

    sarif = nubes(*options, "sarif").json()
    jsonschema.validate(sarif, SARIF)
    assert set(files_of(sarif)) == {"main.tf"}
    suppressions = [one["suppressions"][0] for one in sarif["runs"][0]["results"] if "suppressions" in one]
    assert sorted(one["kind"] for one in suppressions) == ["external"] * 4 + ["inSource"]
    assert any("a public <demo>" in one["justification"] for one in suppressions)

    pieces = [piece for block in MarkdownIt().parse(as_markdown(report)) for piece in block.children or ()]
    assert {piece.type for piece in pieces} <= {"text", "code_inline", "strong_open", "strong_close", "hardbreak"}
    for shown in ("".join(piece.content for piece in pieces), as_text(report)):
        for words in ("Deleted (3)", "terraform_data.old", "+55 GB of disk", "+71.20 RUB", "public <demo> for @all"):
            assert words in shown
    assert "Info: nubes_redis.found: the suspended instance is resumed and adopted\n\n" in as_text(report)


def test_the_published_schema_is_current():
    assert json.loads(SCHEMA.read_text()) == json_schema(), f"run `nubes advise --schema > {SCHEMA}`"
