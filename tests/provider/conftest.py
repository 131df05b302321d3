import pytest

from nubes.emulator.sample import seed_sample
from tests.support.configuration import Config


@pytest.fixture
def config(terraform, cloud):
    """An empty configuration, over an account with the organisation `my-org` and the S3 user `my-s3`."""
    seed_sample(cloud.control)
    return Config(terraform)
