"""The emulator takes what the Go provider is known to send, and can refuse what it never sends."""

import pytest

from nubes.emulator.sample import seed_every_service, seed_stand
from nubes.emulator.scenario import apply_scenario, find_scenario

DUMMY = {"durationMs": 0, "failAtStart": False, "failInProgress": False, "resourceRealm": "dummy", "arr": ["test"]}
BLANK = {"bodymessage": "", "nestedRefExample": ""}


@pytest.fixture(params=["mild", "harsh"])
def either_reading(request, control):
    if request.param == "harsh":
        apply_scenario(control, find_scenario("harsh"))


def with_blanks(params, values):
    """The values of a create as the Go provider sends them: each unset text is "", inside objects too."""
    filled = {}
    for param in params:
        value = values.get(param.code)
        if value is not None:
            filled[param.code] = with_blanks(param.fields, value) if param.is_object else value
        elif param.type in ("string", "uuid", "yaml"):
            filled[param.code] = ""
    return filled


@pytest.mark.parametrize(
    "service", ["dummy", "vc_nsxt", "vcexternalip", "vc_vm_v3", "harbor", "postgres", "nodejs", "zones_v2"]
)
@pytest.mark.usefixtures("either_reading")
def test_a_create_takes_unset_text_as_an_empty_string(api, emulator, control, service):
    uid = seed_every_service(emulator)[service]
    if service == "harbor":
        control.change(uid, {"pvType": "local", "s3Uid": None})
    model = control.instance(uid)
    control.delete(uid)
    create = emulator.account.catalog.services[model.service_id].operation("create")
    values = with_blanks(create.params, model.params)
    assert "" in values.values() or any("" in each.values() for each in values.values() if isinstance(each, dict))

    job = api.run(api.draft(model.service_id, "again"), "create", **values)

    assert (job["isSuccessful"], job["errorLog"]) == (True, None)


@pytest.mark.parametrize(
    ("sent", "key"),
    [
        ({"nestedRefExample": ""}, "BODYMESSAGE"),
        (BLANK | {"mapExample": {"subparam1": "", "secret": ""}}, "SUBPARAM2"),
    ],
)
def test_a_text_that_is_demanded_passes_validation_and_fails_the_job(api, control, sent, key):
    control.set_switches(unset_text="demanded")
    uid = api.draft(1, "box")
    job = api.run(uid, "create", **DUMMY, **sent)
    assert api.get(f"/instanceOperations/{job['instanceOperationUid']}/validate-cfs").status_code == 200
    assert (job["isSuccessful"], job["errorLog"]) == (False, f"key [{key}] doesn&#39;t exist")

    assert api.run(uid, "create", **DUMMY, **BLANK, mapExample={})["isSuccessful"]
    assert api.run(uid, "modify", durationMs=0, failAtStart=False, failInProgress=False)["isSuccessful"]


@pytest.mark.usefixtures("either_reading")
def test_kafkas_rights_are_taken_in_the_comma_form(api, control):
    uid = control.seed("kafka", "bus")
    for name, rights in (("one", "Read"), ("two", "Create,Read")):
        api.run(uid, "create_user", username=name, nameTopic="*", operations=rights, group="*", accessHosts="*")
    users = control.instance(uid).subresources["user"]
    assert {name: user["operations"] for name, user in users.items()} == {"one": ["Read"], "two": ["Create", "Read"]}


@pytest.mark.parametrize("name", ["create", "modify", "redeploy"])
def test_an_empty_access_list_can_be_refused(api, control, name):
    seed_stand(control)
    operation = api.open(control.seed("vc_vm_v3", "web", status="draft" if name == "create" else "running"), name)
    assert api.set(operation, "accessIpList", []).status_code == 201
    control.set_switches(empty_access_list="refused")
    assert [api.set(operation, "accessIpList", each).status_code for each in ([], ["0.0.0.0/0"])] == [400, 201]


@pytest.mark.parametrize(
    ("envelope", "reply"),
    [("record_key", {"record": {"adminPass": "x"}}), ("nested", {"data": {"record": {"data": {"value": "x"}}}})],
)
def test_a_secret_can_lie_deep_in_its_envelope(api, control, envelope, reply):
    control.set_switches(vault_envelope=envelope)
    uid = control.seed("redis", "cache", vault={"adminPass": "x"})
    assert api.get(f"/instances/{uid}/vault/adminPass").json() == reply


def test_a_listed_secret_can_be_unreadable(api, control):
    uid = control.seed("redis", "cache")
    control.add_fault("status", status=500, path="/instances/*/vault/**", times=None)
    (name,) = api.read(uid)["state"]["vault"]["fields"]
    assert [api.get(f"/instances/{uid}/vault/{name}").status_code for _ in range(2)] == [500, 500]
