"""Random stands, and random changes to them. The emulator shares no code with the rules, and is the judge."""

import random

import pytest

from nubes.emulator.sample import IP_SPACE
from tests.advisor.rules.world import ALLOCATION, CLUSTER, EDGE, SNAT, VDC, allocation, findings, workers

pytestmark = pytest.mark.slow


def change(world, dice):
    machine = f"vm{dice.randrange(3)}"
    space = dice.choice(["no-needed", "no-needed", IP_SPACE, IP_SPACE, "other-space"])
    changes = [
        lambda: world.add(VDC, cpu_allocated=dice.choice([8, 12, 16, 40]), mem_allocated=dice.choice([24, 32, 80])),
        lambda: world.add(EDGE, need_enable_avi=dice.random() < 0.6, virtual_services_count=dice.choice([2, 3, 4])),
        lambda: world.add(ALLOCATION, vip_configure=allocation(dice.randint(1, 5))),
        lambda: world.add(SNAT, ip_space_name=space),
        lambda: world.machine(machine, vm_cpu=dice.choice([1, 4, 8]), vm_ram=dice.choice([2, 8]), ip_space_name=space),
        lambda: world.cluster() and world.add(CLUSTER, worker_configuration=workers(dice.randint(1, 3))),
    ]
    dice.choice(changes)()


@pytest.mark.parametrize("seed", range(40))
def test_an_apply_fails_only_after_a_finding_and_always_after_an_error(world, seed):
    dice = random.Random(seed)
    world.network()
    for _ in range(5):
        for _ in range(dice.randint(1, 3)):
            change(world, dice)

        found = world.findings()
        run = world.apply()

        assert {one.rule for one in findings(run.diagnostics)} == {one.rule for one in found}
        if not run.ok:
            assert [one for one in found if "it stops working" not in one], str(run)
            return
        # What a machine gives up may come in time for another resource, or not. Such a race is an error too.
        is_race = len(run.changes) > 1 and any("_vm_" in key and run.changes[key] == "update" for key in run.changes)
        assert is_race or [one.text for one in found if one.severity == "error"] == []
