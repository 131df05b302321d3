"""Changing an instance: modify, create-only values, triggers and desired_state."""

from nubes.emulator.sample import seed_stand
from nubes.hcl.writing import Expression
from tests.support.configuration import NODEJS, POSTGRES, REDIS, VDC, VM
from tests.support.outcome import about, jobs, sent, statuses, writes


def test_one_modify_carries_the_whole_form(terraform, cloud, config):
    cloud.control.seed("vc_vdc", "my-vdc")
    app = NODEJS["app_configuration"]
    config.instance("vc_nsxt.edge", vdc_uid="my-vdc", qos_profile="gold")
    config.instance("nodejs.app", app_configuration=app | {"health_path": "/health"})
    config.instance("s3.store", display_name="store")
    terraform.apply()
    config.set(
        "vc_nsxt.edge", qos_profile=None, virtual_services_count=3, routed_net_configuration={"main_dns": "1.1.1.1"}
    )
    config.set("nodejs.app", app_configuration=app | {"health_path": ""})
    config.set("s3.store", max_buckets_per_user=5)
    terraform.plan("-out=tfplan")
    # After the plan, and still at work when the apply starts.
    cloud.control.start_job("edge", params={"needEnableAVI": True}, seconds=3)
    cloud.control.clear_logs()

    terraform.apply("tfplan")

    assert sent(cloud, "edge") == {
        "virtualServicesCount": 3,
        "needEnableAVI": True,
        "qosProfile": "gold",
        "routedNetConfiguration": {"ipAddrPool": "10.10.102.0/24", "mainDns": "1.1.1.1", "secondDns": "185.247.187.77"},
    }
    assert '"healthPath":""' in cloud.control.jobs("app")[0].texts["appConfiguration"]
    assert sent(cloud, "store") == {"maxBucketsPerUser": 5}


def test_a_create_only_change_is_a_plan_error_whose_ways_out_work(terraform, cloud, config):
    cloud.control.seed("vc_vdc", "my-vdc")
    cloud.control.seed("vc_org", "my-other-org")
    config.instance("redis.renamed", REDIS)
    config.instance("redis.nested", REDIS)
    config.instance("vc_vdc.moved", VDC)
    config.instance("vc_nsxt.edge", vdc_uid="my-vdc")
    config.instance("s3bucket.bucket", s3_user_uid="my-s3", bucket_name="old")
    terraform.apply()
    config.set("redis.renamed", resource_name="new-name")
    config.set("redis.nested", startup_configuration={"resource_realm": "k8s-example-2"})
    config.set("vc_vdc.moved", organization_uid="my-other-org")
    config.set("vc_nsxt.edge", routed_net_configuration={"ip_addr_pool": "10.9.9.0/24"})
    config.set("s3bucket.bucket", bucket_name="new")
    cloud.control.clear_logs()

    errors = terraform.apply(ok=False).errors

    named = {
        "new-name": 'resource_name: "new-name" in the configuration, "renamed" in the cloud',
        "nested": 'startup_configuration.resource_realm: "k8s-example-2" in the configuration',
        "moved": 'organization_uid: "my-other-org" in the configuration',
        "edge": 'routed_net_configuration.ip_addr_pool: "10.9.9.0/24" in the configuration',
        "bucket": 'bucket_name: "new" in the configuration, "old" in the cloud',
    }
    for name, words in named.items():
        error = about(errors, name, words)
        assert all(way in error for way in ("Revert", "declare a new resource", "destroy -refresh=false"))
        assert ("terraform taint" in error) == (name in ("edge", "bucket"))
    assert writes(cloud) == []

    terraform.run("taint", "nubes_s3bucket.bucket")
    applied = terraform.apply("-target=nubes_s3bucket.bucket")
    assert about(applied.warnings, "bucket", "its data will be lost")
    assert jobs(cloud) == {"bucket": ["delete", "create"]}

    terraform.destroy("-refresh=false")
    assert terraform.state() == {}


