"""A write-only secret reaches the cloud on create and with a new version, and stays out of the state."""

import json

import pytest

from nubes.emulator.sample import seed_sample
from tests.support.configuration import NODEJS, VM
from tests.support.standin import Ref, StandIn

FIRST, SECOND = "First-Passw0rd-1", "Other-Passw0rd-2"
APP, LOGIN, ADMIN = "nubes_nodejs.app", "nubes_mariadb_user.login", "nubes_pgadmin.admin"
SECRET, MACHINE = "nubes_k8s_openbao_secrets.it", "nubes_vc_vm_v3.vm"


def environment(password, **others):
    return json.dumps({"DB_PASSWORD": password, **others})


def write_only(name, value, version=1):
    return {name: None, f"{name}_wo": value, f"{name}_wo_version": version}


def plain(name, value):
    return {name: value, f"{name}_wo": None, f"{name}_wo_version": None}


def stored(terraform):
    return repr(terraform.state)


def applied(terraform, **options):
    """Applies, checks that nothing is left to do, and returns the run and its jobs."""
    terraform.cloud.clear_logs()
    run = terraform.apply(**options)
    assert run.ok, str(run)
    assert terraform.plan().changes == {}
    return run, terraform.cloud.jobs()


def operations(jobs):
    return [job.operation for job in jobs]


def live_environment(terraform):
    return terraform.cloud.instance("app").params["jsonEnv"]


def live_password(terraform):
    return terraform.cloud.instance("db").subresources["user"]["login"]["password"]


@pytest.fixture
def terraform():
    standin = StandIn()
    seed_sample(standin.cloud)
    return standin


@pytest.fixture
def app(terraform):
    terraform.config[APP] = {"resource_name": "app", **NODEJS, **write_only("json_env", environment(FIRST, OLD="1"))}
    return terraform.config[APP]


@pytest.fixture
def login(terraform):
    terraform.cloud.seed("mariadb", "db")
    terraform.config[LOGIN] = {"mariadb_id": "db", "username": "login", **write_only("password", FIRST)}
    return terraform.config[LOGIN]


@pytest.fixture
def admin(terraform):
    terraform.config[ADMIN] = {"resource_name": "admin", "login": "me@example.com", **write_only("password", FIRST)}
    return terraform.config[ADMIN]


def test_only_a_new_version_sends_the_value_and_then_it_is_sent_whole(terraform, app):
    run, _ = applied(terraform)
    assert live_environment(terraform) == {"DB_PASSWORD": FIRST, "OLD": "1"}
    assert FIRST not in stored(terraform) + repr(run.plan.planned)

    app["json_env_wo"] = environment(SECOND)
    assert terraform.plan().changes == {}
    app["cluster_configuration"] = {"cpu": 2000}
    assert operations(applied(terraform)[1]) == ["modify"]
    assert live_environment(terraform) == {"DB_PASSWORD": FIRST, "OLD": "1"}

    app["json_env_wo_version"] = 2
    run, jobs = applied(terraform)
    assert operations(jobs) == ["modify"]
    assert live_environment(terraform) == {"DB_PASSWORD": SECOND}
    assert "Passw0rd" not in stored(terraform) + repr(run.plan.planned) + repr(run.plan.state)

    app["json_env_wo_version"] = 3
    assert applied(terraform)[1] == []


def test_a_change_outside_is_no_drift_and_no_echo_is_stored(terraform, app):
    applied(terraform)
    params, echo = {"jsonEnv": {"DB_PASSWORD": SECOND}}, {"jsonEnv": {"DB_PASSWORD": SECOND}, "log": f"with {SECOND}"}
    terraform.cloud.change("app", params, outputs=echo, vault={"copy": SECOND})

    run, jobs = applied(terraform)

    assert (run.changes, jobs) == ({}, [])
    assert SECOND not in stored(terraform)


def test_an_unchanged_resource_gets_no_checks_at_plan(terraform, app):
    applied(terraform)
    terraform.provider["preflight"] = "warn"
    assert terraform.plan().diagnostics == []


def test_an_ignored_version_sends_nothing(terraform, app):
    applied(terraform)
    app |= write_only("json_env", environment(SECOND), 2)
    app |= {"ignore_changes": ["json_env_wo_version"], "cluster_configuration": {"cpu": 2000}}
    applied(terraform)
    assert live_environment(terraform)["DB_PASSWORD"] == FIRST


def test_an_unknown_version_that_turns_out_the_same_sends_nothing(terraform, app):
    applied(terraform)
    terraform.config["terraform_data.version"] = {"input": 1}
    app |= write_only("json_env", environment(SECOND), Ref("terraform_data.version", "output"))
    run, jobs = applied(terraform)
    assert (run.changes[APP], jobs) == ("update", [])


