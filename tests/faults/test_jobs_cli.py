"""Jobs that time out, fail or meet others, and writes whose reply is lost."""

from nubes.emulator.sample import IP_SPACE
from tests.faults.flows import seed_network
from tests.faults.snippets import DELETED_ON_DESTROY, POLLS, RUN, block, bucket, cache, operations, storage
from tests.faults.trial import UNFORGIVING
from tests.support import wait_until


def test_a_create_that_outlasts_its_timeout_is_taken_up(terraform, cloud):
    cloud.control.next_job("hold")
    terraform.write(cache('operation_timeout = "1s"'))
    error = terraform.apply(ok=False).error
    (job,) = cloud.control.jobs()
    assert "timed out" in error
    assert job.instance_uid in error
    assert job.uid in error

    terraform.write(cache())
    cloud.control.add_fault("callback", **POLLS, nth=4, callback=lambda _: cloud.control.finish_jobs())
    terraform.apply()
    assert operations(cloud) == ["create"]
    assert [each.uid for each in cloud.control.instances()] == [terraform.resource("nubes_redis.cache")["id"]]


def test_a_post_whose_reply_is_lost_is_not_sent_again(terraform, cloud):
    cloud.control.set_switches(**UNFORGIVING)
    for path in ("/instances", "/instanceOperations", "/instanceOperationCfsParams", RUN):
        cloud.control.add_fault("reset", method="POST", path=path, when="after")
        cloud.control.add_fault("status", status=504, method="POST", path=path, when="after", nth=2)
    terraform.write(cache(name="a") + cache(name="b"))
    terraform.apply()
    assert [fault.fired for fault in cloud.control.faults()] == [1] * 8
    assert sorted(each.name for each in cloud.control.instances()) == ["a", "b"]
    assert operations(cloud) == ["create", "create"]
    writes = [(request.path, request.body) for request in cloud.control.requests(writes_only=True)]
    assert len(writes) == len(set(writes))


def test_run_answers_500_or_meets_another_job(terraform, cloud):
    cloud.control.set_switches(run_reply="responseheader", run_again="repeats")
    terraform.write(cache())
    terraform.apply(converges=False)
    cloud.control.add_fault("foreign_job", path=RUN, params={"clusterConfiguration": {"memory": 4096}})
    terraform.write(cache("cluster_configuration = { cpu = 900 }"))
    terraform.apply()
    assert [request.status for request in cloud.control.requests() if request.path.endswith("/run")] == [500, 422, 500]
    assert operations(cloud) == ["create", "modify"]
    live = cloud.control.instance("cache").params["clusterConfiguration"]
    assert (live["cpu"], live["memory"]) == (900, 4096)


def snat(edge):
    return block("vc_nsxt_snat", "out", f"nsxt_uid = {edge}", f'ip_space_name = "{IP_SPACE}"')


def balancer(edge):
    return block("vc_nsxt_network", "lb", f"nsxt_uid = {edge}", "need_enable_avi = true", "virtual_services_count = 3")


def assert_all_landed(cloud, **dns):
    live = cloud.control.instance("edge").params
    assert (live["ipSpaceName"], live["needEnableAVI"], live["virtualServicesCount"]) == (IP_SPACE, True, 3)
    assert dns.items() <= live["routedNetConfiguration"].items()


def test_an_edge_its_modifiers_and_a_foreign_job_meet(terraform, cloud):
    edge = '"{}"'.format(seed_network(cloud.control, {"needEnableAVI": False}))
    cloud.control.configure(job_seconds=0.3)
    cloud.control.add_fault("foreign_job", path=RUN, params={"routedNetConfiguration": {"secondDns": "192.0.2.2"}})
    own = (
        'vdc_uid = "vdc"',
        "adopt_existing_on_create = true",
        'routed_net_configuration = { main_dns = "192.0.2.1" }',
    )
    terraform.write(block("vc_nsxt", "edge", 'resource_name = "edge"', *own))
    terraform.apply(converges=False)
    cloud.control.add_fault("foreign_job", path=RUN, params={"routedNetConfiguration": {"secondDns": "192.0.2.4"}})
    own = (*own[:2], 'routed_net_configuration = { main_dns = "192.0.2.3" }')
    terraform.write(block("vc_nsxt", "edge", 'resource_name = "edge"', *own) + snat(edge) + balancer(edge))
    terraform.apply("-parallelism=10")
    assert_all_landed(cloud, mainDns="192.0.2.3", secondDns="192.0.2.4")


