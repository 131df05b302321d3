"""Faults that users of other providers have met, each through the real CLI. Rows 4 and 5 are in test_sweep_cli.py."""

import json

import pytest
import trustme

from nubes.catalog.catalog import load_catalog
from nubes.emulator.sample import IP_SPACE
from nubes.emulator.server import serve_in_thread
from tests.faults.flows import seed_network
from tests.faults.network import connect_proxy, server_context
from tests.faults.trial import UNFORGIVING
from tests.support import wait_until

POLLS = {"method": "GET", "path": "/instanceOperations/*"}
RUN = "/instanceOperations/*/run"
ACCESS = 'access_configuration = { master_ip_space = "no-needed", slave_ip_space = "no-needed" }'
DELETED_ON_DESTROY = "suspend_on_destroy = false\nkeep_on_destroy = false"


def block(type_name, label, *lines):
    return "\n".join([f'resource "nubes_{type_name}" "{label}" {{', *lines, "}\n"])


def cache(*lines, name="cache"):
    return block("redis", name, f'resource_name = "{name}"', ACCESS, *lines)


def storage(*lines):
    return block("s3", "files", 'resource_name = "files"', 'display_name = "Acme"', *lines)


def bucket(owner, name="photos"):
    return block("s3bucket", name, f'resource_name = "{name}"', f'bucket_name = "{name}"', f"s3_user_uid = {owner}")


def operations(cloud, instance=None):
    return [job.operation for job in cloud.control.jobs(instance) if not job.foreign]


def test_row_1_an_omitted_value_echoed_as_empty_is_no_change(terraform, cloud):
    cloud.control.set_switches(empty_values="blurred")
    access = 'master_ip_space = "no-needed", slave_ip_space = "no-needed", master_access_list = "[]"'
    terraform.write(
        block("redis", "cache", 'resource_name = "cache"', f"access_configuration = {{ {access} }}")
        + block("vc_nsxt", "edge", 'resource_name = "edge"', 'vdc_uid = "vdc"')
    )
    seed_network(cloud.control, edge=None)
    terraform.apply()
    assert [each.get("status") for each in terraform.state().values()] == [None, None]
    assert terraform.resource("nubes_vc_nsxt.edge")["state_params"]["vdcGroupUid"] == ""


def test_row_2_respelled_json_is_no_change_but_a_reordered_array_is(terraform, cloud):
    owner = cloud.control.seed("s3", "files")
    networks = '["10.0.0.0/8",   "192.0.2.0/24"]'
    access = f'master_ip_space = "no-needed", slave_ip_space = "no-needed", master_access_list = {json.dumps(networks)}'
    env = json.dumps(f'{{ "A": 1,\n "B": true, "OWNER": "{owner}" }}')
    app = 'app_configuration = { git_path = "https://git.example.com/app.git" }'
    terraform.write(
        block("redis", "cache", 'resource_name = "cache"', f"access_configuration = {{ {access} }}")
        + block("nodejs", "app", 'resource_name = "app"', app, f"json_env = {env}")
        + bucket(f'"{owner}"')
    )
    terraform.apply()
    assert terraform.resource("nubes_s3bucket.photos")["state_params"]["s3UserUid"] == owner.upper()
    cloud.control.change("cache", {"accessConfiguration": {"masterAccessList": ["192.0.2.0/24", "10.0.0.0/8"]}})
    assert terraform.plan().changes == {"nubes_redis.cache": "update"}


def test_row_3_a_create_that_outlasts_its_timeout_is_taken_up(terraform, cloud):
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


def test_row_6_a_post_whose_reply_is_lost_is_not_sent_again(terraform, cloud):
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


def test_row_7_run_answers_500_or_meets_another_job(terraform, cloud):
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


def test_row_8_an_edge_its_modifiers_and_a_foreign_job_meet(terraform, cloud):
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


def test_row_8_two_runs_meet(new_workspace, cloud):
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


def test_row_9_the_last_page_is_read_when_the_server_caps_the_size(terraform, cloud, nubes, tmp_path):
    cloud.control.configure(max_page_size=7)
    cloud.control.seed_many("s3", 29, "other")
    uid = cloud.control.seed("s3", "files", {"displayName": "Acme"})
    terraform.write(storage("adopt_existing_on_create = true") + bucket('"files"'))
    terraform.apply(converges=False)
    assert terraform.resource("nubes_s3.files")["id"] == uid
    assert cloud.control.instance("photos").params["s3UserUid"] == uid
    nubes("export", "--name", "files", "--out", tmp_path / "exported")
    assert uid in (tmp_path / "exported/nubes_s3.import.tf").read_text()


def refresh_fails(terraform, cloud, words, kind, **fault):
    cloud.control.add_fault(kind, times=None, **fault)
    error = terraform.apply("-refresh-only", ok=False).error
    cloud.control.clear_faults()
    assert words in error
    assert list(terraform.state()) == ["nubes_redis.cache"]


