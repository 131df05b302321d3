"""Runs one seeded sequence of edits through the real CLI, and has each apply judged."""

import contextlib
import copy
import itertools
import json
from collections import Counter
from random import Random

from tests.e2e.generated.configuration import Configuration
from tests.e2e.generated.edits import EDITS, NothingToEditError, Step, add_block, drop_block
from tests.e2e.generated.evidence import Evidence, state_entries
from tests.e2e.generated.judge import Violation, is_provider_bug, judge
from tests.e2e.generated.plugin import running_plugin
from tests.e2e.generated.resources import TEMPLATES, prepare_account

EDITS_PER_STEP = 8
RISKY_SHARE = 0.25


class Sequence:
    def __init__(self, seed, workspace, control):
        self.seed = seed
        self.counts = Counter()
        self.violations = []
        self._workspace, self._control = workspace, control
        self._random, self._serial = Random(seed), itertools.count(1)
        self._config = Configuration()
        self._state_file = workspace.path / "terraform.tfstate"
        self._log = []
        # The addresses that the last plan or apply had errors for.
        self._failed = []
        self._was_refused = False
        prepare_account(control)

    def run(self, applies):
        """Stops early if the provider refuses too many plans."""
        while self.counts["applies"] < applies and self.counts["refused plans"] <= 2 * applies:
            self._take_step()

    def __str__(self):
        where = f"The text, plan and state of each step are in {self._workspace.path / 'steps'}."
        return "\n".join([f"Seed {self.seed}: {dict(self.counts)}", where, *self._log])

    def _take_step(self):
        self.counts["plans"] += 1
        self._log.append(f"Step {self.counts['plans']}")
        self._repair()
        state = {entry.address: entry.attributes for entry in self._state() if not entry.deposed}
        config_before = copy.deepcopy(self._config)
        step = Step(self._random, self._config, state, self._control, self._serial)
        if self._config.blocks:
            self._draw_edits(step)
        else:
            for name in TEMPLATES:
                add_block(step, name)
        if step.statements:
            # Terraform refuses to target a plan that has moves.
            step.options = [option for option in step.options if not option.startswith("-target")]
        self._workspace.write("\n".join([self._config.text(), *step.statements]))
        untainted = self._state_file.read_bytes() if step.tainted else None
        for address in step.tainted:
            self._workspace.run("taint", address)
        self._keep("main.tf", (self._workspace.path / "main.tf").read_text())
        self._keep("before.tfstate", self._state_text())

        with running_plugin(self._workspace) as env:
            planned = self._plan(step, env)
            shown = planned and self._workspace.run("show", "-json", "tfplan", env=env)
        if planned:
            self._apply(step, planned, shown)
        else:
            self._config = config_before
            if untainted:
                self._state_file.write_bytes(untainted)

    def _draw_edits(self, step):
        wanted = [False] * EDITS_PER_STEP
        wanted[0] = self._random.random() < RISKY_SHARE
        step.is_risky = wanted[0]
        for risky in wanted:
            names = [name for name, edit in EDITS.items() if edit.risky == risky]
            (name,) = self._random.choices(names, [EDITS[name].weight for name in names])
            with contextlib.suppress(NothingToEditError):
                self._log.append(f"  {name}: {EDITS[name].apply(step)}")

    def _repair(self):
        """Does what a user would about the last errors, so that one bad block does not spoil the steps to come."""
        if self._was_refused:
            self._forget_deposed_twins()
        for instance in self._control.instances():
            parents = [block.parent.names[0] for block in self._config.blocks if block.parent]
            if instance.status == "suspended" and instance.name in parents and self._failed:
                self._control.change(instance.uid, status="running")
                self._log.append(f"  repair: {instance.name} is resumed outside")
        for block in list(self._config.blocks):
            if block.address not in self._failed:
                block.failures = block.failures if self._was_refused else 0
                continue
            block.failures += 1
            block.create_before_destroy = block.replaced_by_clock = False
            if block.template.named_by:
                block.arguments["adopt_existing_on_create"] = True
            if "desired_state" in block.arguments:
                block.arguments["desired_state"] = "running"
            if block.failures > 1:
                drop_block(self._config, block)
            self._log.append(f"  repair: {block.address} is {'dropped' if block.failures > 1 else 'made simpler'}")

    def _forget_deposed_twins(self):
        """The way out that the provider names for a deposed object that is also its own successor."""
        state = self._state()
        current = {(entry.address, entry.key) for entry in state if entry.key and not entry.deposed}
        for address in sorted({e.address for e in state if e.deposed and (e.address, e.key) in current}):
            self._workspace.run("state", "rm", address)
            self._log.append(f"  repair: terraform state rm {address}")

    def _plan(self, step, env):
        self._control.clear_logs()
        result = self._workspace.plan("-out=tfplan", *step.options, ok=None, env=env)
        self._keep("plan.txt", result.output)
        self._note_errors("plan", [] if step.is_risky else result.errors, result.errors)
        found = [Violation("broken_protocol", str(error)) for error in result.errors if is_provider_bug(error)]
        writes = self._control.requests(writes_only=True)
        self._record(found + [Violation("plan_wrote", f"{each.method} {each.path}") for each in writes])
        self._was_refused = result.code != 0
        if not self._was_refused:
            return result
        self.counts["refused plans"] += 1
        return None

    def _apply(self, step, planned, shown):
        control = self._control
        self._keep("plan.json", shown.stdout)
        state_before, at_plan = self._state(), control.instances(deleted=True)
        for action in step.after_plan:
            action()
        before = control.instances(deleted=True)
        control.clear_logs()
        with running_plugin(self._workspace) as env:
            result = self._workspace.run("apply", "-json", "tfplan", ok=None, env=env)
        jobs = control.jobs()
        self._keep("apply.txt", "\n".join([result.output, *(f"{j.instance} {j.operation} {j.params}" for j in jobs)]))
        self._note_errors("apply", result.errors, result.errors)
        self.counts.update({"applies": 1, "failed applies": int(result.code != 0), "jobs": len(jobs)})
        evidence = Evidence(
            plan=shown.json(),
            warnings=planned.warnings,
            state_before=state_before,
            state_after=self._state(),
            account_at_plan=at_plan,
            account_before=before,
            account_after=control.instances(deleted=True),
            jobs=jobs,
            errors=result.errors,
            apply_warnings=result.warnings,
            options=step.options,
            write_only_values=self._config.write_only_values(),
        )
        self._record(judge(evidence))

    def _note_errors(self, command, to_repair, errors):
        self._failed = [error.address.partition("[")[0] for error in to_repair if error.address]
        self._log += [f"  {command} error: {error.address}: {error.summary}" for error in errors]

    def _record(self, violations):
        self.violations += violations
        self._log += [f"  VIOLATION {violation.rule}: {violation.text}" for violation in violations]

    def _state_text(self):
        return self._state_file.read_text() if self._state_file.exists() else ""

    def _state(self):
        return state_entries(json.loads(self._state_text() or "{}"))

    def _keep(self, name, text):
        folder = self._workspace.path / "steps" / str(self.counts["plans"])
        folder.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
