"""Terraform plans unrelated resources in any order, and plans again at apply. The verdict must not depend on that."""

import dataclasses

import pytest

from tests.advisor.rules.world import ALLOCATION, VDC, VM, allocation, findings, summaries
from tests.support.standin import Ref

LIMIT = "format: 1\nrules: [{id: few, resources: [nubes_s3bucket], limit: {max: 1}}]"
SUM = (
    "format: 1\nrules: [{id: small, resources: [nubes_postgres], limit: {sum_of: cluster_configuration.disk, max: 50}}]"
)


def disks(world, **sizes):
    world.provider["ignore_findings"] = ["database-downgraded"]
    for name, size in sizes.items():
        world.postgres(name, cluster_configuration={"disk": size})


@pytest.mark.parametrize("order", [("a", "b"), ("b", "a")])
def test_what_one_resource_gives_up_is_not_free_for_another(world, order):
    world.team_rules(SUM)
    disks(world, a=40, b=10)
    world.applied()
    disks(world, a=10, b=40)
    first, second = (f"nubes_postgres.{name}" for name in order)
    world.add(second, depends_on=[first])

    assert [(one.rule, '"b"' in one.text.splitlines()[0]) for one in world.findings()] == [("small", True)]


def test_a_change_that_lowers_a_total_passes_while_that_is_over_its_limit(world):
    disks(world, a=40, b=40)
    world.applied()
    world.team_rules(SUM)
    disks(world, a=30)

    assert world.findings() == []


def test_a_machine_may_go_in_the_apply_that_takes_its_room_and_address_away(world):
    world.provider["preflight"] = "strict"
    world.network(addresses=2)
    world.machine(vm_cpu=12, ip_space_name="internet-ipv4-v1")
    world.applied()
    world.remove(VM)
    world.add(VDC, cpu_allocated=8)
    world.add(ALLOCATION, vip_configure=allocation(1))

    assert world.plan().ok


def test_a_tainted_resource_does_not_take_its_own_name_or_place(world):
    world.provider["preflight"] = "strict"
    world.team_rules(LIMIT)
    world.cloud.change("my-s3", {"maxBucketsPerUser": 1})
    address = world.bucket().address
    world.applied()
    world.state[address] = dataclasses.replace(world.state[address], tainted=True)

    run = world.applied()

    assert run.changes == {address: "replace"}
    assert findings(run.diagnostics) == []
    assert summaries(run.diagnostics)


def test_a_replaced_subresource_is_not_its_own_double(world):
    world.provider["preflight"] = "strict"
    world.add("nubes_postgres_user.app", postgres_id=world.postgres(), username="app", role="app_user")
    world.applied()
    world.add("nubes_postgres_user.app", role="ddl_user")

    run = world.plan()

    assert run.changes == {"nubes_postgres_user.app": "replace"}
    assert (findings(run.diagnostics), len(summaries(run.diagnostics))) == ([], 1)


def test_a_modifier_that_moves_to_another_parent_has_no_rival(world):
    world.provider["preflight"] = "strict"
    world.add("nubes_s3_quota.main", s3_uid="my-s3", max_buckets_per_user=5)
    world.applied()
    world.add("nubes_s3.new", resource_name="new", display_name="Example")
    world.add("nubes_s3_quota.main", s3_uid=Ref("nubes_s3.new"))
    world.bucket(s3_user_uid=Ref("nubes_s3.new"), depends_on=["nubes_s3_quota.main"])

    # An unknown parent deletes nothing, so the move takes a second apply.
    first = world.apply()
    assert [error.summary.partition(" ")[0] for error in first.errors] == ["nubes_s3_quota"]
    assert findings(first.diagnostics) == []
    assert findings(world.applied().diagnostics) == []


def test_an_unchanged_resource_gets_no_findings(world):
    world.postgres(backup_configuration=None)
    world.applied()
    world.bucket()
    assert world.findings() == []

    world.add("nubes_postgres.db", cluster_configuration={"cpu": 1000})
    assert world.findings() == []
    assert [one.rule for one in world.account_findings()] == ["database-without-backups"]
