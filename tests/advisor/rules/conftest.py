import pytest

from tests.advisor.rules.world import World


@pytest.fixture
def world(monkeypatch, tmp_path):
    for name in ("PREFLIGHT", "IGNORE_FINDINGS", "RULES_PATH", "CLOUD_SUMMARY", "S3_ENDPOINT", "API_TOKEN_FILE"):
        monkeypatch.delenv(f"NUBES_{name}", raising=False)
    return World(tmp_path)
