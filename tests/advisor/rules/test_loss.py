"""The rules that run only in `nubes advise`, on the stand-in's plans. tests/cli/advise/test_loss.py has real ones."""

import asyncio

import pytest

from nubes.advisor.cloud import Cloud
from nubes.advisor.engine import Engine
from nubes.advisor.resources import Resource, written_in
from nubes.advisor.rules import RULES
from nubes.advisor.snapshot import Snapshot
from nubes.api.client import Client
from nubes.api.connection import Connection
from nubes.common.settings import Settings
from nubes.emulator.transport import EmulatorTransport
from tests.advisor.rules.cases_loss import CASES
from tests.advisor.rules.world import findings

each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.rule}:{case.build.__name__}")


def resources_of(world, plan):
    for address in sorted(plan.planned):
        resource_type, saved = world.catalog.resource_types[address.partition(".")[0]], plan.priors.get(address)
        planned = plan.planned[address].state
        yield Resource.planned(
            resource_type,
            saved and saved.attributes,
            planned,
            written=written_in(resource_type, plan.config.get(address, {})),
            address=address,
            replacing=plan.actions.get(address) == "replace",
        )


def advised(world, plan, rule_id, *, offline=False):
    async def review():
        arguments, network = Settings(world.provider, {}), EmulatorTransport(world.emulator, asyncio.sleep)
        async with Client(Connection.from_settings(arguments), clock=world.clock, network=network) as client:
            cloud = Cloud() if offline else Cloud(lambda: client, arguments)
            snapshot = Snapshot(world.catalog, cloud, list(resources_of(world, plan)), complete=True)
            return await Engine(snapshot, [rule for rule in RULES if rule.id == rule_id]).review_plan()

    return world.clock.run(review())


@each_case
def test_what_advise_finds(world, case):
    run = world.plan(**case.build(world) or {})
    assert run.ok, str(run)

    found = advised(world, run.plan, case.rule)

    texts = {one.resource.address: str(one.as_diagnostic()) for one in found}
    assert texts.keys() == case.found.keys(), texts
    assert [words for address, words in case.found.items() if words not in texts[address]] == [], texts
    is_loss = case.rule.startswith("data-")
    assert all((one.severity, one.is_loss) == ("error" if is_loss else "warning", is_loss) for one in found)
    assert case.rule not in {one.rule for one in findings(run.diagnostics)}
    if is_loss and found:
        assert "lost" in run, "the provider's own warning"
        offline = advised(world, run.plan, case.rule, offline=True)
        assert [(one.resource.address, one.severity) for one in offline] == [(address, "error") for address in texts]


def test_each_rule_has_both_kinds_of_case():
    assert {case.rule for case in CASES if case.found} == {case.rule for case in CASES if not case.found}
