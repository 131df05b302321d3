"""What is believed of a listing, and how a secret comes out of its envelope."""

import itertools
import json

import httpx
import pytest

from nubes.api.errors import RequestError
from tests.api.clients import UID, answered_by

ACCOUNTS = {"alice": {"password": "one"}}


def shrinking(scans):
    """A listing of two pages. For this many scans it loses a row between them, so that our instance slips through."""
    started = itertools.count()
    shrinks = False

    def answer(request):
        nonlocal shrinks
        if "page" not in request.url.params:
            return httpx.Response(404)
        if request.url.params["page"] == "1":
            shrinks = next(started) < scans
            return httpx.Response(200, json={"total": 2, "results": [{"instanceUid": "another"}]})
        rows = [] if shrinks else [{"instanceUid": UID}]
        return httpx.Response(200, json={"total": 1 + len(rows), "results": rows})

    return answered_by(answer).instances


async def test_a_listing_that_shrank_is_read_again():
    assert await shrinking(scans=2).is_listed(UID, None)


async def test_a_listing_that_keeps_shrinking_does_not_prove_that_an_instance_is_gone():
    with pytest.raises(RequestError, match="keeps changing"):
        await shrinking(scans=100).read_existing(UID, None)


async def opened(name, content):
    return await answered_by(lambda _: httpx.Response(200, json=content)).instances.secret(UID, name, "users")


@pytest.mark.parametrize(
    "content",
    [
        "x",
        {"value": "x", "version": 2},
        {"adminPass": "x"},
        {"record": {"adminPass": "x"}},
        {"data": "x", "version": 2},
        {"data": {"data": {"password": "x"}, "metadata": {"version": 2}}, "lease": 0},
        {"record": {"data": {"record": {"token": "x"}}}},
        {"data": None, "record": {"secret": "x"}},
        {"result": {"value": "x"}},
    ],
    ids=json.dumps,
)
async def test_an_envelope_opens_at_any_depth(content):
    assert await opened("adminPass", content) == "x"


@pytest.mark.parametrize(
    "accounts",
    [
        ACCOUNTS,
        {},
        {"alice": {"accessKey": "one", "secretKey": "two"}},
        *({name: {"password": "one"}} for name in ("data", "record", "value", "password", "users")),
        {"data": {"password": "two"}} | ACCOUNTS,
    ],
    ids=json.dumps,
)
@pytest.mark.parametrize("keys", ["", "value", "users", "record users", "data data", "data record value"])
async def test_a_user_name_is_never_taken_for_an_envelope(keys, accounts):
    content = accounts
    for key in reversed(keys.split()):
        content = {key: content}
    assert json.loads(await opened("users", content)) == accounts


async def test_a_secret_that_is_an_object_stays_whole():
    pair = {"certificate": "one", "key": "two"}
    assert json.loads(await opened("tls", {"data": pair})) == pair
    assert json.loads(await opened("tls", {"value": {"password": "one"}})) == {"password": "one"}
