import json
import time

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from nubes.catalog.catalog import load_catalog
from nubes.emulator.core import Emulator
from nubes.emulator.sample import seed_every_service, seed_stand
from nubes.emulator.wire import Request

NETWORK = {"ipAddrPool": "10.10.102.0/24", "mainDns": "192.0.2.1", "secondDns": "192.0.2.2"}
DUMMY = {"durationMs": 0, "failAtStart": False, "failInProgress": False}


def flags(operation):
    return operation["submitResult"], operation["isPending"], operation["isInProgress"], operation["isSuccessful"]


def test_a_job_passes_through_its_phases_and_lands_only_at_its_end(api, control):
    control.configure(job_seconds=100)
    uid = api.draft(1, "box")
    operation = api.open(uid, "create")
    for code, value in (DUMMY | {"resourceRealm": "dummy", "arr": ["test"]}).items():
        api.set(operation, code, value)
    assert flags(api.poll(operation)) == (None, False, False, None)
    assert api.get(f"/instanceOperations/{operation}/validate-cfs").status_code == 200

    api.post(f"/instanceOperations/{operation}/run")
    assert flags(api.poll(operation)) == ("201", True, False, None)
    assert api.read(uid)["operationIsPending"]

    control.advance(50)
    running = api.poll(operation)
    assert flags(running) == ("201", False, True, None)
    assert (running["duration"], running["dtStart"]) == (40, "2026-03-01T10:15:40.123+0300")
    assert [stage["isSuccessful"] for stage in running["stages"]] == [True, None]
    assert (api.read(uid)["explainedStatus"], api.read(uid)["state"]) == ("not created", None)

    control.advance(50)
    assert flags(api.poll(operation)) == ("201", False, False, True)
    assert api.read(uid)["explainedStatus"] == "running"
    assert api.get("/instances").json()["results"][0]["lastOperationUid"] == operation


def test_a_failed_create_comes_with_200_and_leaves_a_draft_that_blocks_the_name(api, control):
    control.next_job("fail", "disk > quota", operation="create")
    uid = api.draft(163, "llm")
    result = api.run(uid, "create", resourceRealm="llmAi.aillm.ru")
    assert (result["isSuccessful"], result["errorLog"]) == (False, "disk &gt; quota")
    assert result["stages"][-1]["isSuccessful"] is False
    assert api.read(uid)["isCreated"] is False
    again = api.post("/instances", json={"serviceId": 163, "displayName": "LLM"})
    assert (again.status_code, "not unique" in again.text) == (400, True)


@pytest.mark.parametrize(
    ("fate", "waiting"),
    [
        ("hold", ("201", False, True, None)),
        ("stall", ("201", True, False, None)),
        ("refuse", ("500", False, False, None)),
    ],
)
def test_jobs_that_do_not_end(api, control, fate, waiting):
    uid = control.seed("dummy", "box")
    control.next_job(fate, instance="box")
    operation = api.run(uid, "suspend")["instanceOperationUid"]
    control.advance(days=1)
    assert flags(api.poll(operation)) == waiting
    assert api.poll(operation)["dtFinish"] is None
    assert control.finish_jobs() == (fate != "refuse")
    assert control.instance(uid).status == ("running" if fate == "refuse" else "suspended")


def test_an_unknown_outcome_still_takes_effect(api, control):
    uid = control.seed("dummy", "box")
    control.next_job("unknown")
    result = api.run(uid, "suspend")
    assert (bool(result["dtFinish"]), result["isSuccessful"], control.instance(uid).status) == (True, None, "suspended")


def test_the_dummy_service_fails_as_it_is_told(api, control):
    uid = control.seed("dummy", "box")
    failed = api.run(uid, "modify", **DUMMY | {"failInProgress": True, "whereFail": 3})
    assert [stage["isSuccessful"] for stage in failed["stages"]] == [True, True, False]
    assert api.run(uid, "modify", **DUMMY | {"failAtStart": True})["isPending"]


