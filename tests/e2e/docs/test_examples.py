"""The folders under examples/ do what their comments say, from create through change and destroy to the next apply.

They run under the harsh scenario, where a deleted instance can return only under a new name.
"""

import re
import shutil
from pathlib import Path

import pytest

from nubes.emulator.sample import seed_sample

EXAMPLES = Path(__file__).parents[3] / "examples"
STRICT = {"NUBES_PREFLIGHT": "strict"}


@pytest.fixture
def control(harsh_cloud):
    return harsh_cloud.control


@pytest.fixture
def create(control, terraform, nubes):
    def apply(name):
        shutil.copytree(EXAMPLES / name, terraform.path, dirs_exist_ok=True, ignore=only_configuration)
        terraform.run("fmt", "-check", "-diff")
        # The plan's own findings see one resource at a time, where the advisor has the whole graph.
        terraform.plan("-out=tfplan")
        nubes("advise", "--fail-on", "warning", "-", stdin=terraform.run("show", "-json", "tfplan").stdout)
        result = terraform.apply(env=STRICT)
        assert [str(each) for each in result.warnings if re.search(r"severity: (warning|error)", str(each))] == []
        control.clear_logs()
        return result

    return apply


def only_configuration(folder, names):
    """Leaves out the state and the plugins of someone who has run the example in place."""
    return [name for name in names if not name.endswith((".tf", ".tftest.hcl")) and name != "tests"]


def edit(terraform, old, new):
    text = (terraform.path / "main.tf").read_text()
    assert text.count(old) == 1
    terraform.write(text.replace(old, new))


def take_jobs(control):
    """Gives the jobs since the last call."""
    jobs = [(job.instance, job.operation) for job in control.jobs()]
    control.clear_logs()
    return jobs


def statuses(control):
    return {each.name: each.status for each in control.instances(deleted=True)}


def ids(terraform):
    return {address: each["attributes"]["id"] for address, each in terraform.state().items()}


def test_every_example_has_a_test():
    names = {file.parent.name.replace("-", "_") for file in EXAMPLES.glob("*/main.tf")}
    assert [name for name in names if f"test_{name}" not in globals()] == []


@pytest.mark.also_opentofu
def test_stand(control, terraform, create):
    seed_sample(control)
    terraform.env |= STRICT
    built = create("stand")
    assert list(built.changes.values()) == ["create"] * 5
    assert not [warning for warning in built.warnings if "[CONFIDENCE" in warning]
    assert [bool(address) for address in terraform.outputs().values()] == [True, True]
    first_ids = ids(terraform)

    edit(terraform, "count = 2", "count = 3")
    terraform.apply()
    assert take_jobs(control) == [("stand-cluster", "modify")]
    assert control.instance("stand-cluster").params["workerConfiguration"][0]["count"] == 3

    destroyed = terraform.destroy()
    assert terraform.state() == {}
    assert take_jobs(control) == [("stand-cluster", "suspend"), ("stand-vdc", "suspend")]
    frozen = {"stand-vdc": "suspended", "stand-edge": "running", "stand-cluster": "suspended"}
    assert statuses(control) == {"my-org": "running", "my-s3": "running"} | frozen
    for words in ("frozen, not deleted", "left as is", "SNAT was not turned off", "IP allocation was not released"):
        assert words in destroyed

    terraform.env["TF_VAR_freeze"] = "false"
    terraform.apply()
    assert take_jobs(control) == [("stand-vdc", "resume"), ("stand-cluster", "resume")]
    assert ids(terraform) == first_ids
    assert set(statuses(control).values()) == {"running"}

    # The vDC stays, since the platform deletes one only 14 days after its suspend.
    terraform.destroy("-target=nubes_vc_nsxt.main")
    assert list(terraform.state()) == ["nubes_vc_vdc.main"]
    terraform.apply("-var=name_suffix=-2")
    assert {name: status for name, status in statuses(control).items() if name.startswith("stand-")} == {
        "stand-vdc": "running",
        "stand-edge": "deleted",
        "stand-cluster": "deleted",
        "stand-edge-2": "running",
        "stand-cluster-2": "running",
    }


