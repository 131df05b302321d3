"""Makes one verdict of the runs of a rule, each under other assumptions about unknown references."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from nubes.advisor.candidates import SEVERAL, Outcome, UnknownReference
from nubes.advisor.findings import SEVERITIES, NotChecked, Severity
from nubes.advisor.resources import Resource, listed
from nubes.advisor.rule import Problem
from nubes.common.messages import tr


@dataclass(slots=True)
class Verdict:
    """The problems that a rule found, and why it stopped early if it did."""

    problems: list[Problem] = field(default_factory=list)
    skipped: NotChecked | None = None

    @property
    def holds(self) -> bool:
        return not self.problems and self.skipped is None


def judge(outcomes: Sequence[Outcome[Verdict]], severity: Severity, *, is_final: bool) -> Verdict:
    """Returns nothing if the rule holds for every candidate, problems if it fails for all, and else "not checked".

    A candidate passes if the rule holds for it under some reading of the other unknown references: of two stands, each
    cluster is taken to have its own vDC. With `is_final` no later review will tell, so it must hold under all.
    """
    if len(outcomes) == 1:
        return outcomes[0].result
    first, *others = (outcome.result.problems for outcome in outcomes)
    certain = [one for one in first if all(any(one.message == same.message for same in found) for found in others)]
    messages = {problem.message for problem in certain}
    rest = [
        Outcome(
            one.assumed, replace(one.result, problems=[p for p in one.result.problems if p.message not in messages])
        )
        for one in outcomes
    ]
    problems = [_for_all(problem, outcomes, severity) for problem in certain]
    if all(one.result.problems for one in rest):
        return Verdict([*problems, *(_for_each(problem, rest, severity) for problem in rest[0].result.problems)])
    return Verdict(problems, _doubt(rest, is_final))


def _for_all(problem: Problem, outcomes: Sequence[Outcome[Verdict]], severity: Severity) -> Problem:
    """Keeps of a problem what is so in every run: the mildest severity, and the fixes that all agree on."""
    runs = [outcome.result.problems for outcome in outcomes]
    worst = (max((one.severity or severity for one in found), key=SEVERITIES.index) for found in runs)
    fixes = (fix for fix in problem.fixes if all(any(fix in one.fixes for one in found) for found in runs))
    mildest = min(problem.severity or severity, *worst, key=SEVERITIES.index)
    return replace(problem, severity=mildest, fixes=tuple(fixes))


def _for_each(problem: Problem, outcomes: Sequence[Outcome[Verdict]], severity: Severity) -> Problem:
    """Words one candidate's problem as an example of those that all have."""
    problem = _for_all(problem, outcomes, severity)
    for question, candidates in _candidates(outcomes).items():
        note = tr(
            "{attribute} of {resource} is unknown until apply. The rule fails for each instance that it can mean: "
            "{candidates}.",
            attribute=".".join(question.attribute),
            resource=question.resource.label,
            candidates=listed([candidate.label for candidate in candidates]),
        )
        return replace(problem, message=problem.message.extended(note))
    return problem


def _doubt(outcomes: Sequence[Outcome[Verdict]], is_final: bool) -> NotChecked | None:
    """Says why the rule is not checked, or returns None if every candidate passes."""
    doubtful = [outcome for outcome in outcomes if not outcome.result.holds]
    if not doubtful:
        return None
    skipped = next((one.result.skipped for one in doubtful if one.result.skipped), None)
    for question, candidates in _candidates(outcomes).items():
        passing = {one.assumed.get(question, question) for one in outcomes if one.result.holds}
        # A run that never asked the question stands for each of its answers.
        failing = [] if question in passing else [candidate for candidate in candidates if candidate not in passing]
        found = [one for one in doubtful if one.result.problems and one.assumed.get(question) in failing]
        if found:
            named = {one.assumed[question] for one in found}
            return _fails_for(question, [one for one in failing if one in named], found[0].result.problems[0])
        if failing and skipped:
            return skipped
    if is_final or len(doubtful) == len(outcomes):
        return skipped or NotChecked(SEVERAL, is_for_advise=True)
    return None


def _fails_for(question: UnknownReference, candidates: Sequence[Resource], problem: Problem) -> NotChecked:
    return NotChecked(
        tr(
            "{attribute} is unknown until apply. If it means {candidates}, there is a problem: {problem}.",
            attribute=".".join(question.attribute),
            candidates=listed([candidate.label for candidate in candidates]),
            problem=problem.message.headline,
        ),
        skip_reason=(frozenset(candidates), problem.message.summary),
        is_for_advise=True,
    )


def _candidates(outcomes: Sequence[Outcome[Verdict]]) -> dict[UnknownReference, list[Resource]]:
    found: dict[UnknownReference, dict[Resource, None]] = {}
    for outcome in outcomes:
        for question, answer in outcome.assumed.items():
            if isinstance(question, UnknownReference) and answer is not None:
                found.setdefault(question, {})[answer] = None
    return {question: sorted(answers, key=lambda one: one.label) for question, answers in found.items()}
