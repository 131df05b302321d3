"""Prints the table of docs/internals/performance.md."""

import argparse
import os
import platform
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.lab import LATENCY, Lab
from bench.rows import MEASUREMENTS


def main() -> None:
    known = {measure.__name__: measure for measure in MEASUREMENTS}
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("--only", choices=known, action="append", help="run just this measurement")
    parser.add_argument("--runs", type=int, default=7, help="timed runs for each median")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        lab = Lab(Path(folder), options.runs)
        env = {"CHECKPOINT_DISABLE": "1"}
        version = subprocess.check_output([lab.binary, "version"], env=env, text=True).splitlines()[0]
        print(f"{version}, Python {platform.python_version()}, {os.cpu_count()} cores, {LATENCY * 1000:g} ms latency.")
        print(f"Times are the median (least-most) of {options.runs} runs. The Go provider's column is a model.\n")
        print("| Work | Go provider | Target | Measured | Met |\n|---|---|---|---|---|")
        for name in options.only or known:
            for *cells, is_met in known[name](lab):
                print(f"| {' | '.join(cells)} | {'yes' if is_met else 'NO'} |", flush=True)


main()
