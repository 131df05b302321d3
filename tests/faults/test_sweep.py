"""Every fault at every request of every flow, and proof that the sweep can fail."""

import pytest

from nubes.api.errors import RequestError
from nubes.api.instances import Instances
from nubes.api.writes import Writes
from nubes.engine.apply import context
from nubes.engine.apply.instance_create import Creation
from nubes.engine.plan.payload import Sources
from tests.faults.flows import FLOWS
from tests.faults.trial import DOUBLED, LOST, STRANDED, UNASKED, Trial, new_standin, rehearse

pytestmark = pytest.mark.slow

# The readings of doubtful facts that make recovery hardest.
HARD_READINGS = {
    "drafts stay": (("second_draft", "conflict"), ("draft_operations", "busy"), ("draft_delete", "refused")),
    "replies mislead": (
        ("run_reply", "responseheader"),
        ("success_flag", "late"),
        ("status_text", "lagging"),
        ("delete_outcome", "failure"),
        ("deleted_instances", "erased"),
        ("is_created", "missing"),
        ("operation_form", "broken"),
    ),
}


def trials(name, switches=(), every=1, chosen=lambda _: True):
    rehearsal = rehearse(name, switches)
    for case in list(filter(chosen, rehearsal.cases))[::every]:
        yield Trial(new_standin(switches), FLOWS[name], case, rehearsal.changed).run()


def assert_no_violation(done):
    failed = [trial for trial in done if trial.violations]
    assert not failed, f"{len(failed)} cases fail. The first:\n{failed[0]}"


@pytest.mark.parametrize("name", FLOWS)
def test_sweep(name):
    assert_no_violation(trials(name))


@pytest.mark.parametrize("readings", HARD_READINGS)
def test_a_share_of_the_sweep_under_the_hardest_readings(readings):
    assert_no_violation(trial for name in FLOWS for trial in trials(name, HARD_READINGS[readings], every=31))


def violated(name, chosen):
    return {invariant for trial in trials(name, chosen=chosen) for invariant in trial.violations}


@pytest.fixture
def break_client(monkeypatch):
    """What a flow should do is recorded first, with the client whole."""
    for name in FLOWS:
        rehearse(name, ())
    return monkeypatch.setattr


@pytest.mark.parametrize("route", ["/instances", "/instanceOperations/*/run"])
def test_a_blind_retry_of_a_post_is_caught(break_client, route):
    async def blindly(self, error, find):
        await self._transport.back_off(error, 0)

    once = Writes._once
    break_client(Writes, "_look", blindly)
    break_client(Writes, "_once", lambda self, *arguments: once(self, *arguments[:4]))
    lost_reply = (route, "POST", "504", "after", "brief")
    assert DOUBLED in violated("create", lambda c: (c.route, c.method, c.fault, c.when, c.span) == lost_reply)


def test_a_partial_payload_is_caught(break_client):
    break_client(context, "Sources", lambda wanted, _live, _remembered: Sources(wanted))
    assert UNASKED in violated("modifier", lambda case: case.fault == "rate_limit" and case.route.endswith("/run"))


def test_an_error_read_as_gone_is_caught(break_client):
    read_existing = Instances.read_existing

    async def credulously(self, *arguments, **options):
        try:
            return await read_existing(self, *arguments, **options)
        except RequestError:
            return None

    break_client(Instances, "read_existing", credulously)
    assert LOST in violated("suspend", lambda case: case.fault == "403")


def test_a_create_that_is_not_taken_up_is_caught(break_client):
    async def forgetfully(*_):
        return None

    break_client(Creation, "finish", forgetfully)
    assert STRANDED in violated("create", lambda case: case.fault == "stall")
