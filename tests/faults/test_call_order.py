"""Terraform calls the provider for independent resources in any order. No order changes what comes of a run."""

import itertools
from dataclasses import dataclass
from random import Random

import pytest

from nubes.emulator.sample import seed_sample
from tests.faults.trial import picture
from tests.support.standin import StandIn

pytestmark = pytest.mark.slow

INTERLEAVINGS = 8
ADOPT = {"adopt_existing_on_create": True}
NO_ADDRESSES = {"master_ip_space": "no-needed", "slave_ip_space": "no-needed"}
REDIS = {"resource_name": "cache", "access_configuration": NO_ADDRESSES}
BUCKET = {"resource_name": "files", "bucket_name": "files", "s3_user_uid": "my-s3"}
DATABASE = {"postgres_id": "server", "db_name": "orders", "db_owner": "app"}
RECORD = {"zones_v2_id": "zone", "record_name": "@", "record_type": "MX", "record_input": '[{"record": "10 mail"}]'}
SNAT = {"nsxt_uid": "my-edge", "ip_space_name": "internet"}
OBJECTS = {
    "nubes_redis": REDIS,
    "nubes_s3bucket": BUCKET,
    "nubes_postgres_database": DATABASE,
    "nubes_zones_v2_record": RECORD,
    "nubes_vc_nsxt_snat": SNAT,
}


@dataclass(frozen=True)
class Outcome:
    """Of each run: whether it was "refused", "failed" or "applied". Of them all: the jobs, the cloud and the state."""

    runs: list
    jobs: list
    cloud: dict
    addresses: list


class Story:
    """Runs made through `terraform` set the scene. Those made through `apply` follow the order that is tried."""

    def __init__(self, delay):
        self.terraform = StandIn(job_seconds=0.3, latency=0.02)
        self.config, self.cloud = self.terraform.config, self.terraform.cloud
        self._delay, self._runs, self._jobs = delay, [], []
        self.cloud.disable_rules(["free_address"])
        self.cloud.seed("s3", "my-s3")
        self.cloud.seed("vc_org", "my-org")
        self.cloud.seed("vc_vdc", "my-vdc")
        self.cloud.seed("vc_nsxt", "my-edge", {"vdcUid": "my-vdc"})
        self.cloud.seed("postgres", "server", subresources={"user": [{"username": "app"}]})
        self.cloud.seed("zones_v2", "zone")

    def begin(self, config):
        self.config |= config
        run = self.terraform.apply()
        assert run.ok, run

    def apply(self, **options):
        self.terraform.delay = self._delay
        self.cloud.clear_logs()
        planned = self.terraform.plan(**options)
        applied = planned.ok and self.terraform.apply(planned.plan).ok
        self._runs.append("applied" if applied else "failed" if planned.ok else "refused")
        self._jobs += [job.operation for job in self.cloud.jobs()]
        self.terraform.delay = None

    def outcome(self):
        return Outcome(self._runs, sorted(self._jobs), picture(self.cloud), sorted(self.terraform.state))


def orders(labels):
    """Each order of whole resources, one after another, and then random interleavings of their calls."""
    for order in itertools.permutations(labels):
        yield f"in turn {order}", _in_turn(order)
    for seed in range(INTERLEAVINGS):
        yield f"interleaving {seed}", _at_random(Random(seed))


def _at_random(random):
    return lambda address, call: random.random()


def _in_turn(order):
    def delay(address, call):
        label = "deposed" if "(deposed" in address else address.partition(".")[2]
        return 5 * order.index(label) if label in order else 0

    return delay


def the_one_outcome(tell, *labels):
    outcomes = {}
    for name, delay in orders(labels):
        tell(story := Story(delay))
        outcomes[name] = story.outcome()
    first = next(iter(outcomes.values()))
    for name, outcome in outcomes.items():
        assert outcome == first, f"{name} ends otherwise than in turn {labels}"
    return first


@pytest.mark.parametrize("refresh", [True, False])
@pytest.mark.parametrize("type_name", OBJECTS)
def test_an_address_renamed_without_moved_is_refused(type_name, refresh):
    def tell(story):
        story.begin({f"{type_name}.old": OBJECTS[type_name]})
        story.config[f"{type_name}.new"] = story.config.pop(f"{type_name}.old")
        story.apply(refresh=refresh)

    assert the_one_outcome(tell, "old", "new").runs == ["refused"]


@pytest.mark.parametrize("type_name", OBJECTS)
def test_an_address_renamed_with_an_import_block_loses_nothing(type_name):
    def tell(story):
        story.begin({f"{type_name}.old": OBJECTS[type_name]})
        story.config[f"{type_name}.new"] = story.config.pop(f"{type_name}.old")
        story.terraform.imports[f"{type_name}.new"] = story.terraform.state[f"{type_name}.old"].attributes["id"]
        story.apply()

    outcome = the_one_outcome(tell, "old", "new")
    assert outcome.runs != ["failed"]
    assert outcome.jobs == []


@pytest.mark.parametrize("type_name", OBJECTS)
def test_taking_what_another_resource_manages_is_refused(type_name):
    def tell(story):
        story.begin({f"{type_name}.owner": OBJECTS[type_name]})
        story.config[f"{type_name}.second"] = OBJECTS[type_name] | ({} if type_name.endswith("snat") else ADOPT)
        story.apply()

    assert the_one_outcome(tell, "owner", "second").runs == ["refused"]


