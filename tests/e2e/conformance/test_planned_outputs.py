"""What a plan keeps known is what the emulator then reports, for every service. It runs on the stand-in."""

import json

import pytest

from nubes.catalog.resource_types import InstanceType, ModifierType
from nubes.emulator.sample import seed_sample, seed_stand
from nubes.emulator.server import Server
from scripts.docgen.examples import Examples, render
from tests.e2e.conformance.rules import CATALOG
from tests.support import private_environment
from tests.support.configuration import NO_ADDRESSES, NODEJS, POSTGRES, REDIS, Config
from tests.support.outcome import planned, unknown
from tests.support.standin import StandIn
from tests.support.standin_workspace import StandInWorkspace

pytestmark = pytest.mark.slow


@pytest.fixture
def standin():
    return StandIn()


@pytest.fixture
def control(standin):
    return Server(standin.emulator, "http://127.0.0.1", 80).control


@pytest.fixture
def workspace(standin, tmp_path):
    # Nothing listens there: the stand-in hands each request to the emulator.
    cloud = Server(standin.emulator, "http://127.0.0.1", 80)
    settings = {"NUBES_API_ENDPOINT": cloud.url, "NUBES_API_TOKEN": cloud.token, "NUBES_PREFLIGHT": "off"}
    return StandInWorkspace(standin, tmp_path / "work", private_environment(tmp_path / "home") | settings)


def content(value):
    """Under the echo `text`, the platform orders the keys of its JSON anew with each modify."""
    if not isinstance(value, dict):
        return value
    return {key: json.loads(text) if text and text[0] in "[{" else text for key, text in value.items()}


def outputs(workspace):
    return {
        (address, name): content(value)
        for address, each in workspace.state().items()
        for name, value in each["attributes"].items()
        if name.startswith(("state_", "vault_", "status"))
    }


def apply_exactly(workspace):
    """Applies with no warning about outputs, to a state that a refresh leaves alone. Returns the plan."""
    plan = workspace.plan_json()
    assert [each for each in workspace.apply("tfplan", converges=False).warnings if "not as planned" in each] == []
    stored = outputs(workspace)
    workspace.apply(converges=False)
    assert outputs(workspace) == stored
    return plan


def is_size(spec):
    return spec.param.is_integer and not spec.create_only and spec.by_role["modify"].changes_outputs is not None


@pytest.mark.parametrize("echo", ["reshaped", "text"])
def test_the_sizes_of_every_service_leave_its_named_outputs_known(workspace, control, echo):
    control.set_switches(echo=echo)
    examples = Examples(CATALOG).resources.items()
    resources = {key: each for key, each in examples if isinstance(each.resource_type, InstanceType | ModifierType)}
    workspace.write(render(resources.values()))
    workspace.apply(converges=False)
    workspace.apply(converges=False)
    control.disable_rules()

    changed = {}
    for resource_type in CATALOG.instances.values():
        address = f"{resource_type.type_name}.example"
        for spec in filter(is_size, resource_type.attributes.values()):
            limits, now = spec.by_role["modify"], workspace.resource(address)
            for name in spec.attribute:
                now = (now or {}).get(name)
            choices = [int(value) for value in limits.values] or [(now or 0) + 1]
            if larger := [value for value in choices if (now or 0) < value <= (limits.max or value)]:
                resources[address].values[spec.path] = larger[0]
                changed[address] = resource_type
    workspace.write(render(resources.values()))
    plan = apply_exactly(workspace)

    assert len(changed) >= 20
    for address, resource_type in changed.items():
        kept = {"status", "vault_secrets", "state_params", "state_params_flat"}
        kept |= {output.name for output in resource_type.named_outputs}
        assert not kept & unknown(planned(plan, address.removeprefix("nubes_"))), address


def flat_keys(plan, address):
    """The unknown keys of state_params_flat. Nothing else may be unknown, but for keys of the maps beside it."""
    found = unknown(planned(plan, address))
    assert all(":" in each for each in found), found
    return {each.partition(":")[2] for each in found if each.startswith("state_params_flat:")}