def test_an_unknown_value_is_judged_at_apply(terraform, cloud, config):
    for name in ("differs", "equal", "mutable"):
        config.instance(f"vc_vdc.{name}", VDC, cpu_allocated=10)
    config.instance("redis.whole", REDIS)
    terraform.apply()
    config.set("vc_vdc.differs", provider_vdc=config.later("other", "other"))
    config.set("vc_vdc.equal", organization_uid=config.later("org", cloud.control.instance("my-org").uid.upper()))
    config.set("vc_vdc.equal", resource_name=config.later("name", "equal"))
    config.set("vc_vdc.mutable", cpu_allocated=config.later("cpu", 10))
    config.set("redis.whole", cluster_configuration=config.later("size", {"cpu": 500}))
    cloud.control.clear_logs()

    applied = terraform.apply(ok=False)

    assert "provider_vdc" in about(applied.warnings, "differs", "not known until apply")
    assert "provider_vdc cannot change" in applied.error
    assert writes(cloud) == []
    config.set("vc_vdc.differs", provider_vdc=VDC["provider_vdc"])
    terraform.assert_no_changes()


def test_flags_and_timeouts_send_nothing_and_leave_dependants_alone(terraform, cloud, config):
    config.instance("postgres.db", POSTGRES)
    config.set("terraform_data.user", input=Expression("[nubes_postgres.db.state_out, nubes_postgres.db.status]"))
    terraform.apply()
    flags = {"keep_on_destroy": True, "adopt_existing_on_create": True, "delete_s3_bucket": True}
    config.set("postgres.db", operation_timeout="2h", log_level="debug", desired_state="running", **flags)
    cloud.control.clear_logs()

    applied = terraform.apply()

    assert applied.changes == {"nubes_postgres.db": "update"}
    assert writes(cloud) == []


def test_triggers_run_their_operation_when_they_change(terraform, cloud, config):
    for name in ("set", "changed", "cleared", "both"):
        before = {} if name == "set" else {"git_revision": "a", "reconcile_trigger": "a"}
        config.instance(f"nodejs.{name}", NODEJS, **before)
    cloud.control.seed("nodejs", "adopted")
    config.instance("nodejs.adopted", adopt_existing_on_create=True)
    terraform.apply()
    assert {tuple(operations) for operations in jobs(cloud).values()} == {("create",)}
    config.set("nodejs.set", git_revision="a")
    config.set("nodejs.changed", reconcile_trigger="b")
    config.set("nodejs.cleared", git_revision=None, reconcile_trigger=None)
    config.set("nodejs.both", git_revision="b", reconcile_trigger="b", cluster_configuration={"cpu": 300})
    config.set("nodejs.adopted", git_revision="a", reconcile_trigger="a")

    terraform.apply()

    assert jobs(cloud) == {
        "set": ["redeploy"],
        "changed": ["reconcile"],
        "cleared": ["reconcile"],
        "both": ["modify", "redeploy", "reconcile"],
    }


def test_a_redeploy_may_change_the_image_and_keeps_the_rest(terraform, cloud, config):
    seed_stand(cloud.control, "my-stand", cluster=False)
    cloud.control.seed("vapp", "my-vapp")
    config.instance("vc_vm_v3.vm", VM, git_revision="a", cloud_init="packages: [git]\n")
    terraform.apply()
    cloud.control.change("vm", {"vmCpu": 4})
    config.set("vc_vm_v3.vm", image_vm="Debian_13-20G", cloud_init=None)
    assert "change git_revision as well" in terraform.plan(ok=False).error
    config.set("vc_vm_v3.vm", git_revision="b", image_vm="Debian_12-20G")
    assert "The nearest is Debian_13-20G" in terraform.plan(ok=False).error
    config.set("vc_vm_v3.vm", image_vm="Debian_13-20G")
    cloud.control.clear_logs()

    applied = terraform.apply()

    assert "image_vm" in about(applied.warnings, "vm", "data may be lost")
    kept = {"imageVm": "Debian_13-20G", "vmCpu": 4, "cloudInit": "packages: [git]\n"}
    assert kept.items() <= sent(cloud, "vm", "redeploy").items()
    assert jobs(cloud) == {"vm": ["redeploy"]}