def test_a_mutable_secret_moves_out_of_the_state_and_back(terraform, app):
    app |= plain("json_env", environment(FIRST))
    applied(terraform)
    assert FIRST in stored(terraform)

    app |= write_only("json_env", environment(FIRST))
    assert applied(terraform, refresh=False)[1] == []
    assert FIRST not in stored(terraform)

    app |= plain("json_env", environment(SECOND))
    assert operations(applied(terraform, refresh=False)[1]) == ["modify"]
    assert live_environment(terraform) == {"DB_PASSWORD": SECOND}

    app |= write_only("json_env", environment(FIRST))
    applied(terraform)
    app |= plain("json_env", None)
    assert applied(terraform)[1] == []
    assert live_environment(terraform) == {"DB_PASSWORD": FIRST}


def test_a_create_only_secret_moves_out_of_the_state_and_back_with_no_replacement(terraform, login):
    login |= plain("password", FIRST)
    applied(terraform)

    login |= write_only("password", SECOND)
    assert terraform.plan().changes == {LOGIN: "replace"}
    login |= write_only("password", FIRST)
    run, jobs = applied(terraform)
    assert (run.changes, jobs) == ({LOGIN: "update"}, [])
    assert FIRST not in stored(terraform)

    login |= plain("password", FIRST)
    run, jobs = applied(terraform)
    assert (run.changes, jobs) == ({LOGIN: "update"}, [])
    assert "only recorded" in run
    login["password"] = SECOND
    assert terraform.plan().changes == {LOGIN: "replace"}


@pytest.mark.parametrize("value", [SECOND, Ref("terraform_data.later", "output")], ids=["known", "unknown"])
def test_a_new_version_replaces_what_a_new_value_would(terraform, login, value):
    applied(terraform)
    assert live_password(terraform) == FIRST
    terraform.config["terraform_data.later"] = {"input": SECOND}
    login |= write_only("password", value, 2)

    run, jobs = applied(terraform)

    assert (run.changes[LOGIN], operations(jobs)) == ("replace", ["delete_user", "create_user"])
    assert live_password(terraform) == SECOND
    assert "Passw0rd" not in repr(terraform.state[LOGIN])


def test_a_new_version_of_an_instance_s_create_only_secret_is_refused(terraform, admin):
    applied(terraform)
    admin |= write_only("password", SECOND, 2)

    (error,) = terraform.plan().errors

    assert "password cannot change" in error.summary
    assert "A new password_wo_version counts as a change of password" in error.detail
    assert SECOND not in str(error)


def test_a_redeploy_keeps_the_live_value_and_takes_a_new_version_with_a_warning(terraform):
    terraform.cloud.seed("vapp", "my-vapp")
    machine = terraform.config[MACHINE] = {"resource_name": "vm", **VM, **write_only("cloud_init", f"a: {FIRST}")}
    applied(terraform)
    machine |= {"cloud_init_wo": f"a: {SECOND}", "git_revision": "1"}
    applied(terraform)
    assert terraform.cloud.instance("vm").params["cloudInit"] == f"a: {FIRST}"

    terraform.config["terraform_data.later"] = {"input": f"a: {SECOND}"}
    machine |= write_only("cloud_init", Ref("terraform_data.later", "output"), 2) | {"git_revision": "2"}
    run, jobs = applied(terraform)

    assert "data may be lost" in run
    assert operations(jobs) == ["redeploy"]
    assert terraform.cloud.instance("vm").params["cloudInit"] == f"a: {SECOND}"


@pytest.mark.parametrize("way", ["import", "adoption"])
@pytest.mark.parametrize("secrets_in_state", [True, False])
def test_what_exists_is_taken_over_with_no_job(terraform, app, login, admin, way, secrets_in_state):
    applied(terraform)
    terraform.provider["secrets_in_state"] = secrets_in_state
    for address, import_id in {APP: "app", LOGIN: "db/login", ADMIN: "admin"}.items():
        terraform.forget(address)
        if way == "import":
            terraform.imports[address] = import_id
        else:
            terraform.config[address]["adopt_existing_on_create"] = True

    run, jobs = applied(terraform)

    assert jobs == []
    assert "only recorded" in run
    assert FIRST not in stored(terraform)
    # An import does not get the configuration, so only the setting can keep the value out of its plan.
    assert (FIRST in repr(run.plan.state)) == (way == "import" and secrets_in_state)
    login |= write_only("password", SECOND, 2)
    assert terraform.plan().changes == {LOGIN: "replace"}


def test_a_failed_rotation_is_planned_again_and_its_log_shows_neither_value(terraform, app):
    applied(terraform)
    app |= write_only("json_env", environment(SECOND), 2)
    terraform.cloud.next_job("fail", f"cannot change {FIRST} to {SECOND}")

    failed = terraform.apply()

    assert "cannot change ******* to *******" in failed
    assert terraform.state[APP].attributes["json_env_wo_version"] == 1
    assert "Passw0rd" not in stored(terraform)
    applied(terraform)
    assert live_environment(terraform) == {"DB_PASSWORD": SECOND}