def test_two_runs_meet(new_workspace, cloud):
    edge = '"{}"'.format(seed_network(cloud.control, {"needEnableAVI": False}))
    workspaces = [new_workspace("one"), new_workspace("two")]
    for workspace, hcl in zip(workspaces, (snat(edge), balancer(edge)), strict=True):
        workspace.write(hcl)
    # Neither may start its job until both have filled in a form from the same live values.
    cloud.control.add_fault("status", status=422, text="Concurrent operations", path=RUN, times=None)
    cloud.control.next_job("hold")
    running = [workspace.start("apply", "-json", "-auto-approve") for workspace in workspaces]

    def runs():
        return [request for request in cloud.control.requests() if request.path.endswith("/run")]

    wait_until(lambda: len({request.path for request in runs()}) == 2, "both runs to have filled in their forms")
    cloud.emulator.faults.clear()
    wait_until(cloud.control.jobs, "one job")
    seen = len(cloud.control.requests())
    wait_until(lambda: sum(r.path.startswith("/instances/") for r in cloud.control.requests()[seen:]) > 2, "the other")
    cloud.control.finish_jobs()
    for each in running:
        each.wait(ok=True)
    assert operations(cloud) == ["modify", "modify"]
    assert_all_landed(cloud)


def test_waiting_outlasts_bad_polls_and_obeys_retry_after(terraform, cloud):
    cloud.control.add_fault("hang", **POLLS, nth=2)
    cloud.control.add_fault("status", status=401, **POLLS, nth=3, times=6)
    cloud.control.add_fault("rate_limit", retry_after=2, **POLLS, nth=9)
    cloud.control.add_fault("status", status=502, **POLLS, nth=10, times=6)
    terraform.write(cache())
    terraform.apply(converges=False)
    assert [fault.fired for fault in cloud.control.faults()] == [1, 6, 1, 6]
    requests = cloud.control.requests()
    limited = next(at for at, request in enumerate(requests) if request.status == 429)
    assert requests[limited + 1].time - requests[limited].time >= 2


def test_a_failed_job_fails_the_apply_and_starts_no_dependant(terraform, cloud):
    cloud.control.next_job("fail", "Нет места: 'ceph' > 90%")
    terraform.write(storage() + bucket("nubes_s3.files.id"))
    error = terraform.apply(ok=False).error
    (job,) = cloud.control.jobs()
    assert "Нет места: 'ceph' > 90%" in error
    assert "failed_stage: Apply" in error
    assert job.uid in error
    assert not cloud.control.instances()
    assert not terraform.state()


def test_a_stalled_job_times_out_and_a_refused_one_fails_at_once(terraform, cloud):
    cloud.control.next_job("stall", instance="stalled")
    cloud.control.next_job("refuse", "503", instance="refused")
    terraform.write(cache('operation_timeout = "1s"', name="stalled") + cache(name="refused"))
    errors = {error.address: error for error in terraform.apply(ok=False).errors}
    assert "timed out after 1s" in errors["nubes_redis.stalled"]
    assert "submitResult 503" in errors["nubes_redis.refused"]


def test_a_delete_that_reports_failure_and_a_name_that_stays_held(terraform, cloud):
    cloud.control.set_switches(delete_outcome="failure", deleted_names="held")
    terraform.write(cache(DELETED_ON_DESTROY))
    terraform.apply(converges=False)
    uid = terraform.resource("nubes_redis.cache")["id"]
    terraform.destroy()
    assert cloud.control.jobs(operation="delete")[0].error_log == "Услуга удалена"
    assert not terraform.state()

    error = terraform.apply(ok=False).error
    assert f"instance_uid: {uid}" in error
    assert "status: deleted" in error


def test_a_parent_that_is_deleted_in_the_cabinet_is_made_again(terraform, cloud):
    user = ('sub_user_name = "app"', 'sub_user_access = "read"', "s3_id = nubes_s3.files.id")
    terraform.write(
        storage()
        + block("s3_quota", "limits", "s3_uid = nubes_s3.files.id", "max_buckets_per_user = 9")
        + block("s3_sub_user", "app", *user)
    )
    terraform.apply(converges=False)
    cloud.control.delete("files")
    assert list(terraform.apply().changes.values()) == ["create"] * 3
    made = cloud.control.instance(terraform.resource("nubes_s3.files")["id"])
    assert (made.params["maxBucketsPerUser"], list(made.subresources["sub_user"])) == (9, ["app"])

    cloud.control.delete(made.uid, erase=True)
    cloud.control.clear_logs()
    terraform.destroy()
    assert not terraform.state()
    assert not cloud.control.requests(writes_only=True)
