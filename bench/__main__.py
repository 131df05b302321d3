"""Prints the table of docs/internals/performance.md."""

import argparse
import os
import platform
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from bench import baseline
from bench.lab import LATENCY, Lab
from bench.rows import MEASUREMENTS, NEED_BASELINE
from nubes import __version__


def main() -> None:
    known = {measure.__name__: measure for measure in MEASUREMENTS}
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    names = {"choices": known, "action": "extend", "nargs": "+", "metavar": "NAME", "default": []}
    parser.add_argument("--only", help=f"run just these measurements, of: {', '.join(known)}", **names)
    parser.add_argument("--skip", help="leave these out", **names)
    parser.add_argument("--runs", type=int, default=7, help="timed runs for each median")
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    chosen = [known[name] for name in options.only or known if name not in options.skip]
    if any(measure in NEED_BASELINE for measure in chosen):
        try:
            baseline.plugin()
        except baseline.BaselineError as error:
            sys.exit(str(error))
    with TemporaryDirectory() as folder:
        lab = Lab(Path(folder), options.runs)
        print(_conditions(lab))
        print("| Work | Compared with | Target | Measured | Met |\n|---|---|---|---|---|")
        began = time.monotonic()
        for measure in chosen:
            for *cells, is_met in measure(lab):
                print(f"| {' | '.join(cells)} | {'yes' if is_met else 'NO'} |", flush=True)
        print(f"\nThe run took {time.monotonic() - began:.0f} s.")


def _conditions(lab: Lab) -> str:
    env = {"CHECKPOINT_DISABLE": "1"}
    terraform = subprocess.check_output([lab.binary, "version"], env=env, text=True).splitlines()[0]
    return (
        f"Release {__version__}, {terraform} and Python {platform.python_version()} on {platform.system()}, "
        f"on {os.cpu_count()} cores of {_processor()}.\nThe emulator has {LATENCY * 1000:g} ms of latency. "
        f"A time with a range is the median (least-most) of at least {lab.runs} runs.\n"
        "The Go provider's figures are a model.\n"
    )


def _processor() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    return next((line.partition(":")[2].strip() for line in lines if line.startswith("model name")), platform.machine())


main()
