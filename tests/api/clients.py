"""Clients for these tests: one on scripted replies, and any number on one emulator in virtual time."""

import httpx

from nubes.api.client import Client
from nubes.api.settings import Arguments, Connection

UID = "0a1b2c3d-0000-4000-8000-000000000001"


def connection(token="token-of-the-test", poll_interval="1ms"):
    given = {"api_endpoint": "http://127.0.0.1/api/v1/svc", "api_token": token, "poll_interval": poll_interval}
    return Connection.from_arguments(Arguments(given, environ={}))


def answered_by(answer):
    return Client(connection(), network=httpx.MockTransport(answer))