@pytest.mark.also_opentofu
def test_app_with_postgres(control, terraform, create):
    create("app-with-postgres")
    environment = control.instance("shop-app").params["jsonEnv"]
    assert environment["PGHOST"] == terraform.outputs()["database_host"]
    assert environment["PGPASSWORD"] == terraform.resource("nubes_postgres_user.app")["password"]
    assert environment["PGPASSWORD"]
    backups = control.instance("shop-db").params["backupConfiguration"]
    assert backups["s3Uid"] == control.instance("shop-storage").uid
    first_ids = ids(terraform)

    edit(terraform, "disk     = 20", "disk     = 30")
    terraform.env["TF_VAR_revision"] = "2"
    terraform.apply()
    assert take_jobs(control) == [("shop-db", "modify"), ("shop-app", "redeploy")]
    assert control.instance("shop-db").params["clusterConfiguration"]["disk"] == 30

    terraform.destroy()
    assert list(control.instance("shop-db").subresources["database"]) == ["orders"]
    terraform.apply()
    assert list(statuses(control).values()) == ["running"] * 4
    assert ids(terraform) == first_ids
    assert control.instance("shop-app").params["jsonEnv"] == environment


@pytest.mark.also_opentofu
def test_vm(control, terraform, create):
    control.seed("vc_org", "example-org")
    create("vm")
    machine = control.instance("web-01")
    assert {"port": "443", "type": "tcp"} in machine.params["accessPortList"]
    assert "nginx" in machine.params["cloudInit"]
    first_ids = ids(terraform)

    terraform.env["TF_VAR_allowed_networks"] = "[]"
    terraform.apply()
    assert take_jobs(control) == [("web-01", "modify")]
    assert control.instance("web-01").params["accessIpList"] == ["0.0.0.0/0"]

    terraform.destroy()
    assert {name for name, status in statuses(control).items() if status == "running"} == {"example-org", "web-edge"}
    terraform.apply()
    assert list(statuses(control).values()) == ["running"] * 5
    assert ids(terraform) == first_ids


@pytest.mark.also_opentofu
def test_kafka(control, terraform, create):
    def partitions():
        return {name: topic["partitions"] for name, topic in control.instance("events").subresources["topic"].items()}

    create("kafka")
    assert partitions() == {"orders": 6, "payments": 3}
    assert control.instance("events").subresources["user"]["shipping"]["operations"] == ["Describe", "Read"]
    assert len(set(terraform.outputs()["passwords"].values())) == 3

    edit(terraform, "partitions = 3", "partitions = 4")
    terraform.apply()
    assert take_jobs(control) == [("events", "modify_topic")]

    terraform.destroy()
    assert take_jobs(control) == [("events", "delete_user")] * 3 + [("events", "suspend")]
    terraform.apply()
    assert take_jobs(control) == [("events", "resume")] + [("events", "create_user")] * 3
    assert partitions() == {"orders": 6, "payments": 4}


@pytest.mark.also_opentofu
def test_dns(control, terraform, create):
    def records(name):
        return sorted((each["recordType"], each["recordInput"]) for each in control.instance(name).params["records"])

    create("dns")
    assert [kind for kind, _ in records("example.com")] == ["A", "A", "AAAA", "CNAME", "TXT"]
    assert terraform.outputs()["name_servers"]

    edit(terraform, "192.0.2.11", "192.0.2.12")
    terraform.apply()
    assert take_jobs(control) == [("example.com", "modify_record")]
    changed = records("example.com")
    assert changed[:2] == [("A", "192.0.2.10"), ("A", "192.0.2.12")]

    terraform.destroy()
    assert "the name is held" in terraform.apply(ok=False).error
    terraform.apply("-var=name_suffix=-2")
    assert statuses(control) == {"example.com": "deleted", "example.com-2": "running"}
    assert records("example.com-2") == changed


@pytest.mark.also_opentofu
def test_first_contact(harsh_cloud, control, terraform):
    own = control.instance(control.seed("dummy", "first-contact"))
    shutil.copytree(EXAMPLES / "first-contact", terraform.path, dirs_exist_ok=True, ignore=only_configuration)
    terraform.run("fmt", "-check", "-diff", "-recursive")

    passed = terraform.run("test", "-no-color", env={"TF_LOG_PROVIDER": "DEBUG", "TF_LOG_PATH": "provider.log"})
    assert "Success! 6 passed, 0 failed." in passed
    names, operations = zip(*take_jobs(control), strict=True)
    assert operations == ("create", "modify", "suspend", "resume", "delete")
    assert statuses(control) == {"first-contact": "running", names[0]: "deleted"}
    log = (terraform.path / "provider.log").read_text()
    assert "/instanceOperations" in log
    assert harsh_cloud.token not in log + passed.text

    # A second run takes a new name, does without the list of realms, and cleans up after a failed step.
    control.set_switches(realms_reply="broken")
    control.next_job("fail", "The modify broke", operation="modify")
    assert "The modify broke" in terraform.run("test", "-no-color", ok=False)
    assert [operation for _, operation in take_jobs(control)] == ["create", "modify", "delete"]
    assert list(statuses(control).values()) == ["running", "deleted", "deleted"]
    assert control.instance(own.uid) == own
    assert not list(terraform.path.glob("*.tfstate"))