def test_a_busy_instance_refuses_a_second_job_and_a_foreign_job_keeps_other_values(api, control):
    edge = seed_stand(control)["edge"]
    control.start_job(edge, "modify", {"virtualServicesCount": 4}, hold=True)
    refused = api.post(f"/instanceOperations/{api.open(edge, 'reconcile')}/run")
    assert (refused.status_code, "Concurrent operations" in refused.text) == (422, True)
    before = control.instance(edge).params
    control.finish_jobs()
    assert control.instance(edge).params == before | {"virtualServicesCount": 4}


def test_modify_resets_what_it_is_not_sent_and_its_form_shows_defaults(api, control):
    edge = seed_stand(control)["edge"]
    form = {
        entry["svcOperationCfsParam"]: entry["paramValue"]
        for entry in api.poll(api.open(edge, "modify"), "cfsParams")["cfsParams"]
    }
    assert form["needEnableAVI"] is None
    assert api.run(edge, "modify", routedNetConfiguration=NETWORK)["isSuccessful"]
    params = control.instance(edge).params
    assert (params["needEnableAVI"], params["virtualServicesCount"], "ipSpaceName" in params) == (False, 1, False)
    assert params["vdcUid"] == control.instance("stand-vdc").uid


@pytest.mark.parametrize(
    ("code", "value", "detail"),
    [
        ("durationMs", "-1", "Invalid format integer &gt;= 0 durationMs:"),
        ("failAtStart", "yes", "Invalid format boolean failAtStart:"),
        ("whereFail", "4", "is not one of 1, 2, 3"),
        ("mapFixed", "", "Invalid format map-fixed mapFixed:"),
        ("mapFixed", '{"param3": "x"}', "mapFixed.param3"),
        ("arr", '["other"]', "is not one of"),
        ("jsonExample", "[" * 100 + "]" * 100, "nested deeper"),
    ],
)
def test_values_are_checked_on_arrival(api, code, value, detail):
    reply = api.set(api.open(api.draft(1, "box"), "create"), code, value)
    assert reply.status_code == 400
    assert detail in reply.json()["DETAIL"]


def test_a_missing_parameter_fails_validation_and_the_job(api):
    uid = api.draft(13, "bucket")
    operation = api.open(uid, "create")
    assert api.set(operation, "s3UserUid", "a-name").status_code == 400
    assert "s3UserUid" in api.get(f"/instanceOperations/{operation}/validate-cfs").json()["DETAIL"]
    assert "bucketName" in api.run(uid, "create")["errorLog"]


def test_values_come_back_in_another_shape(api, emulator, control):
    uids = seed_every_service(emulator)
    params = {name: api.read(uid)["state"]["params"] for name, uid in uids.items()}
    assert params["s3bucket"]["s3UserUid"] == uids["s3"].upper()
    assert next(iter(params["redis"]["clusterConfiguration"].items())) == ("disk", "10")
    assert params["pgadmin"]["password"] == "*******"
    assert {"port": "10050", "type": "tcp"} in params["vc_vm_v3"]["accessPortList"]
    assert params["s3"]["userName"]
    assert api.read(control.seed("vc_org", "fresh"))["state"]["params"]["vIPConfigure"] == [{}]
    edge = control.seed("vc_nsxt", "edge", {"qosProfile": "gold"})
    assert {"qosProfile", "ipSpaceName"}.isdisjoint(api.read(edge)["state"]["params"])


def test_every_vault_field_that_is_listed_can_be_read(api, emulator):
    uids = seed_every_service(emulator)
    assert len(uids) == len(emulator.account.catalog.services)
    fields = [(uid, name) for uid in uids.values() for name in api.read(uid)["state"]["vault"]["fields"]]
    assert len(fields) > 15
    assert all(api.get(f"/instances/{uid}/vault/{name}").json()["value"] for uid, name in fields)
    assert api.get(f"/instances/{uids['redis']}/vault/other").status_code == 404


