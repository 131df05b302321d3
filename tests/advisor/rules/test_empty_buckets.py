"""The sixth bucket beside five empty ones, against a real S3 server."""

import contextlib
import json
import socket

import pytest
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from botocore.session import Session

from nubes.tools.install.terraform import find_program
from tests.advisor.rules.world import findings, unchecked
from tests.support import Running, private_environment, wait_until

pytestmark = pytest.mark.services

ACCESS_KEY, SECRET_KEY = "test-access-key", "test-secret-key-for-s3"


def free_ports(count):
    with contextlib.ExitStack() as stack:
        listeners = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [listener.getsockname()[1] for listener in listeners]


@pytest.fixture
def s3(tmp_path_factory):
    """A client of a SeaweedFS that listens on loopback only."""
    folder = tmp_path_factory.mktemp("seaweedfs")
    credentials = [{"accessKey": ACCESS_KEY, "secretKey": SECRET_KEY}]
    identity = {"name": "owner", "credentials": credentials, "actions": ["Admin", "Read", "Write", "List"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    options = [f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]
    ports = dict(zip(options, free_ports(len(options)), strict=True))
    command = [find_program("weed", "seaweedfs >=4.18,<5"), "server", "-s3", "-ip=127.0.0.1", "-dir=."]
    command += ["-s3.config=s3.json", "-s3.port.iceberg=0", "-master.telemetry=false", "-master.peers=none"]
    command += ["-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock", "-master.volumeSizeLimitMB=8"]
    command += ["-volume.max=100", "-volume.minFreeSpace=1MiB", *(f"-{name}={port}" for name, port in ports.items())]
    client = Session().create_client(
        "s3",
        region_name="us-east-1",
        endpoint_url=f"http://127.0.0.1:{ports['s3.port']}",
        aws_access_key_id=ACCESS_KEY,
        aws_secret_access_key=SECRET_KEY,
        config=Config(s3={"addressing_style": "path"}, defaults_mode="legacy", proxies={}, retries={"max_attempts": 0}),
    )

    def is_ready():
        assert server.process.poll() is None, server.wait(ok=None)
        with contextlib.suppress(BotoCoreError, ClientError):
            return client.list_buckets()

    with contextlib.closing(Running(command, folder, private_environment(folder / "home"))) as server:
        wait_until(is_ready, "SeaweedFS")
        yield client


def test_a_sixth_bucket_beside_five_empty_ones(cloud, terraform, s3):
    cloud.control.seed("s3", "my-s3")
    for name in [f"old-{number}" for number in range(1, 6)]:
        cloud.control.seed("s3bucket", name, {"bucketName": name})
        s3.create_bucket(Bucket=name)
    s3.create_bucket(Bucket="technicals3backup-of-a-database")
    terraform.write(f"""
        provider "nubes" {{
          s3_endpoint   = "{s3.meta.endpoint_url}"
          s3_access_key = "{ACCESS_KEY}"
          cloud_summary = false
        }}
        resource "nubes_s3bucket" "more" {{
          count         = 2
          resource_name = "more-${{count.index}}"
          bucket_name   = "more-${{count.index}}"
          s3_user_uid   = "my-s3"
        }}
    """)
    keys = {"NUBES_S3_SECRET_KEY": SECRET_KEY}

    (found,) = findings(terraform.plan(env=keys).diagnostics)
    assert (found.rule, found.severity) == ("bucket-beside-empty-ones", "warning")
    assert 'no object in "old-1", "old-2", "old-3", "old-4", "old-5".' in found

    refused = terraform.plan(env={"NUBES_S3_SECRET_KEY": "a-wrong-secret-key"})
    assert ["SignatureDoesNotMatch" in each for each in unchecked(refused.diagnostics)] == [True]
    assert "a-wrong-secret-key" not in refused

    s3.put_object(Bucket="old-3", Key="deep/in/a/folder.txt", Body=b"data")
    assert terraform.plan(env=keys).diagnostics == []
