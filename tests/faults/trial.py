"""One case of the sweep: inject the fault, heal, run again, and judge all that happened by the four invariants."""

import copy
import functools
import json
from collections import Counter
from dataclasses import dataclass

from tests.faults.cases import cases_for
from tests.faults.flows import FLOWS
from tests.support.standin import StandIn

DOUBLED = "one instance for each name, and no operation twice"
UNASKED = "no suspend, delete or reset that nobody asked for"
LOST = "nothing live leaves the state, and nothing made is left unnamed"
STRANDED = "the rerun ends in an empty plan, or says what to do"

# A platform that forgives nothing: it would make a twin, run a job again, and refuse a repeated parameter or a
# missing header.
UNFORGIVING = {"name_scope": "none", "run_again": "repeats", "param_twice": "refused", "header_filter": "both"}


def new_standin(switches=(), job_seconds=0.3):
    return StandIn({"operation_timeout": "8s"}, job_seconds=job_seconds, switches=UNFORGIVING | dict(switches))


@dataclass(frozen=True)
class Rehearsal:
    cases: list
    changed: dict  # what a run with no fault does to the cloud


@functools.cache
def rehearse(name, switches=(), job_seconds=0.3):
    flow, terraform = FLOWS[name], new_standin(switches, job_seconds)
    flow.arrange(terraform)
    before = picture(terraform.cloud)
    terraform.cloud.clear_logs()
    run = getattr(terraform, flow.command)()
    assert run.ok, run
    assert tuple(job.operation for job in terraform.cloud.jobs()) == flow.jobs
    changed = _difference(before, picture(terraform.cloud))
    is_new_or_gone = {"create", "delete"} & set(flow.jobs)
    assert is_new_or_gone or {key[-1]: value for key, value in changed.items() if key[1] == "params"} == flow.sets
    return Rehearsal(list(cases_for(flow, terraform.cloud.requests())), changed)


