"""Random edits, applies, destroys, outside changes and faults, against a model of what must be in the cloud."""

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from tests.faults.flows import cache
from tests.faults.trial import UNFORGIVING
from tests.support.standin import StandIn

NAMES = st.sampled_from(["a", "b"])
SIZES = st.sampled_from([700, 900, 1100])
DEFAULTS = {"cpu": 500, "memory": 512}
FAULTS = st.fixed_dictionaries(
    {"nth": st.integers(1, 25), "when": st.sampled_from(["before", "after"]), "times": st.sampled_from([1, 3, None])}
)
KINDS = st.sampled_from(["reset", "html", "error_in_200", "403", "404", "504", "interrupt", "kill", "stall", "fail"])


class Machine(RuleBasedStateMachine):
    """The model knows, for each name, the sizes that somebody has asked for and those that it last had."""

    def __init__(self):
        super().__init__()
        self.terraform = StandIn({"operation_timeout": "8s"}, job_seconds=0.3, switches=UNFORGIVING)
        self.cloud = self.terraform.cloud
        self.sizes = {}  # of each instance as it was last seen, by UUID
        self.asked = {}  # name to every CPU size that a configuration has had
        self.drafts_are_excused = False

    def live(self, name):
        return next((each for each in self.cloud.instances() if each.name == name and each.status != "draft"), None)

    @rule(name=NAMES, cpu=st.none() | SIZES, deletes=st.booleans())
    def write(self, name, cpu, deletes):
        self.asked.setdefault(name, set()).add(cpu)
        self.terraform.config[f"nubes_redis.{name}"] = cache(
            resource_name=name,
            cluster_configuration={"cpu": cpu},
            adopt_existing_on_create=True,
            suspend_on_destroy=not deletes,
            keep_on_destroy=False,
            desired_state="running",
        )

    @precondition(lambda self: self.terraform.state)
    @rule(name=NAMES)
    def erase_from_the_configuration(self, name):
        self.terraform.config.pop(f"nubes_redis.{name}", None)

    @precondition(lambda self: self.cloud.instances())
    @rule(name=NAMES, what=st.sampled_from(["cpu", "memory", "suspend", "delete"]), size=SIZES)
    def change_in_the_cabinet(self, name, what, size):
        if not (instance := self.live(name)):
            return
        if what == "delete":
            self.cloud.delete(instance.uid, erase=size == 700)
        elif what == "suspend":
            self.cloud.change(instance.uid, status="suspended")
        else:
            self.cloud.change(instance.uid, {"clusterConfiguration": {what: size}})
            self.sizes[instance.uid][what] = size

    @precondition(lambda self: self.terraform.config or self.terraform.state)
    @rule(command=st.sampled_from(["apply", "apply", "destroy"]), kind=KINDS, fault=FAULTS)
    def run_with_a_fault(self, command, kind, fault):
        if kind in ("stall", "fail"):
            self.cloud.next_job(kind)
        elif kind in ("interrupt", "kill"):
            self.cloud.add_fault("hang", **fault | {"times": 1}, callback=getattr(self.terraform, kind))
        elif kind.isdigit():
            self.cloud.add_fault("status", status=int(kind), **fault)
        else:
            self.cloud.add_fault(kind, **fault)
        self.run(command)

    @precondition(lambda self: self.terraform.config or self.terraform.state)
    @rule()
    def apply(self):
        run = self.run_to_the_end("apply")
        assert run.ok, run
        assert not self.terraform.plan().changes
        assert self.terraform.state.keys() == self.terraform.config.keys()
        for address, written in self.terraform.config.items():
            instance = self.live(written["resource_name"])
            assert (instance.uid, instance.status) == (self.terraform.state[address].attributes["id"], "running")
            assert written["cluster_configuration"]["cpu"] in (None, self.sizes[instance.uid]["cpu"])

    @precondition(lambda self: self.terraform.state)
    @rule()
    def destroy(self):
        managed = [saved.attributes for saved in self.terraform.state.values()]
        run = self.run_to_the_end("destroy")
        assert run.ok, run
        assert not self.terraform.state
        statuses = {each.uid: each.status for each in self.cloud.instances()}
        assert all(statuses.get(each["id"]) != "running" for each in managed)

    def run_to_the_end(self, command):
        """With a person at hand, who does what an error says."""
        run = self.run(command)
        if mismatched := [each for each in run.errors if "write the cloud's values and apply" in each.detail]:
            for written in self.terraform.config.values():
                instance = self.live(written["resource_name"])
                if instance and any(instance.uid in error.detail for error in mismatched):
                    assert instance.status == "suspended"
                    written["cluster_configuration"]["cpu"] = self.sizes[instance.uid]["cpu"]
                    self.asked[instance.name].add(self.sizes[instance.uid]["cpu"])
            run = self.run(command)
        drafts = [each.uid for each in self.cloud.instances() if each.status == "draft" and each.uid in run]
        if run.ok or not (drafts and self.drafts_are_excused):
            return run
        for uid in drafts:
            self.cloud.delete(uid, erase=True)
        return self.run(command)

    def run(self, command):
        before = self.terraform.state.copy()
        self.cloud.clear_logs()
        run = getattr(self.terraform, command)()
        self.cloud.heal()
        assert "Bug in the provider" not in run, run
        self.drafts_are_excused |= run.killed or "may have been made" in run
        jobs = [(job.instance, job.operation) for job in self.cloud.jobs()]
        assert len(jobs) == len(set(jobs))
        for name, operation in jobs:
            if operation in ("suspend", "delete"):
                address = f"nubes_redis.{name}"
                assert run.changes[address] == "delete"
                assert before[address].attributes["suspend_on_destroy"] == (operation == "suspend")
        running = {each.uid for each in self.cloud.instances() if each.status == "running"}
        for address, saved in before.items():
            uid = saved.attributes["id"]
            # Terraform itself forgets a tainted resource just before it asks for the create.
            assert uid not in running or address in self.terraform.state or (saved.tainted and uid in run), run
        self.check_sizes()
        return run

    def check_sizes(self):
        for instance in self.cloud.instances():
            if instance.status != "draft":
                was = self.sizes.get(instance.uid, DEFAULTS)
                now = self.sizes[instance.uid] = {key: instance.params["clusterConfiguration"][key] for key in DEFAULTS}
                assert now["memory"] == was["memory"]
                assert now["cpu"] in {was["cpu"], *self.asked[instance.name]}

    @invariant()
    def one_instance_for_each_name(self):
        names = [instance.name for instance in self.cloud.instances()]
        assert len(names) == len(set(names))


Machine.TestCase.settings = settings(
    max_examples=50,
    stateful_step_count=20,
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.generate],  # shrinking takes minutes
    suppress_health_check=list(HealthCheck),
)
TestMachine = pytest.mark.slow(Machine.TestCase)
