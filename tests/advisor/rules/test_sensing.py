"""What a plan asks of the cloud, and what it says when the cloud does not answer."""

import cProfile
import pstats

import pytest

from nubes.advisor.rules import names
from nubes.emulator.sample import IP_SPACE
from tests.advisor.rules.world import ALLOCATION, VDC, World, allocation, findings, summaries, unchecked


def buckets(world, count, **arguments):
    for number in range(count):
        world.bucket(f"new-{number}", **arguments)


def test_twenty_buckets_among_a_thousand_instances_cost_one_listing_and_one_read(world):
    world.cloud.seed_many("dummy", 500, "dummy")
    world.cloud.seed_many("s3bucket", 498, "old")
    buckets(world, 20)

    world.plan()

    assert (world.listings(), world.reads()) == (1, ["my-s3"])
    assert len(world.cloud.requests()) == 11


@pytest.mark.parametrize(("quota", "is_read"), [(25, False), (24, True)])
def test_buckets_are_read_only_when_the_listing_cannot_rule_the_quota_out(world, quota, is_read):
    world.cloud.change("my-s3", {"maxBucketsPerUser": quota})
    world.cloud.seed_many("s3bucket", 5, "old", {"s3UserUid": world.cloud.seed("s3", "other")})
    buckets(world, 20)

    assert world.findings() == []
    assert world.reads() == ["my-s3"] + [f"old-{number}" for number in range(1, 6) if is_read]


def test_a_refresh_and_the_rules_share_their_reads(world):
    world.stand()
    world.add(ALLOCATION, vip_configure=allocation(4))
    world.applied()
    world.machine(ip_space_name=IP_SPACE)
    world.app("one")
    world.app("two")

    assert world.findings() == []
    assert (world.listings(), world.reads()) == (1, ["edge", "main-cluster", "my-org", "vdc"])


def test_more_room_reads_no_machine(world):
    world.network()
    world.applied()
    world.cloud.seed("vapp", "foreign")
    world.cloud.seed_many("vc_vm_v3", 3, "machine", {"ipSpaceName": "no-needed"})
    world.add(VDC, cpu_allocated=32)
    world.add(ALLOCATION, vip_configure=allocation(4))

    assert world.findings() == []
    assert world.reads() == ["edge", "my-org", "vdc"]


def test_a_plan_with_no_change_or_that_deletes_what_nothing_can_refer_to_lists_nothing(world):
    world.app(suspend_on_destroy=False, keep_on_destroy=False)
    world.applied()

    assert world.plan().diagnostics == []
    world.config.clear()
    assert summaries(world.plan().diagnostics) == []
    assert world.listings() == 0


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("/instances", "The account cannot be listed"),
        ("/instances/*", "An instance cannot be read"),
        ("/resourceRealms/available", "The realms on offer cannot be read"),
    ],
)
def test_a_sensor_that_cannot_read_says_so_once_and_fails_no_plan(world, path, words):
    world.provider["preflight"] = "strict"
    for number in range(3):
        world.bucket(f"new-{number}", s3_user_uid=world.cloud.instance(world.cloud.seed("s3", f"s3-{number}")).name)
        world.postgres(f"db-{number}")
        world.app(f"app-{number}")
    world.cloud.seed_many("pgadmin", 2, "console")
    world.cloud.add_fault("status", method="GET", path=path, times=None)

    run = world.plan()

    assert run.ok
    assert findings(run.diagnostics) == []
    (warning,) = unchecked(run.diagnostics)
    assert warning.detail.count(words) == 1


def test_an_outage_is_not_sat_through_for_each_instance(world):
    world.cloud.seed_many("pgadmin", 300, "console")
    world.cloud.add_fault("status", method="GET", path="/instances/*", times=None)
    world.app()

    assert len(unchecked(world.plan().diagnostics)) == 1
    assert len(set(world.reads())) < 30


def test_one_unreadable_instance_hides_no_finding_about_another(world):
    world.cloud.add_fault("status", path=f"/instances/{world.cloud.seed('pgadmin', 'broken')}", times=None)
    world.cloud.seed("pgadmin", "console", {"domain": "app"})
    world.app()

    assert [one.rule for one in world.findings()] == ["domain-in-use"]


def test_empty_buckets_are_not_checked_without_keys(world):
    buckets(world, 3)
    world.cloud.seed_many("s3bucket", 4, "old")
    assert unchecked(world.plan().diagnostics) == []

    world.cloud.seed("s3bucket", "fifth")
    (warning,) = unchecked(world.plan().diagnostics)

    assert "Set s3_endpoint, s3_access_key, s3_secret_key" in warning.detail
    assert "rule: bucket-beside-empty-ones" in warning.detail


def test_a_bug_in_a_rule_fails_no_plan(world, monkeypatch):
    monkeypatch.setattr(names, "_decision", lambda *_: 1 / 0)
    world.provider["preflight"] = "strict"
    world.bucket()

    run = world.plan()

    assert run.ok
    assert "ZeroDivisionError" in unchecked(run.diagnostics)[0].detail


def test_a_bug_in_a_rule_hides_no_finding_of_another(world, monkeypatch):
    monkeypatch.setattr(names, "_decision", lambda *_: 1 / 0)
    world.provider["preflight"] = "strict"
    world.postgres(realm="nowhere")

    run = world.plan()

    assert [one.rule for one in findings(run.errors)] == ["realm-not-offered"]
    (skipped,) = unchecked(run.diagnostics)
    assert "name-taken" in skipped.detail
    assert "realm-not-offered" not in skipped.detail


def calls_for_each_resource(folder, size):
    """Calls, unlike seconds, do not depend on the load of the machine."""
    world = World(folder)
    world.team_rules("format: 1\nrules: [{id: few, resources: [nubes_vc_vm_v3], limit: {sum_of: vm_cpu, max: 9999}}]")
    share = size // 4
    world.cloud.change("my-s3", {"maxBucketsPerUser": share // 2})
    database = world.seed_postgres()
    world.network()
    for number in range(share):
        world.bucket(f"bucket-{number}")
        world.app(f"app-{number}")
        world.machine(f"machine{number}", ip_space_name=IP_SPACE)
        world.add(f"nubes_postgres_user.u{number}", postgres_id=database, username=f"user{number}", role="app_user")
    with cProfile.Profile() as profile:
        found = world.findings()
    assert {one.rule for one in found} == {"bucket-quota-exceeded", "vdc-over-capacity", "addresses-below-use"}
    assert len(found) <= 5
    assert len(world.cloud.requests()) <= 5
    in_rules = (row[1] for (file, *_), row in pstats.Stats(profile).stats.items() if "/nubes/advisor/" in file)
    return sum(in_rules) / size


@pytest.mark.slow
def test_the_cost_of_a_resource_does_not_grow_with_the_plan(tmp_path):
    assert calls_for_each_resource(tmp_path, 2000) < 1.05 * calls_for_each_resource(tmp_path, 200)
