"""What an error says to the code that decides, and to the person who reads it."""

import asyncio

import httpx
import pytest

from nubes.api.backoff import Deadline
from nubes.api.errors import Cause, JobFailedError, StatusError
from nubes.api.models import Instance
from nubes.api.waiting import Job
from tests.api.clients import UID, answered_by

CAUSES = [
    ("Instance name &#39;orders&#39; is not unique", Cause.NAME_TAKEN),
    ("Concurrent operations are not allowed", Cause.CONCURRENT_OPERATION),
    ("Пользователь УЖЕ&nbsp;СУЩЕСТВУЕТ", Cause.ALREADY_EXISTS),
    ("role already exists", Cause.ALREADY_EXISTS),
    ("User concurrent already exists", Cause.ALREADY_EXISTS),
    ("База не найдена", Cause.NOT_FOUND),
    ("Topic Not Found", Cause.NOT_FOUND),
    ("database does not exist", Cause.NOT_FOUND),
    ("Запись отсутствует", Cause.NOT_FOUND),
    ("x" * 3000 + " already exists", Cause.ALREADY_EXISTS),
    ("key [EXECUTABLE] doesn't exist", Cause.OTHER),
    ("orchestrator communication error:404 not found", Cause.OTHER),
    ("", Cause.OTHER),
]
# Each of these garbles one of the phrases when it is masked.
SECRETS = ["current", "unique", "exists", "СУЩЕСТВУЕТ", "найдена", "Found", "does not", "отсутствует"]


@pytest.mark.parametrize(("text", "cause"), CAUSES, ids=[text[-30:] for text, _ in CAUSES])
async def test_a_refusal_is_typed_before_it_is_masked(text, cause):
    client = answered_by(lambda _: httpx.Response(422, json={"DETAIL": text}))
    client.redactor.add(SECRETS)
    with pytest.raises(StatusError) as caught:
        await client.instances.listing()
    assert caught.value.cause is cause


@pytest.mark.parametrize(("text", "cause"), CAUSES, ids=[text[-30:] for text, _ in CAUSES])
async def test_a_failed_job_is_typed_before_its_log_is_masked(text, cause):
    reply = {
        "instanceOperation": {"dtFinish": "2026-03-01", "isSuccessful": False, "errorLog": text},
        "instance": {"instanceUid": UID},
    }
    client = answered_by(lambda _: httpx.Response(200, json=reply))
    client.redactor.add(SECRETS)
    with pytest.raises(JobFailedError) as caught:
        await client.waiter.finish(Job("create_user", UID, UID), Deadline(client.clock, 1))
    assert caught.value.cause is cause


@pytest.mark.parametrize(
    ("body", "reference"),
    [
        ({"error": {"code": "DENIED", "message": "No"}, "requestId": "req-17"}, "requestId: req-17"),
        ({"ERROR": "No", "TAGCONTEXT": "/app/run.cfc [Line 12]"}, "TAGCONTEXT: /app/run.cfc [Line 12]"),
        ({"ERROR": "No" * 3000, "tagcontext": "run.cfc"}, "TAGCONTEXT: run.cfc"),
    ],
)
async def test_an_error_keeps_what_support_asks_for(body, reference):
    with pytest.raises(StatusError) as caught:
        await answered_by(lambda _: httpx.Response(500, json=body)).instances.listing()
    assert reference in str(caught.value)
    assert reference in caught.value.text


async def test_callers_that_share_a_failed_read_each_get_an_error_of_their_own():
    requests = []

    async def refuse(request):
        requests.append(request)
        await asyncio.sleep(0)
        return httpx.Response(422, json={"DETAIL": "Concurrent operations"})

    async def read(name):
        with pytest.raises(StatusError) as caught:
            await client.instances.read(UID)
        caught.value.message = caught.value.message.extended(f"asked by {name}")
        return caught.value

    client = answered_by(refuse)
    errors = await asyncio.gather(*map(read, "abc"))
    assert len(requests) == 1
    assert [error.detail.split("\n\n")[1:] for error in errors] == [["asked by a"], ["asked by b"], ["asked by c"]]
    assert {(error.status, error.cause) for error in errors} == {(422, Cause.CONCURRENT_OPERATION)}


async def test_one_unreadable_secret_does_not_hide_the_others():
    def vault(request):
        return httpx.Response(200, json="admin") if request.url.path.endswith("adminUser") else httpx.Response(500)

    instance = Instance(instance_uid=UID, state={"vault": {"fields": ["adminPass", "adminUser"]}})
    values, failures = await answered_by(vault).instances.readable_secrets(instance)
    assert values == {"adminUser": "admin"}
    assert {field: error.status for field, error in failures.items()} == {"adminPass": 500}