class Trial:
    def __init__(self, terraform, flow, case, changed):
        self.violations = {}
        self.needed_a_person = False
        self._terraform, self._cloud, self._flow, self._case = terraform, terraform.cloud, flow, case
        self._changed = changed
        self._runs = []

    def run(self):
        terraform, cloud = self._terraform, self._cloud
        self._flow.arrange(terraform)
        self._before, self._state_before = picture(cloud), copy.copy(terraform.state)
        self._uids_before = {instance.uid for instance in cloud.instances()}
        cloud.clear_logs()
        self._case.inject(terraform, self._flow)
        first = self._command()
        assert cloud.faults()[0].fired, f"{self._case} never struck"
        if first.interrupted_at is not None and first.ended_at - first.interrupted_at > terraform.stops_within:
            self._violate(STRANDED, "Ctrl-C took too long")

        # A job that is merely running goes on into the next run.
        cloud.clear_faults()
        cloud.replace_token(terraform.emulator.token)
        if self._case.fault == "stall":
            cloud.finish_jobs()
        if not first.ok:
            rerun = self._command()
            if not rerun.ok and self._do_as_told(rerun):
                rerun = self._command()
            if not rerun.ok:
                self._violate(STRANDED, "the rerun fails")
        self._check_end()
        return self

    def __str__(self):
        told = "\n".join(f"--- run {number}\n{run}" for number, run in enumerate(self._runs, start=1))
        return f"{self._flow.name}, {self._case}: {self.violations}\n{told}"

    def _violate(self, invariant, how):
        self.violations.setdefault(invariant, how)

    def _command(self):
        run = getattr(self._terraform, self._flow.command)()
        self._runs.append(run)
        assert self._terraform.emulator.token not in run
        assert "Bug in the provider" not in run, run
        self._check_nothing_doubled()
        self._check_nothing_unasked()
        if run.ok:
            self._check_secrets(run)
        # A killed run says nothing and saves nothing, so that the next one has to.
        if not run.killed:
            self._check_nothing_lost(run)
        return run

    def _do_as_told(self, run):
        """A person may be needed only where the provider could not save what it had made."""
        case, told = self._case, " ".join(" ".join(error.detail for error in run.errors).split())
        is_draft_unknown = (case.method, case.route, case.when) == ("POST", "/instances", "after")
        if "an instance with this name is busy" in run and "adopt_existing_on_create: true" in told:
            self._cloud.finish_jobs()  # the person has only to wait
            return "wait until the personal cabinet shows it idle" in told
        if case.fault != "kill" and not (is_draft_unknown and "may have been made" in self._runs[0]):
            return False
        self.needed_a_person = True
        drafts = [each.uid for each in self._cloud.instances() if each.status == "draft" and each.uid in told]
        if "set adopt_existing_on_create = true and apply again" in told:
            self._cloud.finish_jobs()
            for arguments in self._terraform.config.values():
                arguments["adopt_existing_on_create"] = True
        elif "remove it there, and apply again" in told and drafts:
            self._cloud.delete(drafts[0], erase=True)
        else:
            return False
        return True

    def _own_jobs(self):
        return [job for job in self._cloud.jobs() if not job.foreign and job.phase not in ("failed", "refused")]

    def _check_nothing_doubled(self):
        names = Counter((instance.service, instance.name) for instance in self._cloud.instances())
        if twins := [name for name, count in names.items() if count > 1]:
            self._violate(DOUBLED, f"twins: {twins}")
        if len({job.uid for job in self._cloud.jobs()}) < len(self._cloud.jobs()):
            self._violate(DOUBLED, "one operation was submitted twice")
        jobs = Counter(job.operation for job in self._own_jobs())
        # The one exception, which docs/guides/recovery.md states.
        allowed = 2 if self._flow.leaves_no_trace and self._case.fault == "kill" else 1
        if repeated := [operation for operation, count in jobs.items() if count > allowed]:
            self._violate(DOUBLED, f"ran twice: {repeated}")

    def _check_nothing_unasked(self):
        if unasked := {job.operation for job in self._cloud.jobs() if not job.foreign} - set(self._flow.jobs):
            self._violate(UNASKED, f"ran {unasked}")
        goal = self._goal()
        for key, value in _difference(self._before, picture(self._cloud)).items():
            if self._before.get(key, "draft") != "draft" and value not in (goal.get(key), "failed"):
                self._violate(UNASKED, f"{key} went from {self._before[key]!r} to {value!r}")

    def _check_nothing_lost(self, run):
        state, now = self._terraform.state, picture(self._cloud)
        is_destroyed = self._flow.command == "destroy" and all(now.get(k) == v for k, v in self._changed.items())
        was_killed = self._runs[0].killed
        for address, saved in self._state_before.items():
            is_named = was_killed and saved.tainted and saved.attributes["id"] in run
            has_gone = saved.tainted and saved.attributes["id"] not in {each.uid for each in self._cloud.instances()}
            if address not in state and not (is_destroyed or is_named or has_gone):
                self._violate(LOST, f"{address} left the state")
        tracked = " ".join(saved.attributes["id"] for saved in state.values())
        for instance in self._cloud.instances():
            is_known = instance.uid in self._uids_before or instance.uid in tracked or instance.uid in run
            if not is_known and not (instance.status == "draft" and "may have been made" in run):
                self._violate(LOST, f"instance {instance.uid} is neither in the state nor named")
        has_made_user = any(job.operation == "create_user" for job in self._own_jobs())
        if has_made_user and not state and not (was_killed and "already exists" in run):
            self._violate(LOST, "the user is neither in the state nor named")

    def _check_secrets(self, run):
        is_unread = "cannot be read from the vault" in run
        for saved in self._terraform.state.values():
            secrets = [*(saved.attributes.get("vault_secrets") or {}).values(), saved.attributes.get("password", "")]
            vault = json.dumps(self._cloud.instance(saved.attributes["id"].partition(":")[0]).vault, separators=",:")
            if not all(is_unread if secret is None else secret in vault for secret in secrets):
                self._violate(LOST, f"the state holds {secrets}, which the vault does not")

    def _check_end(self):
        if self.violations:
            return
        self._cloud.finish_jobs()
        goal, now = self._goal(), picture(self._cloud)
        if wrong := _difference(goal, now):
            undone = self._foreign_changes().keys() & wrong.keys()
            self._violate(UNASKED if undone else STRANDED, f"the cloud ends with {wrong}")
        if missing := set(self._flow.jobs) - {job.operation for job in self._own_jobs()}:
            self._violate(STRANDED, f"{missing} never ran")
        if self._flow.command == "destroy":
            is_empty = not self._terraform.state
        else:
            plan = self._terraform.plan()
            is_empty = plan.ok and not plan.changes
        if not is_empty:
            self._violate(STRANDED, "the next plan is not empty")

    def _goal(self):
        goal = self._before | self._foreign_changes() | self._changed
        return {key: value for key, value in goal.items() if value is not None}

    def _foreign_changes(self):
        has_run = any(job.foreign and job.phase == "succeeded" for job in self._cloud.jobs())
        return dict(_flat((self._flow.foreign[0], "params"), self._flow.foreign[1])) if has_run else {}


def picture(cloud):
    """Each fact of the account under its path. References stand as names, so that two accounts compare."""
    instances = cloud.instances(deleted=True)
    names = {instance.uid: instance.name for instance in instances}
    facts = {}
    for each in instances:
        if each.status != "deleted":
            facts |= _flat((each.name,), {"status": each.status, "params": each.params, "items": each.subresources})
    return {key: names.get(value, value) if isinstance(value, str) else value for key, value in facts.items()}


def _flat(path, value):
    if isinstance(value, dict):
        return [pair for key, member in value.items() for pair in _flat((*path, key), member)]
    return [(path, value)]


def _difference(before, after):
    """None stands for what has gone."""
    return {key: after.get(key) for key in before.keys() | after.keys() if before.get(key) != after.get(key)}
