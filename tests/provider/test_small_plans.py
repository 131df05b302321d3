"""A small change is a small plan: what stays known, and what an apply does when that has moved all the same."""

import pytest

from nubes.emulator.sample import IP_SPACE, seed_stand
from nubes.hcl.writing import Expression
from tests.support.configuration import NO_ADDRESSES, NODEJS, POSTGRES, REDIS
from tests.support.outcome import about, changes, jobs, planned, unknown

OUTSIDE = "Objects have changed outside of"  # Terraform, or OpenTofu
MOVED = "not as planned"


def database_and_app(config):
    config.instance("postgres.db", POSTGRES, cluster_configuration={"disk": 10})
    config.instance("nodejs.app", NODEJS, json_env=Expression("jsonencode({ PGHOST = nubes_postgres.db.host })"))


@pytest.mark.real_cli
@pytest.mark.also_opentofu
def test_a_larger_disk_is_one_short_change_and_a_new_address_reaches_the_app(terraform, cloud, config):
    database_and_app(config)
    terraform.apply(converges=False)
    cloud.control.clear_logs()

    config.set("postgres.db", cluster_configuration={"disk": 20})
    shown = terraform.run("plan", "-no-color", "-out=tfplan").stdout
    assert "0 to add, 1 to change, 0 to destroy" in shown
    assert len(shown.partition("0 to destroy")[0].splitlines()) <= 45, shown
    assert MOVED not in terraform.apply("tfplan", converges=False)
    assert jobs(cloud) == {"db": ["modify"]}
    assert terraform.resource("nubes_postgres.db")["state_params_flat"]["clusterConfiguration.disk"] == "20"

    config.set("postgres.db", access_configuration=NO_ADDRESSES | {"master_ip_space": IP_SPACE})
    config.set("nodejs.app", json_env=Expression("jsonencode({ PGHOST = nubes_postgres.db.external_host })"))
    applied = terraform.apply()
    assert MOVED not in applied
    external = terraform.resource("nubes_postgres.db")["external_host"]
    assert external.startswith("write.")
    assert cloud.control.instance("app").params["jsonEnv"] == {"PGHOST": external}


@pytest.mark.real_cli
def test_the_next_plan_blames_nobody_for_what_children_did_to_their_parents(terraform, cloud, config):
    seed_stand(cloud.control, cluster=False)
    database_and_app(config)
    config.set("postgres_user.app", postgres_id=Expression("nubes_postgres.db.id"), username="app", role="ddl_user")
    config.instance("vc_nsxt.edge", vdc_uid="stand-vdc", routed_net_configuration={"main_dns": "192.0.2.53"})
    config.set("vc_nsxt_snat.edge", nsxt_uid=Expression("nubes_vc_nsxt.edge.id"), ip_space_name=IP_SPACE)
    terraform.apply(converges=False)

    # Each parent changes, and so does something that reads it.
    config.set("postgres.db", cluster_configuration={"disk": 20})
    config.set("nodejs.app", cluster_configuration={"replicas": 3})
    config.set("postgres_user.app", skip_missing_on_delete=False)
    config.set("vc_nsxt.edge", routed_net_configuration={"main_dns": "192.0.2.54"})
    config.set("vc_nsxt_snat.edge", keep_on_destroy=True)
    config.set("terraform_data.key", input=Expression('nubes_postgres.db.state_out_flat["internalMaster"]'))
    shown = terraform.run("plan", "-no-color").stdout
    assert "5 to change" in shown
    assert OUTSIDE not in shown, shown

    # The limit: an apply cannot write a parent's state from its child, so a reader of the very value sees the note.
    config.set("terraform_data.users", input=Expression('nubes_postgres.db.state_out["users"]'))
    assert OUTSIDE in terraform.run("plan", "-no-color").stdout


@pytest.mark.real_cli
def test_values_that_are_unknown_at_plan_keep_the_plan_consistent(terraform, cloud, config):
    allowed = NO_ADDRESSES | {"master_access_list": '["192.0.2.0/24"]'}
    for label in ("same", "other"):
        config.instance(f"redis.{label}", cluster_configuration={"disk": 10}, access_configuration=allowed)
        config.instance(f"nodejs.{label}-app", NODEJS, json_env='{"A": "1"}')
    terraform.apply(converges=False)
    cloud.control.clear_logs()

    values = {"same": (10, '["192.0.2.0/24"]', '{"A": "1"}'), "other": (20, '["192.0.2.0/25", "10.0.0.0/8"]', "{}")}
    for label, (disk, networks, environment) in values.items():
        config.set(
            f"redis.{label}",
            cluster_configuration={"disk": config.later(f"{label}-disk", disk)},
            access_configuration=NO_ADDRESSES | {"master_access_list": config.later(f"{label}-list", networks)},
        )
        config.set(f"nodejs.{label}-app", json_env=config.later(f"{label}-env", environment))
    plan = terraform.plan_json()
    assert not {"host", "status", "state_out_flat"} & unknown(planned(plan, "redis.other"))
    assert "url" not in unknown(planned(plan, "nodejs.other-app"))

    assert MOVED not in terraform.apply("tfplan")
    assert jobs(cloud) == {"other": ["modify"], "other-app": ["modify"]}


def test_an_output_that_moved_all_the_same_is_a_warning_and_the_next_refresh_has_it(terraform, cloud, config):
    config.instance("redis.cache", REDIS, cluster_configuration={"disk": 10, "cpu": 500})
    terraform.apply(converges=False)
    before = terraform.resource("nubes_redis.cache")
    config.set("redis.cache", cluster_configuration={"disk": 20, "cpu": 500})
    terraform.plan("-out=tfplan")
    outputs, vault = {"internalConnect": {"master": "moved.example"}, "added": "1"}, {"adminPass": "hunter-22-new"}
    cloud.control.change("cache", {"clusterConfiguration": {"memory": 4096}}, outputs=outputs, vault=vault)

    applied = terraform.apply("tfplan", converges=False)

    warning = about(applied.warnings, "cache", MOVED)
    for name in ("host", "vault_secrets", '["added"]', '["internalConnect.master"]', '["clusterConfiguration.memory"]'):
        assert name in warning
    assert "hunter-22" not in warning
    stored = terraform.resource("nubes_redis.cache")
    assert (stored["host"], stored["state_out"]) == (before["host"], before["state_out"])
    assert changes(terraform.apply(converges=False)) == {}
    assert terraform.resource("nubes_redis.cache")["host"] == "moved.example"