def test_a_shrinking_value_is_a_finding(terraform, cloud, config):
    queue = {"access_configuration": {"master_ip_space": "no-needed"}}
    config.instance("rabbitmq.queue", queue, cluster_configuration={"disk": 20})
    terraform.apply()
    config.set("rabbitmq.queue", cluster_configuration={"disk": 10})

    assert about(terraform.plan().warnings, "queue", "cluster_configuration.disk")


def test_a_failed_modify_is_planned_again(terraform, cloud, config):
    config.instance("nodejs.app", NODEJS, cluster_configuration={"cpu": 200})
    config.instance("nodejs.half", NODEJS, cluster_configuration={"cpu": 200}, git_revision="a")
    terraform.apply()
    config.set("nodejs.app", cluster_configuration={"cpu": 300}, keep_on_destroy=True)
    config.set("nodejs.half", cluster_configuration={"cpu": 300}, git_revision="b")
    cloud.control.next_job("fail", "No capacity", instance="app")
    cloud.control.next_job("fail", "No such commit", operation="redeploy")

    assert "No capacity" in about(terraform.apply(ok=False).errors, "app")

    app, half = terraform.resource("nubes_nodejs.app"), terraform.resource("nubes_nodejs.half")
    assert (app["cluster_configuration"]["cpu"], app["keep_on_destroy"], app["status"]) == (200, True, "running")
    assert (half["cluster_configuration"]["cpu"], half["git_revision"]) == (300, "a")
    cloud.control.clear_logs()
    terraform.apply("-refresh=false")
    assert jobs(cloud) == {"app": ["modify"], "half": ["redeploy"]}


def test_desired_state_is_enforced_around_a_modify(terraform, cloud, config):
    more = {"cluster_configuration": {"cpu": 1000}}
    for name in ("unset", "woken", "put-to-sleep"):
        config.instance(f"redis.{name}", REDIS)
    for name in ("sleeping", "stirred"):
        config.instance(f"redis.{name}", REDIS, desired_state="suspended")
    terraform.apply()
    assert jobs(cloud)["sleeping"] == ["create", "suspend"]
    for name, status in {"unset": "suspended", "woken": "suspended", "stirred": "running"}.items():
        cloud.control.change(name, status=status)
    config.set("redis.woken", desired_state="running", **more)
    config.set("redis.put-to-sleep", desired_state="suspended", **more)
    config.set("redis.sleeping", **more)

    applied = terraform.apply()

    assert 'set desired_state = "running"' in about(applied.warnings, "unset", "it is suspended")
    assert jobs(cloud) == {
        "woken": ["resume", "modify"],
        "put-to-sleep": ["modify", "suspend"],
        "sleeping": ["resume", "modify", "suspend"],
        "stirred": ["suspend"],
    }
    in_state = {
        each["attributes"]["resource_name"]: each["attributes"]["status"] for each in terraform.state().values()
    }
    assert in_state == statuses(cloud) == dict.fromkeys(in_state, "suspended") | {"woken": "running"}

    config.set("redis.unset", **more)
    applied = terraform.apply(ok=False)
    assert about(applied.warnings, "unset", "needs a running instance")
    assert "desired_state" in applied.error
    assert writes(cloud) == []


def test_refresh_drops_only_what_is_gone(terraform, cloud, config):
    for name in ("deleted", "erased", "failed", "busy"):
        config.instance(f"redis.{name}", REDIS)
    terraform.apply()
    cloud.control.delete("deleted")
    cloud.control.delete("erased", erase=True)
    cloud.control.change("failed", status="failed")
    cloud.control.start_job("busy", hold=True)
    cloud.control.clear_logs()

    applied = terraform.apply()

    assert applied.changes == {"nubes_redis.deleted": "create", "nubes_redis.erased": "create"}
    assert jobs(cloud) == {"deleted": ["create"], "erased": ["create"]}
    assert terraform.resource("nubes_redis.failed")["status"] == "failed"
