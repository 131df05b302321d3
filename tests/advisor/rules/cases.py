"""For each built-in rule, configurations where it fires, and near misses where it must not.

A case builds its configuration on a World, and the tests then plan it. The cases stand in the `cases_*.py` files.
"""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path


@dataclass(frozen=True)
class Case:
    rule: str
    build: Callable
    severity: str | None = None  # None where the rule must stay silent
    says: tuple[str, ...] = ()
    fails: str | None = None  # what the apply then fails with. Without it, the apply succeeds
    of_account: bool = False  # no plan: the account is reviewed
    in_advise: bool = False  # the whole plan is reviewed, as `nubes advise` does
    fixed: bool = False  # the finding has edits, and after them the apply succeeds


CASES = []


def fires(rule, severity, *says, **more):
    return lambda build: CASES.append(Case(rule, build, severity, says, **more))


def silent(rule, **more):
    return lambda build: CASES.append(Case(rule, build, **more))


def all_cases():
    for file in sorted(Path(__file__).parent.glob("cases_*.py")):
        import_module(f"tests.advisor.rules.{file.stem}")
    return CASES