def test_a_deposed_database_does_not_take_its_successor_with_it():
    address = "nubes_postgres_database.orders"

    def tell(story):
        story.begin({address: DATABASE | ADOPT | {"create_before_destroy": True}})
        story.config["nubes_s3bucket.dependant"] = BUCKET | {"depends_on": [address]}
        story.cloud.next_job("fail", service="s3bucket")
        story.apply(replace=[address])
        del story.config["nubes_s3bucket.dependant"]
        story.apply()

    outcome = the_one_outcome(tell, "orders", "deposed")
    assert outcome.runs[0] == "failed"
    assert "delete_database" not in outcome.jobs


@pytest.mark.parametrize("refresh", [True, False])
@pytest.mark.parametrize(
    ("type_name", "sibling", "jobs"),
    [
        ("nubes_s3bucket", {"resource_name": "other", "bucket_name": "other"}, ["create", "delete"]),
        ("nubes_postgres_database", {"db_name": "other"}, ["create_database", "delete_database"]),
    ],
)
def test_a_tainted_resource_is_no_conflict_with_itself(type_name, sibling, jobs, refresh):
    def tell(story):
        story.begin({f"{type_name}.tainted": OBJECTS[type_name], f"{type_name}.sibling": OBJECTS[type_name] | sibling})
        story.terraform.taint(f"{type_name}.tainted")
        story.apply(refresh=refresh)

    outcome = the_one_outcome(tell, "tainted", "sibling")
    assert (outcome.runs, outcome.jobs) == (["applied"], jobs)


EDGE, NETWORK, EDGE_SNAT = "nubes_vc_nsxt.edge", "nubes_vc_nsxt_network.network", "nubes_vc_nsxt_snat.snat"
NEW_DNS = {EDGE: {"routed_net_configuration": {"main_dns": "192.0.2.53"}}}
NEW_PROFILE = {NETWORK: {"qos_profile": "silver"}}
NEW_SNAT = {EDGE_SNAT: {"ip_space_name": "spare"}}
RECONCILE = {EDGE: {"reconcile_trigger": "1"}}


@pytest.mark.parametrize(
    ("edits", "options", "profile"),
    [
        pytest.param([RECONCILE, NEW_DNS], {}, "gold", id="reconcile, then DNS"),
        pytest.param([NEW_PROFILE, NEW_SNAT], {}, "silver", id="profile, then SNAT"),
        pytest.param([NEW_PROFILE, NEW_SNAT], {"target": [EDGE_SNAT]}, "silver", id="profile, then SNAT as the target"),
        pytest.param([NEW_PROFILE, NEW_DNS], {"refresh": False}, "silver", id="profile, then DNS without a refresh"),
        pytest.param([NEW_PROFILE | NEW_SNAT | NEW_DNS], {}, "silver", id="all at once"),
    ],
)
def test_an_edge_keeps_the_hidden_profile_that_its_modifier_set(edits, options, profile):
    def tell(story):
        story.begin({EDGE: {"resource_name": "edge", "vdc_uid": "my-vdc"}})
        # By name, so that Terraform sees no dependency between the three.
        story.begin({NETWORK: {"nsxt_uid": "edge", "qos_profile": "gold"}, EDGE_SNAT: SNAT | {"nsxt_uid": "edge"}})
        for edit in edits:
            story.config |= {address: story.config[address] | values for address, values in edit.items()}
            story.apply(**(options if edit is edits[-1] else {}))

    outcome = the_one_outcome(tell, "edge", "network", "snat")
    assert set(outcome.runs) == {"applied"}
    assert outcome.cloud["edge", "params", "qosProfile"] == profile


def removing_a_vdc_and_its_edge():
    terraform = StandIn({"preflight": "strict", "ignore_findings": ["delete-needs-suspend"]})
    seed_sample(terraform.cloud)
    vdc = terraform.cloud.seed("vc_vdc", "vdc")
    terraform.cloud.seed("vc_nsxt", "edge", {"vdcUid": vdc})
    assert terraform.import_resource("nubes_vc_vdc.vdc", "vdc").ok
    assert terraform.import_resource(EDGE, "edge").ok
    terraform.state["nubes_vc_vdc.vdc"].attributes.update(suspend_on_destroy=False, keep_on_destroy=False)
    return terraform


@pytest.mark.parametrize("is_opentofu", [False, True])
@pytest.mark.parametrize("late", ["vdc", "edge"])
@pytest.mark.parametrize("edge_stays", [False, True])
def test_a_removed_vdc_is_blamed_only_for_an_edge_that_stays(edge_stays, late, is_opentofu):
    terraform = removing_a_vdc_and_its_edge()
    terraform.is_opentofu = is_opentofu
    if edge_stays:
        terraform.config[EDGE] = {"resource_name": "edge", "vdc_uid": "vdc"}
    terraform.delay = lambda address, call: 0.5 if address.endswith(late) and call == "plan" else 0

    planned = terraform.plan()

    assert ("destroy-under-dependants" in planned) == edge_stays, planned
    assert planned.ok != edge_stays


def test_an_edge_that_terraform_has_not_loaded_yet_does_not_stop_the_destroy_of_its_vdc():
    terraform = removing_a_vdc_and_its_edge()
    terraform.delay = lambda address, call: 5 if address == EDGE else 0

    planned = terraform.plan()

    assert planned.ok, planned
    assert "If this plan deletes them too" in planned