def test_subresources_live_in_their_parent(api, control):
    uid = control.seed("postgres", "db")
    user = {"username": "app", "role": "ddl_user", "mtlsAccess": False}
    assert api.run(uid, "create_user", **user)["isSuccessful"]
    assert api.read(uid)["state"]["out"]["users"]["app"]["role"] == "ddl_user"
    assert api.get(f"/instances/{uid}/vault/users").json()["value"]["app"]["password"]
    assert "already exists" in api.run(uid, "create_user", **user)["errorLog"]
    assert api.run(uid, "delete_user", username="app")["isSuccessful"]
    assert (api.read(uid)["state"]["out"]["users"], control.instance(uid).vault) == ({}, {"users": {}})
    assert "not found" in api.run(uid, "delete_user", username="app")["errorLog"]


def test_records_add_up_under_a_name_and_go_together(api, control):
    uid = control.seed("zones_v2", "zone")
    for kind, value in (("A", "192.0.2.1"), ("TXT", "hello")):
        api.run(uid, "create_record", recordName="www", recordTTL=60, recordType=kind, recordInput=[{"record": value}])
    assert [record["recordInput"] for record in api.read(uid)["state"]["params"]["records"]] == ["192.0.2.1", "hello"]
    api.run(uid, "delete_record", recordName="www")
    assert api.read(uid)["state"]["params"]["records"] == [{}]


def test_deletes_that_take_other_things_along(api, emulator, control):
    uids = seed_every_service(emulator)
    api.run(uids["k8s_openbao"], "delete_kv", kvName=next(iter(control.instance("k8s_openbao").subresources["kv"])))
    assert control.instance("k8s_openbao").subresources["secrets"] == {}
    api.run(uids["vapp"], "suspend")
    control.advance(days=14)
    api.run(uids["vapp"], "delete")
    assert api.read(uids["vc_vm_v3"])["isDeleted"]


def test_operations_depend_on_the_status(api, control):
    uid = control.seed("redis", "cache", status="suspended")
    assert {each["operation"] for each in api.read(uid)["availableOperations"]} == {"resume", "delete"}
    assert api.post("/instanceOperations", json={"instanceUid": uid, "operation": "modify"}).status_code == 422
    assert api.post("/instanceOperations", json={"instanceUid": uid}).status_code == 500
    assert "having state" in api.delete(f"/instances/{uid}").text


def test_a_change_behind_the_platform_shows_after_reconcile(api, control):
    uid = control.seed("redis", "cache")
    control.change(uid, {"clusterConfiguration": {"cpu": 900}}, until_reconcile=True)
    assert control.instance(uid).params["clusterConfiguration"]["cpu"] == 500
    api.run(uid, "reconcile")
    assert control.instance(uid).params["clusterConfiguration"] == {
        "cpu": 900,
        "memory": 512,
        "replicas": 1,
        "disk": 10,
    }


def test_the_list_pages_filters_and_projects(api, control):
    control.seed_many("redis", 7, "cache")
    control.seed("dummy", "gone", status="deleted")
    control.configure(max_page_size=3)

    def names(**query):
        reply = api.get("/instances", params={"pageSize": 100, **query}).json()
        return reply["total"], [row["displayName"] for row in reply["results"]]

    assert names(page=3) == (8, ["cache-7", "gone"])
    assert names(page=3, isDeleted="false") == (7, ["cache-7"])
    assert names(page=4) == (8, [])
    assert names(serviceId=1) == (1, ["gone"])
    assert api.get("/instances?fields=serviceId&search=E-2").json()["results"] == [{"serviceId": 91}]
    assert api.get("/instances?page=0").status_code == 400


def test_listing_time_grows_in_step_with_the_account(api, control):
    def seconds_for_a_page():
        api.get("/instances?isDeleted=false&search=b")
        times = []
        for page in range(1, 30):
            start = time.process_time()
            api.get("/instances", params={"page": page, "pageSize": 5, "isDeleted": "false", "search": "b"})
            times.append(time.process_time() - start)
        return min(times)

    control.seed_many("s3bucket", 200, "b")
    small = seconds_for_a_page()
    control.seed_many("s3bucket", 9800, "bb")
    assert seconds_for_a_page() < 3 * small


