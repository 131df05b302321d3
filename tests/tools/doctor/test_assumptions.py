"""Each probe confirms its assumption on the emulator, and notices a platform that breaks it."""

import fnmatch
import json

import httpx
import pytest

from nubes.api.client import Client
from nubes.api.connection import Connection
from nubes.catalog.catalog import load_catalog
from nubes.emulator.core import Emulator
from nubes.emulator.switches import other_settings
from nubes.emulator.transport import EmulatorTransport
from nubes.tools.doctor.assumptions import check_assumptions
from nubes.tools.doctor.assumptions.probe import Evidence
from nubes.tools.doctor.sample import take_sample

CATALOG = load_catalog([])
BASE = "/api/v1/svc"


class Tampered(httpx.AsyncBaseTransport):
    """The emulator, with `edit(content, query)` changing its replies at `path`."""

    def __init__(self, emulator, path, edit):
        self._inner, self._path, self._edit = EmulatorTransport(emulator), path, edit

    async def handle_async_request(self, request):
        response = await self._inner.handle_async_request(request)
        path = request.url.path.removeprefix(BASE)
        if not (fnmatch.fnmatch(path, self._path) and path.count("/") == self._path.count("/")):
            return response
        content = json.loads(await response.aread())
        return self._edit(content, request.url.params) or httpx.Response(response.status_code, json=content)


def connect(emulator, path="", edit=None):
    connection = Connection(f"http://localhost{BASE}", emulator.token, referer="http://localhost/", poll_interval=0.001)
    return Client(connection, network=Tampered(emulator, path, edit))


async def verdicts(emulator, path="", edit=None):
    async with connect(emulator, path, edit) as client:
        sample = await take_sample(client, 200, lambda *_: None)
        checks = await check_assumptions(Evidence(client, CATALOG, sample))
    return {check.id.removeprefix("assumption."): check.verdict for check in checks}


@pytest.fixture
def emulator(furnish):
    made = Emulator(catalog=CATALOG)
    furnish(made)
    return made


async def leave_an_operation_unrun(emulator):
    async with connect(emulator) as client:
        body = {"instanceUid": emulator.control.instance("stand-vdc").uid, "operation": "reconcile"}
        await client.transport.request("POST", "/instanceOperations", body=body)


async def test_all_hold_on_the_emulator(emulator):
    await leave_an_operation_unrun(emulator)
    assert set((await verdicts(emulator)).values()) == {"ok"}


async def test_an_empty_account_confirms_only_what_needs_no_instance():
    found = await verdicts(Emulator(catalog=CATALOG))
    assert {name: verdict for name, verdict in found.items() if verdict != "skipped"} == {
        "missing_instance": "ok",
        "realms": "ok",
    }


@pytest.mark.slow
async def test_no_reading_of_the_platform_that_the_provider_survives_fails(emulator):
    await leave_an_operation_unrun(emulator)
    defaults, alarms = emulator.control.switches(), {}
    for name, value in other_settings():
        if (name, value) != ("connection_filter", "strict"):  # the Connection header needs a real socket
            emulator.control.set_switches(**defaults | {name: value})
            found = await verdicts(emulator)
            alarms |= {(value, probe): verdict for probe, verdict in found.items() if verdict in ("warning", "failed")}
    assert alarms == {("busy", "unrun_operations"): "warning", ("broken", "realms"): "warning"}


def each_row(**fields):
    def edit(content, query):
        for row in content["results"]:
            row.update(fields)

    return "/instances", edit


def each_instance(**fields):
    return "/instances/*", lambda content, query: content.get("instance", {}).update(fields)


def each_operation(**fields):
    return "/instanceOperations/*", lambda content, query: content["instanceOperation"].update(fields)


def listing_with(key, **fields):
    return "/instances", lambda content, query: content.update(fields) if key in query else None


def not_found(content, query):
    return httpx.Response(404, json={})


def no_form(content, query):
    return not_found(content, query) if "cfsParams" in query["fields"] else None


def no_404(content, query):
    return None if "instance" in content else httpx.Response(200, json={"instance": {"instanceUid": "x"}})


@pytest.mark.parametrize(
    ("probe", "verdict", "tampering"),
    [
        ("paging", "warning", listing_with("page", total=None)),
        ("service_filter", "failed", listing_with("serviceId", results=[])),
        ("service_filter", "failed", each_row(displayName=None)),
        ("statuses", "failed", each_row(explainedStatus="дремлет")),
        ("deleted_instance", "failed", each_instance(isDeleted=False, explainedStatus="running")),
        ("instance_fields", "failed", each_instance(operationIsPending=None)),
        ("missing_instance", "failed", ("/instances/*", no_404)),
        ("suspended_offers", "failed", each_instance(availableOperations=[])),
        ("parameters", "warning", each_instance(state={"params": {}})),
        ("references", "warning", each_instance(state={"params": {"vdcUid": "stand-vdc"}})),
        ("collections", "skipped", each_instance(state={})),
        (
            "vault",
            "warning",
            ("/instances/*/vault/*", lambda content, query: httpx.Response(200, json={"a": 1, "b": 2})),
        ),
        ("job_ends", "warning", each_operation(isSuccessful=None)),
        ("job_ends", "failed", ("/instanceOperations/*", not_found)),
        ("forms", "failed", ("/instanceOperations/*", no_form)),
        ("sent_parameters", "warning", ("/instanceOperationCfsParams", not_found)),
        ("realms", "warning", ("/resourceRealms/available", lambda content, query: content.update(results=""))),
    ],
)
async def test_a_broken_assumption_is_noticed(emulator, probe, verdict, tampering):
    assert (await verdicts(emulator, *tampering))[probe] == verdict
