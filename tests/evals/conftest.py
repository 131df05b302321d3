import pytest

from evals.lab import Lab


@pytest.fixture
def lab(default_binary, mirror):
    return Lab(default_binary, mirror)
