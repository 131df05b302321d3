"""Each value of a switch gives replies that no other value gives."""

import pytest

from nubes.emulator.core import Emulator
from nubes.emulator.errors import ControlError
from nubes.emulator.sample import seed_stand
from nubes.emulator.switches import SWITCHES
from nubes.emulator.wire import Request

pytestmark = pytest.mark.slow

DUMMY = {"durationMs": 0, "failAtStart": False, "failInProgress": False, "resourceRealm": "dummy", "arr": ["test"]}
LEGACY = "http://localhost/api/v1/index.cfm"


def tour(api, emulator):
    """Touches all that a switch decides."""
    control = emulator.control
    stand = seed_stand(control)
    db = control.seed("postgres", "db", subresources={"user": [{}], "backup": [{}]})
    zone = control.seed("zones_v2", "zone", subresources={"record": [{}]})
    kafka, old = control.seed("kafka", "kafka"), control.seed("redis", "old", status="suspended", days_ago=15)
    for path in (
        f"{LEGACY}/instances", "/instances?size=1", "/instances?search=db", "/instances?search=vd", "/services/90",
        f"/instances/{db}", f"/instances/{db}/vault/users", f"/instances/{zone}", f"/instances/{old}",
        "/resourceRealms/available?svcId=90",
    ):  # fmt: skip
        api.get(path)
    for headers in ({"Referer": ""}, {"User-Agent": "curl"}, {"Connection": "close"}):
        api.get("/services/90", headers=headers)

    def create(service_id, name):
        return api.post("/instances", json={"serviceId": service_id, "displayName": name})

    draft = api.made(create(91, "draft"))
    create(91, "draft"), create(90, "draft")
    api.delete(f"/instances/{draft}"), api.get(f"/instances/{draft}"), create(91, "draft")

    operation = api.open(kafka, "create_user")
    api.post("/instanceOperations", json={"instanceUid": kafka, "operation": "create_user"}), api.read(kafka)
    api.get(f"/instanceOperations/{operation}?fields=cfsParams")
    for code, value in (("username", "one"), ("username", "two"), ("nameTopic", "*")):
        api.set(operation, code, value)
    api.set(operation, "operations", "Read"), api.set(operation, "operations", ["Read"])
    api.get(f"/instanceOperations/{operation}/validate-cfs")
    api.get(f"/instanceOperationCfsParams?instanceOperationUid={operation}")
    api.set(api.open(stand["org"], "modify"), "vIPConfigure", [{"name": "other", "count": "0"}])

    api.set(api.open(control.seed("vc_vm_v3", "machine"), "modify"), "accessIpList", [])
    api.run(api.draft(1, "box"), "create", **DUMMY)

    control.next_job("hold")
    operation = api.run(db, "suspend")["instanceOperationUid"]
    api.read(db), control.finish_jobs(), api.read(db), api.poll(operation)
    api.post(f"/instanceOperations/{operation}/run")
    control.next_job("fail")
    api.run(stand["edge"], "modify"), api.read(stand["edge"])
    api.run(zone, "delete"), api.get(f"/instances/{zone}"), create(109, "zone")


@pytest.mark.parametrize("switch", SWITCHES.values(), ids=lambda switch: switch.name)
def test_each_value_makes_a_difference(connect, emulator, switch):
    transcripts = set()
    for value in switch.values:
        cloud = Emulator(
            catalog=emulator.account.catalog, clock=lambda: 2e9, random_seed=1, switches={switch.name: value}
        )
        api, replies = connect(cloud), []
        api.event_hooks["response"].append(
            lambda r, to=replies: to.append((r.status_code, r.headers.get("Location"), r.read()))
        )
        tour(api, cloud)
        transcripts.add(tuple(replies))
    assert len(transcripts) == len(switch.values)


def test_the_tour_is_the_same_under_the_same_settings(connect):
    clouds = [Emulator(clock=lambda: 2e9, random_seed=1) for _ in range(2)]
    for cloud in clouds:
        tour(connect(cloud), cloud)
    assert clouds[0].control.requests() == clouds[1].control.requests()
    assert clouds[0].control.instances() == clouds[1].control.instances()


def test_a_run_that_answers_500_has_started_the_job(api, control):
    control.set_switches(run_reply="responseheader")
    uid = control.seed("redis", "cache")
    reply = api.post(f"/instanceOperations/{api.open(uid, 'suspend')}/run")
    assert (reply.status_code, reply.json()["ERROR"]) == (500, "key [RESPONSEHEADER] doesn&#39;t exist")
    assert control.instance(uid).status == "suspended"


def test_a_broken_form_fails_every_read_that_includes_it(api, control):
    operation = api.open(control.seed("redis", "cache"), "modify")
    control.set_switches(operation_form="broken")
    queries = ("", "?fields=", "?fields=dtFinish,cfsParams", "?fields=dtFinish,svcOperationId")
    assert [api.get(f"/instanceOperations/{operation}{query}").status_code for query in queries] == [500, 500, 500, 200]


@pytest.mark.parametrize(
    ("switches", "statuses"),
    [
        ({}, [200, 200, 200, 401]),
        ({"header_filter": "user_agent"}, [200, 403, 200, 401]),
        ({"header_filter": "both"}, [200, 403, 403, 401]),
    ],
)
def test_the_gateway_wants_the_token_and_only_on_request_more(api, emulator, switches, statuses):
    def status(without):
        headers = {name: value for name, value in api.headers.items() if name != without}
        return emulator.handle(Request("GET", "/api/v1/svc/instances", headers)).status

    emulator.control.set_switches(**switches)
    assert [status(name) for name in ("accept", "user-agent", "referer", "authorization")] == statuses


def test_a_wrong_switch_is_named_with_the_remedy(control):
    with pytest.raises(ControlError, match="Did you mean deleted_names"):
        control.set_switches(deleted_name="held")
    with pytest.raises(ControlError, match="Use freed, held"):
        control.set_switches(deleted_names="kept")
