"""`python -m evals.advice`: scores the advice, or checks the labels against the emulator."""

import argparse
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatchcase
from typing import TypeVar

from evals.advice.dataset import HALVES, Case, load
from evals.advice.scoring import Score, SetupError, check_label, score
from evals.lab import Lab, Site, open_lab

T = TypeVar("T")
Halves = dict[str, dict[str, Case]]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m evals.advice", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="cases to run, with * for any text; by default all")
    parser.add_argument("--half", choices=HALVES, help="run only this half")
    parser.add_argument("--check-labels", action="store_true", help="apply each case, and compare with its label")
    parser.add_argument("--show-held-out", action="store_true", help="print the held-out cases, not only their totals")
    parser.add_argument("--verbose", action="store_true", help="print the messages of hits too")
    parser.add_argument("--jobs", type=int, default=2, help="cases to run at once (default: 2)")
    options = parser.parse_args()

    halves = {half: load(half) for half in HALVES if options.half in (None, half)}
    for pattern in options.names:
        if not any(fnmatchcase(name, pattern) for cases in halves.values() for name in cases):
            parser.error(f"no case is called {pattern}. The names are in evals/advice/cases.")
    patterns = options.names or ["*"]
    halves = {
        half: {name: case for name, case in cases.items() if any(fnmatchcase(name, each) for each in patterns)}
        for half, cases in halves.items()
    }
    with open_lab() as lab:
        if options.check_labels:
            return _check_labels(lab, halves, options.jobs)
        return _score(lab, halves, options)


def _each(
    lab: Lab, cases: dict[str, Case], work: Callable[[Case, Site], T], jobs: int
) -> Iterator[tuple[str, T | SetupError]]:
    def run(case: Case) -> T | SetupError:
        with lab.site() as site:
            try:
                return work(case, site)
            except SetupError as error:
                return error

    with ThreadPoolExecutor(max(jobs, 1)) as pool:
        yield from zip(cases, pool.map(run, cases.values()), strict=True)


def _check_labels(lab: Lab, halves: Halves, jobs: int) -> int:
    cases = {name: case for half in halves.values() for name, case in half.items()}
    wrong = 0
    for name, result in _each(lab, cases, check_label, jobs):
        agrees, outcome = (False, str(result)) if isinstance(result, SetupError) else result
        wrong += not agrees
        print(f"{'ok' if agrees else 'WRONG':6}{name}: {outcome[:400]}", flush=True)
    print(f"\n{len(cases) - wrong} of {len(cases)} labels agree with the emulator.")
    return 1 if wrong else 0


def _score(lab: Lab, halves: Halves, options: argparse.Namespace) -> int:
    scores: dict[str, list[Score]] = {}
    not_run = 0
    for half, cases in halves.items():
        for name, result in _each(lab, cases, score, options.jobs):
            if isinstance(result, SetupError):
                not_run += 1
                print(f"{name:46}NOT RUN: {result}", flush=True)
                continue
            scores.setdefault(half, []).append(result)
            if half == "tuning" or options.show_held_out or options.names:
                _print_case(name, result, verbose=options.verbose)
    if len(scores) > 1:
        scores["all"] = [result for results in scores.values() for result in results]
    _print_totals(scores)
    if not_run:
        print(f"\nThe totals leave out the cases that could not be run: {not_run}.")
    return 1 if not_run else 0


def _print_case(name: str, result: Score, *, verbose: bool) -> None:
    if result.fault:
        plan = "found" if result.found_by_plan else "MISSED"
        advise = "found" if result.found_by_review else "plan error" if result.found_by_advise else "MISSED"
        fix = "repaired" if result.repaired else "NOT REPAIRED" if result.edited else "no edit"
        print(f"{name:46}plan: {plan:8}advise: {advise:12}fix: {fix}")
        is_good = result.found_by_plan and result.found_by_advise and result.repaired == result.edited
    else:
        print(f"{name:46}{'FALSE ALARM' if result.false_alarms else 'quiet'}")
        is_good = not result.false_alarms
    if verbose or not is_good:
        said = [*(f"plan {each}" for each in result.plan), *(f"advise {each}" for each in result.review)]
        for line in (*said, *result.notes):
            print(f"    {' '.join(line.split())[:500]}")
    sys.stdout.flush()


def _print_totals(scores: dict[str, list[Score]]) -> None:
    rows: list[tuple[str, bool, Callable[[Score], bool]]] = [
        ("The plan alone finds", True, lambda result: result.found_by_plan),
        ("`nubes advise` finds", True, lambda result: result.found_by_advise),
        ("... by a plan error alone", True, lambda result: result.found_by_advise and not result.found_by_review),
        ("Missed, but for a finding of severity info", True, lambda result: result.only_info),
        ("`--fix` repairs", True, lambda result: result.repaired),
        ("`--fix` edits, and does not repair", True, lambda result: result.edited and not result.repaired),
        ("Sound cases with a false alarm", False, lambda result: bool(result.false_alarms)),
    ]
    print(f"\n| | {' | '.join(scores)} |\n|---|{'---|' * len(scores)}")
    for title, broken, holds in rows:
        shares = (_share([holds(each) for each in half if bool(each.fault) == broken]) for half in scores.values())
        print(f"| {title} | {' | '.join(shares)} |")


def _share(outcomes: Sequence[bool]) -> str:
    return f"{sum(outcomes)} of {len(outcomes)} ({sum(outcomes) / len(outcomes):.0%})" if outcomes else "-"


if __name__ == "__main__":
    sys.exit(main())