def test_a_rotation_that_arrived_before_a_failure_keeps_its_version(terraform, app):
    applied(terraform)
    app |= write_only("json_env", environment(SECOND), 2) | {"git_revision": "1"}
    terraform.cloud.next_job("fail", operation="redeploy")

    assert not terraform.apply().ok

    assert terraform.state[APP].attributes["json_env_wo_version"] == 2
    assert SECOND not in stored(terraform)
    assert operations(applied(terraform)[1]) == ["redeploy"]


@pytest.mark.parametrize("is_untainted", [False, True])
def test_an_unfinished_create_holds_no_secret_and_is_taken_up(terraform, app, login, admin, is_untainted):
    terraform.provider["operation_timeout"] = "10s"
    terraform.cloud.next_job("hold", times=3)
    assert len(terraform.apply().errors) == 3
    assert terraform.state.keys() == {APP, LOGIN, ADMIN}
    assert FIRST not in stored(terraform)
    terraform.cloud.finish_jobs()
    for address in terraform.config:
        terraform.taint(address, not is_untainted)
    app |= write_only("json_env", environment(SECOND), 2)

    _, jobs = applied(terraform)

    assert [(job.instance, job.operation) for job in jobs] == [("app", "modify")]
    assert (live_environment(terraform), live_password(terraform)) == ({"DB_PASSWORD": SECOND}, FIRST)
    assert "Passw0rd" not in stored(terraform)


def test_an_unfinished_create_names_the_version_that_takes_it_up(terraform, login, admin):
    terraform.provider["operation_timeout"] = "10s"
    terraform.cloud.next_job("hold", times=2)
    terraform.apply()
    terraform.cloud.finish_jobs()
    for each in (login, admin):
        each |= write_only("password", SECOND, 2)

    errors = terraform.apply().errors

    assert ["Apply with password_wo_version = 1 first" in str(each) for each in errors] == [True, True]
    for each in (login, admin):
        each["password_wo_version"] = 1
    assert applied(terraform)[1] == []


def test_an_unreadable_value_of_a_subresource_is_modified_by_a_new_version(terraform):
    terraform.cloud.seed("k8s_openbao", "vault", subresources={"kv": [{"kvName": "kv"}]})
    secret = {"k8s_openbao_id": "vault", "kv_name": "kv", "secret_path": "app/db"}
    secret |= write_only("secret_data", environment(FIRST))
    terraform.config[SECRET] = secret
    applied(terraform)
    secret |= write_only("secret_data", environment(SECOND), 2)

    run, (job,) = applied(terraform)

    assert run.changes == {SECRET: "update"}
    assert job.params["secretData"] == {"DB_PASSWORD": SECOND}
    assert "Passw0rd" not in stored(terraform)
    assert terraform.destroy().ok


@pytest.mark.parametrize(
    ("written", "summary"),
    [
        ({"password": FIRST}, "password and password_wo are both set"),
        ({"password_wo_version": None}, "password_wo needs password_wo_version"),
        ({"password_wo": None}, "password_wo_version needs password_wo"),
        ({"password_wo": None, "password": FIRST}, "password_wo_version needs password_wo"),
    ],
)
def test_a_wrong_choice_among_the_three_arguments_is_refused(terraform, admin, written, summary):
    assert terraform.validate().ok
    admin |= written
    (error,) = terraform.validate().errors
    assert error.summary.endswith(summary)


def test_a_create_needs_a_required_secret_in_one_of_the_two_ways(terraform, admin):
    admin |= plain("password", None)
    (error,) = terraform.plan().errors
    assert error.summary.endswith("password is not set")
    assert "password_wo and password_wo_version" in error.detail


def test_a_bad_value_is_refused_under_its_own_name_and_not_shown(terraform, app):
    app["json_env_wo"] = f"DB_PASSWORD={FIRST}"
    (error,) = terraform.validate().errors
    assert "json_env_wo is not valid" in error.summary
    assert FIRST not in str(error)


def test_a_replacement_needs_the_required_secret_though_it_may_adopt(terraform):
    terraform.cloud.seed("k8s_openbao", "vault", subresources={"kv": [{"kvName": "kv"}]})
    secret = {"k8s_openbao_id": "vault", "kv_name": "kv", "secret_path": "app/db", "adopt_existing_on_create": True}
    terraform.config[SECRET] = secret | {"secret_data": environment(FIRST)}
    applied(terraform)
    terraform.config[SECRET] = secret
    terraform.cloud.clear_logs()

    run = terraform.apply(replace=[SECRET])

    assert terraform.cloud.jobs() == []
    assert "secret_data is not set" in str(run)
