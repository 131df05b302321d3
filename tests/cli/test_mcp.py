"""`nubes mcp`, as an agent meets it: the real command, over standard input and output."""

import json

import pytest
from mcp import Client, StdioServerParameters

from nubes.catalog.catalog import load_catalog
from nubes.provider.type_description import describe_type, list_types
from tests.support import NUBES

SECRETS = ("vault-k3Jq9xW2", "env-Zx81kqPw", "planned-Pq72mmRt", "url9Token")
BEFORE = """
    resource "nubes_s3bucket" "files" {
      resource_name = "files"
      s3_user_uid   = "storage"
      bucket_name   = "files"
    }
"""
AFTER = """
    resource "nubes_nodejs" "app" {
      resource_name     = "shop"
      app_configuration = { git_path = "https://url9Token@git.example.com/shop.git" }
      json_env          = jsonencode({ DB_PASSWORD = "planned-Pq72mmRt" })
    }
"""


def agent(env, folder):
    return Client(StdioServerParameters(command=str(NUBES), args=["mcp"], env=env, cwd=folder))


async def reply(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return json.loads(result.content[0].text)


async def refusal(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error, result.content
    return result.content[0].text


async def test_an_agent_reads_the_account_and_a_plan_with_no_write_and_no_secret(terraform, cloud, cli_env):
    control = cloud.control
    control.seed("s3", "storage")
    control.seed("redis", "cache", vault={"adminPassword": SECRETS[0]})
    control.seed("flask", "site", {"jsonEnv": {"DB_PASSWORD": SECRETS[1]}})
    for name, secret in (("cache", SECRETS[0]), ("site", SECRETS[1])):
        control.start_job(name, "reconcile", hold=True)
        control.finish_jobs(name, error_log=f"cannot log in with {secret}")
    terraform.write(BEFORE)
    terraform.apply(converges=False)
    terraform.write(AFTER)
    terraform.plan("-out=tfplan")
    writes = len(control.requests(writes_only=True))

    async with agent(cli_env, terraform.path.parent) as client:
        tools = (await client.list_tools()).tools
        inventory = await reply(client, "inventory")
        review = await reply(client, "review_plan", plan="work/tfplan")
        jobs = await reply(client, "jobs", instances=["cache", "site"])
        postgres = await reply(client, "describe_type", name="postgres")
        control.seed("redis", "later")
        later = await reply(client, "inventory")

    read_only = {tool.name for tool in tools if tool.annotations.read_only_hint}
    assert read_only == {tool.name for tool in tools} == {"inventory", "review_plan", "describe_type", "jobs"}
    assert {each["name"] for each in inventory["instances"]} == {"storage", "cache", "site", "files"}
    assert "later" in {each["name"] for each in later["instances"]}
    assert "nubes_s3bucket.files" in [each["resource"] for each in review["findings"] if each["severity"] == "error"]
    assert [job["error"] for job in jobs["jobs"]] == ["cannot log in with *******"] * 2
    assert postgres["on_destroy"] == "suspend"
    assert [secret for secret in (*SECRETS, cloud.token) if secret in str([inventory, review, jobs])] == []
    assert len(control.requests(writes_only=True)) == writes


async def test_a_bad_call_is_explained_and_the_server_goes_on(cloud, cli_env, tmp_path):
    (tmp_path / "token.txt").write_text(cloud.token)
    del cli_env["NUBES_API_TOKEN"]

    async with agent(cli_env, tmp_path) as client:
        assert "NUBES_API_TOKEN" in await refusal(client, "inventory")
        assert "The nearest is nubes_postgres." in await refusal(client, "describe_type", name="nubes_postgress")
        assert "terraform plan -out" in await refusal(client, "review_plan", plan="missing")
        assert "terraform plan -out" in await refusal(client, "review_plan", plan="-")
        assert cloud.token not in await refusal(client, "review_plan", plan="token.txt")
        assert "nubes_kafka_topic" in (await reply(client, "describe_type"))["types"]


def test_a_type_is_described_with_its_limits_and_its_family():
    catalog = load_catalog([])
    postgres, user = describe_type(catalog, "nubes_postgres"), describe_type(catalog, "postgres_user")

    assert "nubes_postgres_user" in postgres["children"]
    assert (user["parent"], user["parent_attribute"], user["on_destroy"]) == ("nubes_postgres", "postgres_id", "delete")
    assert "ddl_user" in user["attributes"]["role"]["values"]
    assert postgres["attributes"]["backup_configuration"]["attributes"]["s3_uid"]["refers_to"] == "nubes_s3"
    assert describe_type(catalog, "nodejs")["attributes"]["json_env_wo"]["write_only"] is True


@pytest.mark.parametrize("name", list_types(load_catalog([])))
def test_every_type_can_be_described(name):
    assert json.loads(json.dumps(describe_type(load_catalog([]), name)))["attributes"]["id"]["computed"] is True
