"""The guides for daily work do what they say. Each test runs the guide's own code blocks."""

import os
import re
import textwrap
from pathlib import Path

import pytest

from nubes.emulator.sample import seed_sample, seed_stand
from tests.support import NUBES, run
from tests.support.outcome import jobs, statuses

GUIDES = Path(__file__).parents[3] / "docs/guides"


def blocks(guide, language="hcl"):
    found = re.findall(rf"^( *)```{language}\n(.*?)^\1```", (GUIDES / f"{guide}.md").read_text(), re.DOTALL | re.M)
    return [textwrap.dedent(block) for _, block in found]


def step(terraform, values, *args, **options):
    terraform.write(values, "terraform.tfvars")
    return terraform.apply(*args, **{"converges": False} | options)


def test_a_password_is_rotated_with_a_second_user(terraform, cloud):
    def login():
        environment = cloud.control.instance("shop").params["jsonEnv"]
        return environment["PGUSER"], environment["PGPASSWORD"]

    def password(name):
        return cloud.control.instance("orders").vault["users"][name]["password"]

    seed_sample(cloud.control)
    terraform.write(blocks("getting-started")[0] + blocks("rotate-password")[0])
    start, add, move, delete = blocks("rotate-password", "tfvars")
    step(terraform, start)
    first = login()
    assert first == ("shop1", password("shop1"))
    assert cloud.control.instance("shop").params["jsonEnv"]["PGHOST"]
    cloud.control.clear_logs()

    step(terraform, add)
    assert (jobs(cloud), login()) == ({"orders": ["create_user"]}, first)
    step(terraform, move)
    assert (jobs(cloud), login()) == ({"shop": ["modify"]}, ("shop2", password("shop2")))
    step(terraform, delete)
    assert jobs(cloud) == {"orders": ["delete_user"]}
    assert sorted(cloud.control.instance("orders").subresources["user"]) == ["app", "shop2"]

    leaked = password("shop2")
    terraform.apply('-replace=nubes_postgres_user.login["shop2"]')
    assert jobs(cloud) == {"orders": ["delete_user", "create_user"], "shop": ["modify"]}
    assert login() == ("shop2", password("shop2"))
    assert len({first[1], leaked, password("shop2")}) == 3


@pytest.mark.on("opentofu")
def test_a_password_is_rotated_without_being_stored(terraform, cloud):
    seed_sample(cloud.control)
    stored, write_only = blocks("rotate-password")
    users, _ = stored.split('resource "nubes_nodejs"')
    terraform.write(blocks("getting-started")[0] + users + write_only)
    start, _, move, _ = blocks("rotate-password", "tfvars")

    for values, login in [(start, "shop1"), (move, "shop2"), (start.replace("shop1", "shop3"), "shop3")]:
        step(terraform, values)
        passwords = {name: user["password"] for name, user in cloud.control.instance("orders").vault["users"].items()}
        environment = cloud.control.instance("shop").params["jsonEnv"]
        assert (environment["PGUSER"], environment["PGPASSWORD"]) == (login, passwords[login])
        assert passwords[login] not in (terraform.path / "terraform.tfstate").read_text()
    assert sorted(passwords) == ["app", "shop3"]


def test_postgres_is_upgraded_in_place_after_its_backup(terraform, cloud):
    seed_sample(cloud.control)
    terraform.write(blocks("upgrade-postgres")[0])
    start, backup, upgrade = blocks("upgrade-postgres", "tfvars")
    step(terraform, start)
    uid = cloud.control.instance("orders").uid
    cloud.control.clear_logs()

    step(terraform, backup)
    cloud.control.next_job("fail", "The upgrade broke", operation="modify")
    assert "The upgrade broke" in step(terraform, upgrade, ok=False)
    assert terraform.resource("nubes_postgres.main")["postgres_configuration"]["version"] == "16"
    assert terraform.apply().changes == {"nubes_postgres.main": "update"}
    assert jobs(cloud) == {"orders": ["create_backup", "modify", "modify"]}
    assert cloud.control.instance(uid).params["postgresConfiguration"]["version"] == "17"


@pytest.mark.also_opentofu
def test_a_module_test_cleans_up_and_runs_twice(terraform, harsh_cloud):
    seed_sample(harsh_cloud.control)
    files = ("main.tf", "tests/name/main.tf", "tests/server.tftest.hcl")
    for name, text in zip(files, blocks("test-module"), strict=True):
        terraform.write(text, name)

    for _ in range(2):
        assert "Success! 2 passed, 0 failed." in terraform.run("test", "-no-color")
    deletes = harsh_cloud.control.jobs(operation="delete")
    assert [str(job.params["deleteS3Bucket"]).lower() for job in deletes] == ["true", "true"]
    assert list(statuses(harsh_cloud).values()) == ["deleted", "deleted"]


def test_a_forgotten_instance_is_found_and_deleted(terraform, new_workspace, cloud, tmp_path):
    (session,) = blocks("forgotten", "console")
    command, printed = session.removeprefix("$ ").split("\n", 1)
    several_states, export, destroy = blocks("forgotten", "sh")
    uids = dict(re.findall(r'^\w+ "(.*?)".* id (\S+)$', printed, re.M))
    cloud.control.seed("s3", "my-s3", uid=uids["my-s3"])
    cloud.control.seed("redis", "first-try", status="draft", uid=uids["first-try"])
    cloud.control.seed("redis", "old-cache", status="suspended", uid=uids["old-cache"])
    terraform.write(blocks("getting-started")[0])
    terraform.apply(converges=False)
    cloud.control.clear_logs()

    (tmp_path / "bin").mkdir()
    for name, program in {"terraform": terraform.binary, "nubes": NUBES}.items():
        (tmp_path / "bin" / name).symlink_to(program)
    env = terraform.env | {"PATH": f"{tmp_path / 'bin'}{os.pathsep}{terraform.env['PATH']}"}
    env |= {"TF_CLI_ARGS_apply": "-auto-approve", "TF_CLI_ARGS_destroy": "-auto-approve"}

    def shell(script):
        return run(["bash", "-ec", script], terraform.path, env).stdout

    assert shell(command) == printed
    shell(export)
    terraform.write(blocks("forgotten")[0], "cleanup/delete_override.tf")
    shell(destroy)
    assert jobs(cloud) == {"old-cache": ["delete"]}

    network = new_workspace("network")
    network.write('resource "nubes_s3" "main" {}')
    network.run("import", "nubes_s3.main", "my-s3")
    new_workspace("dns").write((terraform.path / "terraform.tfstate").read_text(), "terraform.tfstate")
    assert re.findall(r'^\w+ "(.*?)"', shell(several_states), re.M) == ["first-try"]


def test_a_cluster_gives_its_addresses_and_takes_administrators(terraform, new_workspace, cloud):
    seed_stand(cloud.control, cluster=False)
    cluster, lookup = blocks("reach-cluster")
    terraform.write(cluster)
    terraform.apply(converges=False)
    reported = cloud.control.instance("shop-cluster").outputs
    addresses = {"api_address": reported["kubernetesApiAddress"], "ingress_address": reported["ingressAddress"]}
    assert terraform.outputs() == addresses
    cloud.control.clear_logs()

    changed = cluster.replace('0/24"', '0/24", "198.51.100.7/32"').replace('.com"', '.com", "second@example.com"')
    terraform.write(changed)
    terraform.apply()
    assert jobs(cloud) == {"shop-cluster": ["modify", "create_user"]}

    second = new_workspace("second")
    second.write(lookup)
    second.apply(converges=False)
    assert second.outputs() == {"ingress_address": addresses["ingress_address"]}
