"""Runs rules over a snapshot, for `terraform plan` and for `nubes advise` alike."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeAlias

from nubes.advisor.candidates import explore
from nubes.advisor.findings import SEVERITIES, Finding, NotChecked
from nubes.advisor.resources import Resource
from nubes.advisor.rule import Problem, Rule
from nubes.advisor.snapshot import Snapshot
from nubes.advisor.verdict import Verdict, judge
from nubes.api.errors import StoppedError
from nubes.api.pool import for_each
from nubes.catalog.model import ValuePath
from nubes.common.messages import Message, tr

Progress: TypeAlias = Callable[[int, int], object]  # done, total
_Keyed: TypeAlias = tuple[Hashable, Finding]


class Engine:
    """Runs the rules, and reports each problem once."""

    def __init__(self, snapshot: Snapshot, rules: Sequence[Rule]) -> None:
        self.snapshot = snapshot
        self._rules = rules
        self._rules_by_type: dict[str, list[Rule]] = {}
        self._reported: dict[Hashable, int] = {}
        snapshot.predictor = self._predict

    async def review(self, resource: Resource, *, is_shown: bool = True) -> list[Finding]:
        """Checks one resource of the snapshot. What an earlier call has shown is not reported again."""
        found = await self._check(resource)
        return _not_yet_reported(found, self._reported if is_shown else {})

    async def review_plan(self, progress: Progress | None = None) -> list[Finding]:
        """Checks every resource of the plan."""
        # Changes go first, so that a problem that two resources share is reported on the one that causes it.
        resources = sorted(self.snapshot.resources, key=lambda one: not one.is_changing)
        return await self._review_all([*resources, *self.snapshot.invocations], progress)

    async def review_account(self, progress: Progress | None = None) -> list[Finding]:
        """Checks every instance of the account. Raises NotChecked when the account cannot be listed."""
        rows = (await self.snapshot.cloud.listing()).by_uid.values()
        known = (row for row in rows if row.service_id in self.snapshot.catalog.instances)
        return await self._review_all([self.snapshot.resource_for(row) for row in known], progress)

    async def _review_all(self, resources: Sequence[Resource], progress: Progress | None) -> list[Finding]:
        done = 0

        async def check(resource: Resource) -> list[_Keyed]:
            nonlocal done
            found = await self._check(resource)
            done += 1
            if progress:
                progress(done, len(resources))
            return found

        return _not_yet_reported(
            (entry for found in await for_each(resources, check) for entry in found), self._reported
        )

    async def _check(self, resource: Resource) -> list[_Keyed]:
        found: list[_Keyed] = []
        for rule in self._rules_for(resource):
            verdict = await _verdict(rule, self.snapshot, resource)
            for problem in verdict.problems:
                key = None if problem.about is None else (rule.id, problem.about)
                found.append((key, _finding(rule, resource, problem)))
            if reason := verdict.skipped:
                found.append(((rule.id, NotChecked, reason.skip_reason), _not_checked(rule, resource, reason)))
        return found

    async def _predict(self, snapshot: Snapshot, resource: Resource) -> dict[str, Message]:
        """Returns why the platform would refuse to apply a resource in another snapshot, by the id of each rule."""
        reasons: dict[str, Message] = {}
        for rule in self._rules_for(resource):
            if rule.severity == "error" and not (rule.is_policy or rule.is_loss or rule.only_in_advise):
                for problem in (await _verdict(rule, snapshot, resource)).problems:
                    if _finding(rule, resource, problem).severity == "error":
                        reasons.setdefault(rule.id, problem.message)
        return reasons

    def _rules_for(self, resource: Resource) -> Iterable[Rule]:
        if resource.change_type == "invoke":
            yield from (rule for rule in self._rules if "invoke" in rule.change_types)
            return
        resource_type = resource.resource_type
        if resource_type.type_name not in self._rules_by_type:
            self._rules_by_type[resource_type.type_name] = [rule for rule in self._rules if rule.on(resource_type)]
        for rule in self._rules_by_type[resource_type.type_name]:
            if resource.change_type in rule.change_types and self.snapshot.concerns(
                resource, *_watched(rule, resource)
            ):
                yield rule


async def _verdict(rule: Rule, snapshot: Snapshot, resource: Resource) -> Verdict:
    """Runs a rule for each candidate of its unknown references. A bug in one rule skips only that rule."""

    async def run() -> Verdict:
        verdict = Verdict()
        try:
            async for problem in rule.check(snapshot, resource):
                verdict.problems.append(problem)
        except NotChecked as reason:
            verdict.skipped = reason
        except StoppedError:
            raise
        except Exception as error:
            verdict.skipped = NotChecked.from_bug(error)
        return verdict

    try:
        outcomes = await explore(run, None if snapshot.complete else lambda verdict: verdict.holds)
    except NotChecked as reason:
        return Verdict(skipped=reason)
    return judge(outcomes, rule.severity, is_final=snapshot.complete)


def _not_yet_reported(found: Iterable[_Keyed], reported: dict[Hashable, int]) -> list[Finding]:
    """Drops repeats, and puts the worst first. Keeps in `reported` the worst severity so far for each key."""
    findings = []
    for key, finding in found:
        rank = SEVERITIES.index(finding.severity)
        if key is None or reported.get(key, -1) < rank:
            reported[key] = rank
            findings.append(finding)
    return sorted(findings, key=lambda finding: (-SEVERITIES.index(finding.severity), not finding.checked))


def _watched(rule: Rule, resource: Resource) -> Iterable[str]:
    return rule.watches or resource.resource_type.attributes or ("",)


def _finding(rule: Rule, resource: Resource, problem: Problem) -> Finding:
    chain = tuple(dict.fromkeys(link for link in (resource, *problem.chain) if link is not None))
    severity = problem.severity or rule.severity
    if severity == "error" and not (rule.is_policy or rule.is_loss) and not _is_applied(rule, chain):
        severity = "warning"
    return Finding(
        rule=rule.id,
        severity=severity,
        confidence=problem.confidence or rule.confidence,
        uncertain=rule.uncertain,
        resource=resource,
        attribute=problem.attribute,
        message=problem.message,
        chain=chain,
        remedy=problem.remedy,
        fixes=problem.fixes,
        is_loss=rule.is_loss,
    )


def _is_applied(rule: Rule, chain: Sequence[Resource]) -> bool:
    """Whether the plan changes a value that the rule watches, anywhere in the chain."""
    return any(link.changes(ValuePath(path)) for link in chain if link.is_changing for path in _watched(rule, link))


def _not_checked(rule: Rule, resource: Resource, reason: NotChecked) -> Finding:
    return Finding(
        rule=rule.id,
        severity="info",
        confidence=100,
        resource=resource,
        message=Message(tr("not checked"), reason.message),
        chain=(resource,),
        checked=False,
        skip_reason=reason.skip_reason,
        is_for_advise=reason.is_for_advise,
    )
