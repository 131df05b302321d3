"""At plan, an unknown id is judged against every new instance that it can mean."""

import pytest

from nubes.emulator.sample import IP_SPACE
from tests.advisor.rules.world import ALLOCATION, EDGE, VAPP, VDC, allocation, findings, unchecked
from tests.support.standin import Ref


def stands(world, names="ab", addresses=None):
    """Each is a vDC, an Edge, SNAT and a cluster. Every step waits for the whole step before it, as under for_each."""
    world.network()
    vdc, edge = world.config[VDC], world.config[EDGE]
    world.config.clear()

    def every(type_name):
        return [f"{type_name}.{name}" for name in names]

    world.add(
        ALLOCATION,
        organization="my-org",
        vip_configure=allocation(addresses or 3 * len(names)),
        depends_on=every("nubes_vc_nsxt"),
    )
    for name in names:
        own_vdc = world.add(f"nubes_vc_vdc.{name}", **vdc | {"resource_name": f"vdc-{name}"})
        written = {"resource_name": f"edge-{name}", "vdc_uid": own_vdc, "depends_on": every("nubes_vc_vdc")}
        own_edge = world.add(f"nubes_vc_nsxt.{name}", **edge | written)
        world.add(f"nubes_vc_nsxt_snat.{name}", nsxt_uid=own_edge, ip_space_name=IP_SPACE, depends_on=[ALLOCATION])
        world.add(world.cluster(name, own_vdc, own_edge).address, depends_on=every("nubes_vc_nsxt_snat"))


def said(world):
    run = world.plan()
    assert run.ok, str(run)
    return findings(run.diagnostics), [one.detail for one in unchecked(run.diagnostics)]


@pytest.mark.parametrize("names", ["ab", "abcde"])
def test_sound_stands_are_silent(world, names):
    stands(world, names)
    assert said(world) == ([], [])


def test_a_stand_is_silent_while_the_snat_of_another_has_not_been_seen(world):
    stands(world)
    world.add("nubes_k8s_sthutrval_cluster.a", depends_on=["nubes_vc_nsxt_snat.a"])
    world.add("nubes_vc_nsxt_snat.b", depends_on=["nubes_k8s_sthutrval_cluster.a"])
    assert said(world) == ([], [])


def test_one_failing_candidate_is_named_once(world):
    stands(world)
    world.provider["preflight"] = "strict"
    world.add("nubes_vc_nsxt.b", need_enable_avi=False)

    found, (skipped,) = said(world)

    assert found == []
    assert 'If it means nubes_vc_nsxt "edge-b", there is a problem: the cluster needs the load balancer' in skipped
    assert "edge-a" not in skipped
    assert "nubes advise" in skipped


def test_a_rule_that_fails_for_every_candidate_is_a_finding(world):
    stands(world)
    world.add("nubes_vc_nsxt.a", virtual_services_count=1)
    world.add("nubes_vc_nsxt.b", virtual_services_count=2)

    found, skipped = said(world)

    assert ([(one.rule, one.severity) for one in found], skipped) == (
        [("cluster-needs-virtual-services", "error")] * 2,
        [],
    )
    assert 'each instance that it can mean: nubes_vc_nsxt "edge-a", nubes_vc_nsxt "edge-b"' in found[0]


def test_a_total_counts_what_is_the_same_for_every_candidate(world):
    stands(world, addresses=4)
    found, _ = said(world)
    assert [one.rule for one in found] == ["addresses-below-use"]


@pytest.mark.parametrize(("cpu_of_a", "rules", "named"), [(16, ["vdc-over-capacity"], False), (64, [], True)])
def test_a_total_counts_all_that_share_an_unknown_reference(world, cpu_of_a, rules, named):
    stands(world)
    world.remove("nubes_k8s_sthutrval_cluster.a", "nubes_k8s_sthutrval_cluster.b")
    world.add("nubes_vc_vdc.a", cpu_allocated=cpu_of_a)
    for name in ("one", "two"):
        world.machine(name, vm_cpu=10, depends_on=None)
    world.add(VAPP, vdc_uid=Ref("nubes_vc_vdc.b"), nsxt_uid=Ref("nubes_vc_nsxt.b"))

    found, skipped = said(world)

    assert [one.rule for one in found] == rules
    assert ['If it means nubes_vc_vdc "vdc-b", there' in one for one in skipped] == [True] * named


def test_namesakes_on_two_databases_are_no_doubles(world):
    databases = [world.postgres(name) for name in "ab"]
    for number, database in enumerate(databases):
        user = f"nubes_postgres_user.u{number}"
        world.add(
            user, postgres_id=database, username="app", role="ddl_user", depends_on=[one.address for one in databases]
        )
        world.add(
            f"nubes_postgres_database.d{number}", postgres_id=database, db_name="app", db_owner="app", depends_on=[user]
        )

    assert said(world) == ([], [])


def test_an_id_with_no_candidate_names_the_type_that_it_should_be(world):
    world.stand()
    world.bucket(s3_user_uid=Ref(VDC))

    _, (skipped,) = said(world)

    assert "s3_user_uid is unknown until apply, but no new nubes_s3 comes before this resource" in skipped
