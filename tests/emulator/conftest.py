import json

import httpx
import pytest

from nubes.emulator.core import Emulator
from nubes.emulator.transport import EmulatorTransport

PROGRESS = (
    "instanceOperationUid,submitResult,dtSubmit,dtStart,dtFinish,duration,isPending,isInProgress,isSuccessful,errorLog,"
    "stages"
)


class Api(httpx.Client):
    """The least that a client of the platform must do. It shares no code with the provider's."""

    def __init__(self, token, base_url, **options):
        headers = {"Authorization": f"Bearer {token}", "User-Agent": "Mozilla/5.0", "Referer": "http://localhost/"}
        super().__init__(base_url=base_url, headers=headers, trust_env=False, **options)

    def read(self, uid):
        return self.get(f"/instances/{uid}").json()["instance"]

    def poll(self, operation, fields=PROGRESS):
        return self.get(f"/instanceOperations/{operation}?fields={fields}").json()["instanceOperation"]

    def draft(self, service_id, name):
        return self.made(self.post("/instances", json={"serviceId": service_id, "displayName": name, "descr": ""}))

    def open(self, uid, operation):
        return self.made(self.post("/instanceOperations", json={"instanceUid": uid, "operation": operation}))

    def send(self, request, **options):
        if request.method != "GET":
            request.headers["Connection"] = "close"
        return super().send(request, **options)

    def set(self, operation, code, value):
        spec = self.poll(operation, "svcOperationId")["svcOperationId"]
        form = self.get(f"/instanceOperations/default/{spec}").json()["svcOperation"]["cfsParams"]
        ids = {entry["svcOperationCfsParam"]: entry["svcOperationCfsParamId"] for entry in form}
        text = value if isinstance(value, str) else json.dumps(value)
        body = {"instanceOperationUid": operation, "svcOperationCfsParamId": ids[code], "paramValue": text}
        return self.post("/instanceOperationCfsParams", json=body)

    def run(self, uid, name, /, **params):
        """Gives the operation as its first poll shows it."""
        operation = self.open(uid, name)
        for code, value in params.items():
            reply = self.set(operation, code, value)
            assert reply.status_code == 201, reply.text
        self.post(f"/instanceOperations/{operation}/run")
        return self.poll(operation)

    @staticmethod
    def made(reply):
        assert reply.status_code == 201, reply.text
        return reply.headers["Location"].removeprefix("./").lower()


@pytest.fixture
def emulator():
    """Its clock stands still until a test moves it."""
    return Emulator(clock=lambda: 1_772_349_330.123, random_seed=1)


@pytest.fixture
def control(emulator):
    return emulator.control


@pytest.fixture
def connect():
    """Makes a client that calls an emulator in process."""
    return lambda emulator: Api(emulator.token, "http://localhost/api/v1/svc", transport=EmulatorTransport(emulator))


@pytest.fixture
def api(emulator, connect):
    return connect(emulator)


@pytest.fixture
def http(cloud):
    with Api(cloud.token, cloud.url) as client:
        yield client