def test_the_catalogue_is_served_with_its_captions_and_can_change(api, control):
    def form():
        operations = api.get("/services/111").json()["svc"]["operations"]
        create = next(each["svcOperationId"] for each in operations if each["operation"] == "create")
        entries = api.get(f"/instanceOperations/default/{create}").json()["svcOperation"]["cfsParams"]
        return {entry["label"]: entry["svcOperationCfsParamId"] for entry in entries}

    assert form()["UUID Зоны"] == 75
    control.renumber()
    control.drop_param("dnsrecord", "recordTTL")
    control.add_param("dnsrecord", "weight", type="integer > 0", default="1")
    assert form()["UUID Зоны"] == 10_075
    assert "weight" in form()
    assert "TTL записи (в секундах)" not in form()


def test_a_service_from_a_users_file_needs_no_code(tmp_path, connect):
    (tmp_path / "queue.yaml").write_text("""
service: {id: 900, name: queue}
operations:
- {id: 9001, name: create, kind: instance, action: create,
   params: [{id: 1, code: size, type: "integer > 0", default: "2"}]}
- {id: 9002, name: delete, kind: instance, action: delete}
- {id: 9003, name: create_lane, kind: subresource, subresource: lane, action: create, params: [{id: 2, code: lane}]}
- {id: 9004, name: delete_lane, kind: subresource, subresource: lane, action: delete, params: [{id: 3, code: lane}]}
""")
    api = connect(Emulator(catalog=load_catalog([tmp_path])))
    uid = api.draft(900, "jobs")
    api.run(uid, "create")
    api.run(uid, "create_lane", lane="fast")
    state = api.read(uid)["state"]
    assert (state["params"], list(state["out"]["lanes"])) == ({"size": "2"}, ["fast"])


@pytest.mark.slow
def test_no_value_of_any_parameter_crashes_a_job(api, emulator):
    uids = seed_every_service(emulator)
    specs = [(uids[s.name], o) for s in emulator.account.catalog.services.values() for o in s.platform_operations]
    scalars = st.sampled_from(["", "a", "*", 0, 1, 3, True, None, *list(uids.values())[:6]])

    def values(param):
        members = st.fixed_dictionaries({}, optional={field.code: values(field) for field in param.fields})
        usual = st.sampled_from([param.default or param.example or "1", *param.values])
        return st.one_of(usual, scalars, members, st.lists(members | scalars, max_size=2))

    @settings(max_examples=400, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
    @given(st.randoms(note_method_calls=False), st.data())
    def run(chance, data):
        uid, spec = chance.choice([each for each in specs if each[1].params and each[1].name != "delete"])
        if spec.name == "create":
            uid = emulator.control.seed(emulator.control.instance(uid).service, "new", status="draft")
        operation = api.open(uid, spec.name)
        for param in spec.params:
            value = data.draw(values(param))
            for text in (param.example or "", value if isinstance(value, str) else json.dumps(value)):
                body = {"instanceOperationUid": operation, "svcOperationCfsParamId": param.id, "paramValue": text}
                assert api.post("/instanceOperationCfsParams", json=body).status_code in (201, 400)
        api.post(f"/instanceOperations/{operation}/run")
        emulator.control.finish_jobs()  # the dummy service takes as long as it is told to
        assert api.poll(operation)["isSuccessful"] is not None

    emulator.control.set_switches(defaults="filled")
    run()


@pytest.mark.parametrize("body", [b"", b"[]", b"\xff", b'{"serviceId": [], "displayName": 1}', b"[" * 10_000])
def test_a_malformed_body_is_refused(api, emulator, body):
    headers = {**api.headers, "Content-Type": "application/json"}
    assert emulator.handle(Request("POST", "/api/v1/svc/instances", headers, body)).status == 400
