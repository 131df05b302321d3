"""Runs a check once for each thing that its unknown references can mean.

A check asks `choose`, and gets the first option. `explore` then runs it again for each option that was passed over.
"""

from collections.abc import Awaitable, Callable, Hashable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from nubes.advisor.findings import NotChecked
from nubes.advisor.resources import Resource
from nubes.common.messages import tr

_T = TypeVar("_T")
# Each candidate costs a run of each rule, and several references multiply.
MOST_CANDIDATES = 32
_MOST_RUNS = 600
SEVERAL = tr("A reference is unknown until apply, and several new instances could be its target.")


class UnknownReference(NamedTuple):
    """Asks which instance an unknown attribute means."""

    resource: Resource
    attribute: tuple[str, ...]


class UnknownChildren(NamedTuple):
    """Asks which of the resources with an unknown parent belong to an instance."""

    instance: Resource
    type_name: str


Question: TypeAlias = UnknownReference | UnknownChildren
Assumptions: TypeAlias = Mapping[Question, Any]


@dataclass(slots=True)
class Trial:
    """One run of a check."""

    assumed: dict[Question, Any]
    passed_over: list[tuple[Question, Sequence[Any]]] = field(default_factory=list)
    memos: dict[Hashable, Any] = field(default_factory=dict)  # they hold only under these assumptions


@dataclass(frozen=True, slots=True)
class Outcome(Generic[_T]):
    """What a check gave under some assumptions."""

    assumed: Assumptions
    result: _T


_TRIAL: ContextVar[Trial | None] = ContextVar("trial", default=None)


def current_trial() -> Trial | None:
    return _TRIAL.get()


def assumptions() -> Assumptions:
    """Returns what the running check has assumed so far."""
    trial = _TRIAL.get()
    return trial.assumed if trial else {}


def choose(question: Question, options: Sequence[_T]) -> _T:
    """Returns the option that this run assumes. Raises NotChecked if the others will not get a run."""
    if len(options) == 1:
        return options[0]
    trial = _TRIAL.get()
    if trial is None or len(options) > MOST_CANDIDATES:
        raise NotChecked(SEVERAL, is_for_advise=True)
    if question not in trial.assumed:
        trial.assumed[question] = options[0]
        trial.passed_over.append((question, options[1:]))
    chosen: _T = trial.assumed[question]
    return chosen


async def explore(
    check: Callable[[], Awaitable[_T]], is_enough: Callable[[_T], bool] | None = None
) -> list[Outcome[_T]]:
    """Runs `check` under each set of assumptions. Raises NotChecked if there are too many.

    Once a result `is_enough`, no other children are tried for the same instances.
    """
    outcomes: list[Outcome[_T]] = []
    waiting: list[dict[Question, Any]] = [{}]
    while waiting:
        if len(outcomes) >= _MOST_RUNS:
            raise NotChecked(SEVERAL, is_for_advise=True)
        assumed = waiting.pop()
        trial = Trial(dict(assumed))
        token = _TRIAL.set(trial)
        try:
            result = await check()
        finally:
            _TRIAL.reset(token)
        outcomes.append(Outcome(trial.assumed, result))
        if is_enough and is_enough(result):
            while trial.passed_over and isinstance(trial.passed_over[-1][0], UnknownChildren):
                trial.passed_over.pop()
        for question, others in trial.passed_over:
            waiting += ({**assumed, question: option} for option in reversed(others))
            assumed = {**assumed, question: trial.assumed[question]}
    return outcomes
