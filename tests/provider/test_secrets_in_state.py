"""With secrets_in_state = false, no secret that the platform gives is stored, and the vault is not read."""

import json

import pytest

from nubes.common.sentinels import MASK
from nubes.emulator.sample import seed_stand
from nubes.hcl.writing import Expression
from tests.support.configuration import NODEJS, POSTGRES, VM
from tests.support.outcome import planned, saying, writes

OFF = {"NUBES_SECRETS_IN_STATE": "false"}
MAPS = ("state_params_secrets", "state_out_secrets", "vault_secrets")


def vault_reads(cloud):
    return [each.path for each in cloud.control.requests() if "/vault/" in each.path]


@pytest.fixture
def database(config):
    config.instance("postgres.db", POSTGRES)
    config.set("postgres_user.app", postgres_id=Expression("nubes_postgres.db.id"), username="app", role="ddl_user")


def test_passwords_leave_the_state_and_come_back_with_the_setting(terraform, cloud, database):
    plan = terraform.plan_json(env=OFF)
    assert "password" not in planned(plan, "postgres_user.app")["after_unknown"]
    assert planned(plan, "postgres.db")["after_unknown"].keys().isdisjoint(MAPS)
    assert saying(terraform.run("apply", "-json", "tfplan", env=OFF).warnings, "password") == {}
    assert vault_reads(cloud) == []
    password = cloud.control.instance("db").vault["users"]["app"]["password"]
    cloud.control.clear_logs()

    terraform.run("apply", "-auto-approve")
    assert terraform.resource("nubes_postgres_user.app")["password"] == password
    assert writes(cloud) == []
    cloud.control.clear_logs()

    assert terraform.run("apply", "-auto-approve", "-json", env=OFF).changes == {}
    assert [terraform.resource("nubes_postgres.db")[name] for name in MAPS] == [None] * 3
    assert password not in json.dumps(terraform.state())
    assert vault_reads(cloud) == writes(cloud) == []


def test_a_secret_argument_that_is_left_out_leaves_an_existing_state(terraform, cloud, config):
    first, second = ({"PASSWORD": password} for password in ("First-Passw0rd-1", "Other-Passw0rd-2"))
    config.instance("nodejs.never", NODEJS)
    for label in ("dropped", "written", "masked"):
        config.instance(f"nodejs.{label}", NODEJS, json_env=json.dumps(first))
    terraform.apply(converges=False)
    config.set("nodejs.dropped", json_env=None)
    config.set("nodejs.masked", json_env=None)
    cloud.control.change("masked", {"jsonEnv": {"PASSWORD": MASK}})
    cloud.control.clear_logs()

    terraform.apply(env=OFF)
    assert writes(cloud) == []
    cloud.control.change("never", {"jsonEnv": second})
    assert terraform.apply(env=OFF).changes == {}

    # The state has the only copy of what the cloud masks, and a modify must carry it.
    stored = {address for address in terraform.state() if "Passw0rd" in json.dumps(terraform.resource(address))}
    assert stored == {"nubes_nodejs.written", "nubes_nodejs.masked"}
    config.set("nodejs.dropped", cluster_configuration={"cpu": 1000})
    terraform.apply(env=OFF)
    assert cloud.control.instance("dropped").params["jsonEnv"] == first


def test_a_create_only_secret_that_has_left_the_state_can_be_written_again(terraform, cloud, config):
    seed_stand(cloud.control, cluster=False)
    cloud.control.seed("vapp", "my-vapp", {"vdcUid": "stand-vdc", "nsxtUid": "stand-edge"})
    config.instance("vc_vm_v3.vm", VM, cloud_init="#cloud-config")
    terraform.apply(converges=False)
    cloud.control.clear_logs()

    config.set("vc_vm_v3.vm", cloud_init=None)
    terraform.apply(env=OFF)
    assert terraform.resource("nubes_vc_vm_v3.vm")["cloud_init"] is None

    config.set("vc_vm_v3.vm", cloud_init="#cloud-config")
    terraform.apply(env=OFF)
    assert writes(cloud) == []
