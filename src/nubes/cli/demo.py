"""`nubes demo`"""

import signal
import sys
import time
from typing import Annotated

import typer

from nubes.cli.console import fail, out, safe


def demo(full: Annotated[bool, typer.Option("--full", help="Leave out none of Terraform's output.")] = False) -> None:
    """Build, freeze, wake, break and mend a stand on the emulator. Needs no account, and keeps nothing."""
    from nubes.tools.demo import DemoError, acts
    from nubes.tools.demo.narrator import Narrator
    from nubes.tools.demo.stage import new_stage
    from nubes.tools.install import InstallError, terraform

    # By default these end the process without the cleaning up that Ctrl-C gets.
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda number, _: sys.exit(128 + number))

    narrator = Narrator(out, full=full)
    try:
        if not terraform.on_path():
            out.print(
                safe(f"No Terraform is on PATH, so OpenTofu from conda-forge is kept in {terraform.cache_folder()}.")
            )
        program = terraform.find_terraform()
        began = time.monotonic()
        narrator.say(safe(f"{program} drives the provider against an emulator of Nubes on this machine."))
        if not full:
            narrator.say("Its output is real, with the long lists of attributes left out. `nubes demo --full` has all.")
        for act in (acts.freeze_and_wake, acts.catch_and_mend):
            with new_stage(program) as stage:
                act(stage, narrator)
    except (DemoError, InstallError) as error:
        fail(str(error))
    narrator.say(f"Done in {time.monotonic() - began:.0f} s. To go on: `nubes install`, then `nubes doctor`.")