def test_only_the_changed_keys_of_an_environment_are_unknown(workspace, control):
    config = Config(workspace)
    config.instance("nodejs.app", NODEJS, json_env=json.dumps({"KEPT": "1", "CHANGED": "2", "GONE": "3"}))
    workspace.apply()

    config.set("nodejs.app", json_env=json.dumps({"KEPT": "1", "CHANGED": "20", "NEW": "4"}), git_revision="v2")

    assert unknown(planned(apply_exactly(workspace), "nodejs.app")) == {
        "state_params:jsonEnv",
        "state_params_flat:jsonEnv",
        "state_params_secrets:jsonEnv.CHANGED",
        "state_params_secrets:jsonEnv.NEW",
    }


def test_a_credential_that_comes_into_a_url_goes_to_the_secrets(workspace, control):
    config = Config(workspace)
    config.instance("nodejs.app", NODEJS)
    workspace.apply()

    url = "https://bot:hunter-22@git.example.com/app.git"
    config.set("nodejs.app", app_configuration={"git_path": url})
    apply_exactly(workspace)

    assert workspace.resource("nubes_nodejs.app")["state_params_secrets"] == {"appConfiguration.gitPath": url}


def test_entries_of_a_list_appear_and_vanish(workspace, control):
    seed_stand(control, cluster=False)
    control.disable_rules()
    config, address = Config(workspace), "k8s_sthutrval_cluster.main"
    first, second = ({"groupName": name, "sizingPolicy": "example-4cpu-8gb", "count": 2} for name in ("one", "two"))
    config.instance(
        address,
        startup_configuration={"vdc_uid": "stand-vdc", "nsxt_uid": "stand-edge"},
        control_plane_configuration={"sizing_policy": "example-4cpu-8gb"},
        worker_configuration=json.dumps([first]),
    )
    workspace.apply()

    def change(*groups):
        config.set(address, worker_configuration=json.dumps(groups))
        return {key for key in flat_keys(apply_exactly(workspace), address) if key.startswith("worker")}

    change(first | {"count": 3})
    assert change(first) == {"workerConfiguration[0].count"}
    assert {key.partition(".")[0] for key in change(first, second)} == {"workerConfiguration[1]"}
    assert change(second) == {"workerConfiguration[0].groupName"}


def test_a_list_that_is_or_becomes_empty_has_keys_that_no_plan_can_foresee(workspace, control):
    config = Config(workspace)
    config.instance("redis.cache", REDIS)
    workspace.apply()

    for networks, is_foreseen in ((["10.0.0.0/8"], False), (["10.0.0.0/8", "192.0.2.0/24"], True), ([], False)):
        config.set("redis.cache", access_configuration=NO_ADDRESSES | {"master_access_list": json.dumps(networks)})
        found = unknown(planned(apply_exactly(workspace), "redis.cache"))
        assert ("state_params_flat" not in found, "host" in found) == (is_foreseen, False)


def test_each_operation_and_parameter_moves_what_the_catalogue_says(workspace, control):
    seed_sample(control)
    config = Config(workspace)
    config.instance("postgres.db", POSTGRES, postgres_configuration={"pooler_master": False})
    workspace.apply()

    def whole(**arguments):
        config.set("postgres.db", **arguments)
        return {name for name in unknown(planned(apply_exactly(workspace), "postgres.db")) if ":" not in name}

    assert whole(desired_state="suspended") == set()
    assert workspace.resource("nubes_postgres.db")["status"] == "suspended"
    assert whole(desired_state="running") == set()
    assert whole(desired_state=None, access_configuration=NO_ADDRESSES | {"master_ip_space": "internet-ipv4-v1"}) == {
        "external_host",
        "state_out",
        "state_out_flat",
        "state_out_secrets",
    }
    undeclared = whole(postgres_configuration={"pooler_master": True})
    assert {"host", "status", "vault_secrets"} <= undeclared
    assert "state_params" not in undeclared
    assert {"host", "status", "state_params"} <= whole(reconcile_trigger="1")
    assert [job.operation for job in control.jobs("db")][1:] == ["suspend", "resume", "modify", "modify", "reconcile"]
