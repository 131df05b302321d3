import pytest

from nubes.common.settings import DEFAULT_ENDPOINT
from nubes.tools.install.stands import wrong_stand_warning

TEST_ENDPOINT = "https://lk-api-gateway-test.ngcloud.ru/api/v1/svc"


@pytest.mark.parametrize(
    ("version", "endpoint", "words"),
    [
        ("2.0.1", None, "the DEV stand"),
        ("3.1.0-rc1", None, f"set NUBES_API_ENDPOINT to {TEST_ENDPOINT}"),
        ("3.1.0", DEFAULT_ENDPOINT.upper() + "/", "the TEST stand"),
        ("3.1.0", "https://deck-api.ngcloud.ru/api/v1/index.cfm", "the TEST stand"),
    ],
)
def test_another_stands_version_on_production_is_warned_of(version, endpoint, words):
    assert words in str(wrong_stand_warning(version, endpoint))


@pytest.mark.parametrize(
    ("version", "endpoint"),
    [("1.0.7", None), ("0.2.3", None), ("20.0.0", None), ("3.1.0", TEST_ENDPOINT), ("2.0.1", "https://[broken")],
)
def test_any_other_pair_is_not(version, endpoint):
    assert wrong_stand_warning(version, endpoint) is None
