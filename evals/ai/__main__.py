"""`python -m evals.ai`: scores the model that the NUBES_AI_* variables name. It is sent only made-up plans."""

import argparse
import os
import sys
import time
from fnmatch import fnmatchcase

from evals.advice.scoring import SetupError
from evals.ai.scoring import Verdict, ask, load, model_settings
from evals.lab import open_lab
from nubes.advisor.ai.client import Model, ModelError


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m evals.ai", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="cases to run, with * for any text; by default all")
    patterns = parser.parse_args().names or ["*"]
    cases = load()
    for pattern in patterns:
        if not any(fnmatchcase(name, pattern) for name in cases):
            parser.error(f"no case is called {pattern}. The names are in evals/ai/cases.yaml.")
    try:
        model = Model.from_environment()
    except ModelError as error:
        parser.error(str(error))

    verdicts = []
    with open_lab() as lab:
        for name, case in cases.items():
            if any(fnmatchcase(name, pattern) for pattern in patterns):
                started = time.monotonic()
                with lab.site() as site:
                    try:
                        verdicts.append(ask(case, site, model_settings(os.environ)))
                    except SetupError as error:
                        parser.exit(2, f"{name}: {error}\n")
                _print_case(name, verdicts[-1], time.monotonic() - started)
    _print_totals(model.name, verdicts)
    return 1 if any(verdict.error for verdict in verdicts) else 0


def _print_case(name: str, verdict: Verdict, seconds: float) -> None:
    right, wrong = ("found", "MISSED") if verdict.fault else ("quiet", "FALSE ALARM")
    print(f"{name:40}{'NO ANSWER' if verdict.error else right if verdict.is_right else wrong} ({seconds:.0f} s)")
    for piece in verdict.advice:
        print(f"  {'+' if piece in verdict.hits else '-'} {piece.resource}: {piece.title}")
    if verdict.error:
        print(f"    {' '.join(verdict.error.split())}")
    sys.stdout.flush()


def _print_totals(model: str, verdicts: list[Verdict]) -> None:
    faulty = [verdict for verdict in verdicts if verdict.fault]
    sound = [verdict for verdict in verdicts if not verdict.fault]
    rows = {
        "Faults found": f"{sum(each.is_right for each in faulty)} of {len(faulty)}",
        "Sound plans with no advice": f"{sum(each.is_right for each in sound)} of {len(sound)}",
        "Advice that is not about a labelled fault": sum(len(each.advice) - len(each.hits) for each in verdicts),
        "Advice that was dropped": sum(each.dropped for each in verdicts),
        "Cases with no usable answer": sum(bool(each.error) for each in verdicts),
    }
    print(f"\n| | {model} |\n|---|---|")
    for title, value in rows.items():
        print(f"| {title} | {value} |")


if __name__ == "__main__":
    sys.exit(main())
