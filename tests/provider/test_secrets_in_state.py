"""With secrets_in_state = false, no secret that the platform gives is stored, and the vault is not read."""

import json

import pytest

from nubes.hcl.writing import Expression
from tests.support.configuration import POSTGRES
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
