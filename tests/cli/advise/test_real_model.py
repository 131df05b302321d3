"""`--ai` against a real llama.cpp server. Set NUBES_TEST_MODEL to a .gguf file, and add -s to read the advice."""

import os
import socket

import httpx
import pytest

from nubes.tools.install.terraform import find_program
from tests.cli.advise.support import findings
from tests.support import Running, wait_until

pytestmark = [
    pytest.mark.services,
    pytest.mark.skipif(not os.environ.get("NUBES_TEST_MODEL"), reason="NUBES_TEST_MODEL names no .gguf file"),
]

# The rules find the open database. They say nothing of its single replica and one-day backups.
SHOP = """
resource "nubes_postgres" "orders" {
  resource_name         = "prod-orders"
  cluster_configuration = { replicas = 1, memory = 512 }
  access_configuration  = { master_ip_space = "internet", slave_ip_space = "no-needed" }
  backup_configuration  = { s3_uid = "my-s3", retain = 1 }
}
"""


@pytest.fixture
def server(tmp_path):
    with socket.socket() as spare:
        spare.bind(("127.0.0.1", 0))
        port = spare.getsockname()[1]
    program = find_program("llama-server", "llama.cpp * cpu*")
    options = ["--host", "127.0.0.1", "--port", port, "--threads", 1, "--ctx-size", 4096, "--parallel", 1]
    running = Running([program, "--model", os.environ["NUBES_TEST_MODEL"], *options], tmp_path, os.environ)

    def is_ready():
        assert running.process.poll() is None, running.wait()
        try:
            return httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success
        except httpx.TransportError:
            return False

    try:
        wait_until(is_ready, "the model to load")
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        running.close()


def test_a_real_model_answers_within_the_guards(nubes, bring, record, server):
    folder = bring(record({"main.tf": SHOP}))
    env = {"NUBES_AI_BASE_URL": server, "NUBES_AI_MODEL": "local", "NUBES_AI_TIMEOUT": "280s"}
    result = nubes("advise", "plan.json", "--ai", "--fix", "--yes", "--fail-on", "error", "--format", "json", env=env)
    ai = result.json()["ai"]
    print(ai)
    assert ai["error"] is None
    assert ai["advice"] or ai["dropped"]
    assert {one["resource"] for one in ai["advice"]} <= {
        "nubes_postgres.orders",
        'nubes_s3 "my-s3"',
        'nubes_vc_org "my-org"',
    }
    assert findings(result, "database-open-to-world")
    assert (folder / "main.tf").read_text() == SHOP
