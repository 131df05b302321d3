import pytest

from nubes.emulator.sample import seed_every_service


@pytest.fixture
def furnish():
    """Gives an account one of each thing that a probe needs, but for an operation that was never run."""

    def seed(emulator):
        seed_every_service(emulator)
        control = emulator.control
        control.seed("redis", "redis", status="deleted")
        control.seed("redis", "frozen", status="suspended")
        control.start_job("stand-edge")

    return seed