def test_row_10_a_refresh_that_fails_keeps_the_resource(terraform, cloud):
    terraform.write(cache())
    terraform.apply(converges=False)
    refresh_fails(terraform, cloud, "token has probably expired", "status", status=401)
    refresh_fails(terraform, cloud, "Referer", "html", status=403)
    refresh_fails(terraform, cloud, "instance not found", "status", status=500, text="instance not found")
    refresh_fails(terraform, cloud, "no reply", "reset")
    refresh_fails(terraform, cloud, "HTTP 200 with an error", "error_in_200")


def test_row_11_waiting_outlasts_bad_polls_and_obeys_retry_after(terraform, cloud):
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


def test_row_12_a_renewed_token_file_is_read_again(terraform, cloud, tmp_path):
    file = tmp_path / "token"
    file.write_text(cloud.token + "\n")
    cloud.control.add_fault(
        "callback", **POLLS, nth=2, callback=lambda _: file.write_text(cloud.control.replace_token())
    )
    terraform.write(cache())
    terraform.apply(env={"NUBES_API_TOKEN": "", "NUBES_API_TOKEN_FILE": str(file)}, converges=False)
    assert 401 in [request.status for request in cloud.control.requests()]


def test_row_12_without_a_file_the_rerun_finishes(terraform, cloud):
    cloud.control.add_fault("expire_token", path=RUN, when="after")
    terraform.write(cache())
    assert "Issue a new one" in terraform.apply(ok=False).error
    terraform.apply(env={"NUBES_API_TOKEN": cloud.control.replace_token()})
    assert operations(cloud) == ["create"]


def test_row_13_a_failed_job_fails_the_apply_and_starts_no_dependant(terraform, cloud):
    cloud.control.next_job("fail", "Нет места: 'ceph' > 90%")
    terraform.write(storage() + bucket("nubes_s3.files.id"))
    error = terraform.apply(ok=False).error
    (job,) = cloud.control.jobs()
    assert "Нет места: 'ceph' > 90%" in error
    assert "failed_stage: Apply" in error
    assert job.uid in error
    assert not cloud.control.instances()
    assert not terraform.state()


def test_row_14_a_stalled_job_times_out_and_a_refused_one_fails_at_once(terraform, cloud):
    cloud.control.next_job("stall", instance="stalled")
    cloud.control.next_job("refuse", "503", instance="refused")
    terraform.write(cache('operation_timeout = "1s"', name="stalled") + cache(name="refused"))
    errors = {error.address: error for error in terraform.apply(ok=False).errors}
    assert "timed out after 1s" in errors["nubes_redis.stalled"]
    assert "submitResult 503" in errors["nubes_redis.refused"]


def test_rows_15_and_16_a_delete_that_reports_failure_and_a_name_that_stays_held(terraform, cloud):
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


def test_row_17_a_cycle_with_failures_shows_no_secret_under_trace(terraform, cloud, tmp_path):
    control, log = cloud.control, tmp_path / "trace.log"
    passwords = ["Tr0ub4dor&3<x>", "second-Pa55word"]
    env = {"TF_LOG": "TRACE", "TF_LOG_PATH": str(log), "NUBES_LOG_LEVEL": "debug"}
    control.seed("s3", "backups")
    terraform.write(
        'variable "password" {}\n'
        + block("pgadmin", "ui", 'resource_name = "ui"', 'login = "me@example.com"', "password = var.password")
        + block("postgres", "db", 'resource_name = "db"', ACCESS, 'backup_configuration = { s3_uid = "backups" }')
        + block("postgres_user", "app", "postgres_id = nubes_postgres.db.id", 'username = "app"', 'role = "ddl_user"')
    )

    def command(name, password, ok):
        result = terraform.run(name, "-no-color", "-auto-approve", ok=ok, env=env | {"TF_VAR_password": password})
        control.heal()
        return result

    control.add_fault("status", status=400, body=passwords[1], text=f"{passwords[1]} is too weak")
    results = [command("apply", passwords[1], ok=False)]
    assert "******* is too weak" in results[0]
    control.next_job("fail", f"login with {passwords[0]} failed, header Bearer {cloud.token}", instance="ui")
    results += [command("apply", passwords[0], ok=False), command("apply", passwords[0], ok=True)]
    assert "login with ******* failed" in results[1]
    generated = terraform.resource("nubes_postgres_user.app")["password"]
    state = terraform.state()

    control.add_fault("status", status=502, text=f"upstream got {cloud.token}", **POLLS, nth=2)
    control.next_job("fail", f"role app with password {generated} is in use", operation="delete_user")
    results += [command("destroy", passwords[0], ok=False), command("destroy", passwords[0], ok=True)]
    assert "is in use" in results[-2]

    marked = ("password", "vault_secrets", "state_out_secrets", "state_params_secrets")
    plain = [
        {name: value for name, value in each["attributes"].items() if name not in marked} for each in state.values()
    ]
    shown = "\n".join([log.read_text(), json.dumps(plain), *(result.output for result in results)])
    assert "POST /instanceOperationCfsParams: HTTP 201" in shown
    secrets = ("Tr0ub4dor", passwords[1], generated, cloud.token)
    assert [line for line in shown.splitlines() if any(secret in line for secret in secrets)] == []


