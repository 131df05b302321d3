"""`terraform query`, identities and generated configuration, on a Terraform that has them."""

import json
import os
import re
import signal
from pathlib import Path

import pytest

from nubes.emulator.sample import seed_sample
from tests.support import wait_until
from tests.support.configuration import REDIS, import_block, resource

pytestmark = pytest.mark.on("terraform-1.15")

GUIDE = Path(__file__).parents[3] / "docs/guides/query.md"


def list_block(service, body=""):
    return f'list "nubes_{service}" "all" {{\n  provider = nubes\n  {body}\n}}\n'


def found(result):
    return [event["list_resource_found"] for event in result.events if event.get("type") == "list_resource_found"]


def identities(terraform):
    return {address: each.get("identity") for address, each in terraform.state().items()}


def test_what_a_query_generates_imports_with_no_write_and_plans_empty(terraform, cloud):
    control = cloud.control
    seed_sample(control)
    uids = [
        control.seed("postgres", "prod-db", subresources={"user": [{"username": "app", "role": "ddl_user"}]}),
        control.seed("redis", 'Кэш "${a}" %{b}', status="suspended"),
        control.seed("nodejs", "app", {"jsonEnv": {"API_KEY": "a-value-of-env"}}),
        control.seed("vc_vdc", "vdc"),
        control.seed("pgadmin", "console"),
    ]
    control.seed("postgres", "test-db")
    control.seed("postgres", "prod-draft", status="draft")
    from_guide = re.search(r"```hcl\n(.*?)```", GUIDE.read_text(), re.DOTALL)[1]
    terraform.write(from_guide + "".join(map(list_block, ["redis", "nodejs", "vc_vdc", "pgadmin"])), "main.tfquery.hcl")
    control.add_fault("reset", path="/instances", when="after")
    control.add_fault("truncated", path=f"/instances/{uids[0]}")

    result = terraform.run("query", "-json", "-generate-config-out=generated.tf")

    assert [fault.fired for fault in control.faults()] == [1, 1]
    assert result.diagnostics == []
    assert sorted(each["identity"]["id"] for each in found(result)) == sorted(uids)
    generated = (terraform.path / "generated.tf").read_text()
    for secret in (control.instance("prod-db").vault["users"]["app"]["password"], "a-value-of-env"):
        assert secret not in generated + result.stdout

    assert list(terraform.apply().changes.values()) == ["import"] * 5
    assert control.requests(writes_only=True) == []
    assert sorted(identity["id"] for identity in identities(terraform).values()) == sorted(uids)


def test_a_query_warns_at_the_default_limit_and_stops_on_ctrl_c(terraform, cloud):
    cloud.control.seed_many("s3", 101, "files")
    terraform.write(list_block("s3"), "main.tfquery.hcl")
    result = terraform.run("query", "-json")
    assert len(found(result)) == 100
    assert [each.summary for each in result.warnings] == ["list.nubes_s3: the list shows only 100 of 101 instances"]

    cloud.control.add_fault("hang", path="/instances/*", times=None)
    running = terraform.start("query", "-json", "-generate-config-out=generated.tf")
    wait_until(lambda: cloud.control.faults()[0].fired, "the query to read an instance")
    os.killpg(running.process.pid, signal.SIGINT)
    stopped = running.wait(ok=False)
    assert "list.nubes_s3: interrupted" in stopped
    assert "Bug in the provider" not in stopped
    assert not (terraform.path / "generated.tf").exists()


def test_plan_generates_for_an_identity_and_for_an_id(terraform, cloud):
    seed_sample(cloud.control)
    uid = cloud.control.seed("postgres", "db", subresources={"user": [{"username": "app", "role": "ddl_user"}]})
    by_identity = 'import {\n  to = nubes_postgres.db\n  identity = { id = "%s" }\n}\n'
    terraform.write(by_identity % "db")
    assert "the identity is not valid" in terraform.plan("-generate-config-out=generated.tf", ok=False).error.summary

    terraform.write(
        by_identity % uid.upper() + import_block("postgres_user.app", "db/app") + import_block("s3_quota.q", "my-s3")
    )
    planned = terraform.plan("-generate-config-out=generated.tf")
    assert list(planned.changes.values()) == ["import"] * 3
    assert (
        cloud.control.instance("db").vault["users"]["app"]["password"]
        not in (terraform.path / "generated.tf").read_text()
    )
    terraform.apply()
    assert identities(terraform) == {
        "nubes_postgres.db": {"id": uid},
        "nubes_postgres_user.app": None,
        "nubes_s3_quota.q": None,
    }
    assert cloud.control.requests(writes_only=True) == []


def test_a_required_value_with_a_credential_is_left_for_the_user_to_write(terraform, cloud):
    text = "https://user:a-token-in-a-url@example.com"
    cloud.control.seed("zones_v2", "zone")
    cloud.control.seed("dnsrecord", "record", {"recordType": "TXT", "recordInput": text})
    terraform.write(import_block("dnsrecord.a", "record"))

    result = terraform.plan("-generate-config-out=generated.tf", ok=False)
    generated = (terraform.path / "generated.tf").read_text()
    assert result.error.summary == "nubes_dnsrecord: record_input must not be null"
    assert "a-token-in-a-url" not in generated + result.stdout

    terraform.write(re.sub(r"record_input += null", f'record_input = "{text}"', generated), "generated.tf")
    assert terraform.plan().changes == {"nubes_dnsrecord.a": "import"}


def test_the_identity_outlasts_failed_applies_and_is_rebuilt_from_the_state(terraform, cloud):
    def write(cpu):
        terraform.write(resource("redis.a", resource_name="a", cluster_configuration={"cpu": cpu}, **REDIS))

    write(500)
    cloud.control.next_job("hold", operation="create")
    terraform.apply(ok=False, env={"NUBES_OPERATION_TIMEOUT": "1s"})
    due = {"nubes_redis.a": {"id": cloud.control.instance("a").uid}}
    assert identities(terraform) == due

    cloud.control.finish_jobs("a")
    terraform.apply(converges=False)
    assert identities(terraform) == due

    # As an older CLI leaves it.
    file = terraform.path / "terraform.tfstate"
    state = json.loads(file.read_text())
    del state["resources"][0]["instances"][0]["identity"]
    file.write_text(json.dumps(state))
    write(1000)
    cloud.control.next_job("fail", "The modify broke", operation="modify")
    assert "The modify broke" in terraform.apply("-refresh=false", ok=False)
    assert identities(terraform) == due