def test_row_18_unknown_values_pass_the_plan_and_a_bad_one_fails_once_known(terraform, cloud):
    cloud.control.seed("s3", "files")
    late = 'resource "terraform_data" "late" {{\n input = {{ name = "late", owner = "files", cpu = {} }}\n}}\n'
    value = "terraform_data.late.output"
    resources = bucket(f"{value}.owner") + block(
        "redis", "cache", f"resource_name = {value}.name", ACCESS, f"cluster_configuration = {{ cpu = {value}.cpu }}"
    )
    terraform.write(late.format(-1) + resources)
    terraform.validate()
    terraform.plan()
    assert "cluster_configuration.cpu" in terraform.apply(ok=False).error
    assert not cloud.control.instances("redis")
    terraform.write(late.format(700) + resources)
    terraform.apply()
    assert cloud.control.instance("late").params["clusterConfiguration"]["cpu"] == 700


def test_row_19_a_private_ca_a_proxy_and_no_proxy_work_together(terraform, tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    terraform.write(cache())
    with serve_in_thread(tls=server_context(authority)) as cloud, connect_proxy(cloud.port) as proxy:
        env = {"NUBES_API_ENDPOINT": cloud.url, "NUBES_API_TOKEN": cloud.token, "HTTPS_PROXY": proxy.url}
        error = terraform.apply(ok=False, env=env | {"NUBES_PREFLIGHT": "off"}).error
        assert "ca_file" in error
        assert len(proxy.tunnels) == 1

        env |= {"NUBES_CA_FILE": str(tmp_path / "ca.pem")}
        terraform.apply(env=env | {"NO_PROXY": ".corp.example,10.0.0.0/8"}, converges=False)
        tunnels = len(proxy.tunnels)
        assert tunnels > len(cloud.control.requests(writes_only=True))
        terraform.assert_no_changes(env=env | {"NO_PROXY": ".corp.example, 127.0.0.1"})
        assert len(proxy.tunnels) == tunnels


def test_row_20_a_parent_that_is_deleted_in_the_cabinet_is_made_again(terraform, cloud):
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


SERVICE = """\
format: 1
service: {{id: 900, name: queue}}
operations:
- {{id: 9001, name: create, kind: instance, action: create, params: [{0}]}}
- {{id: 9002, name: modify, kind: instance, action: modify, params: [{0}]}}
"""


def test_row_21_the_catalogue_gains_loses_and_renumbers_parameters(terraform, cloud, tmp_path):
    def write_catalogue(*codes):
        params = (f"{{id: {n}, code: {code}, type: integer > 0, default: 1}}" for n, code in enumerate(codes, 9100))
        (tmp_path / "queue.yaml").write_text(SERVICE.format(", ".join(params)))

    write_catalogue("nodeCount", "oldLimit")
    terraform.env["NUBES_CATALOG_PATH"] = str(tmp_path / "queue.yaml")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NUBES_CATALOG_PATH", str(tmp_path / "queue.yaml"))
        cloud.emulator.account.serve(load_catalog())
    terraform.write(block("queue", "jobs", 'resource_name = "jobs"', "node_count = 2"))
    terraform.apply(converges=False)

    # First the platform moves on, and then the provider's catalogue.
    cloud.control.renumber("queue")
    cloud.control.change("jobs", {"oldLimit": None})
    cloud.control.drop_param("queue", "oldLimit")
    cloud.control.add_param("queue", "newLimit", type="integer > 0", default="1")
    cloud.control.change("jobs", {"newLimit": 7})
    terraform.write(block("queue", "jobs", 'resource_name = "jobs"', "node_count = 3"))
    terraform.apply(converges=False)
    assert cloud.control.instance("jobs").params == {"nodeCount": 3, "newLimit": 7}
    write_catalogue("newLimit", "nodeCount")
    assert not terraform.apply().changes
    assert terraform.resource("nubes_queue.jobs")["new_limit"] == 7


def test_row_22_a_reply_over_a_limit_is_refused_by_name(terraform, cloud):
    terraform.write(cache())
    terraform.apply(converges=False)
    cloud.control.clear_logs()
    refresh_fails(terraform, cloud, "limit of 32 MiB", "huge")
    refresh_fails(terraform, cloud, "64 levels deep", "deep")
    cloud.control.delete("cache", erase=True)
    refresh_fails(terraform, cloud, "limit of 1000 pages", "endless_list", path="/instances")
    assert len(cloud.control.requests()) < 10
