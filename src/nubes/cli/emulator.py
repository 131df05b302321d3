"""`nubes emulator`"""

import os
import re
import shlex
import signal
import threading
from typing import Annotated

import typer

from nubes.cli.console import err, exit_on_error, fail, render, say
from nubes.common.messages import tr

_JOB_SECONDS = 3
_SECONDS_IN = {"ms": 0.001, "s": 1, "m": 60}


def _duration(text: str) -> float:
    if not (match := re.fullmatch(r"([0-9]{1,6}(?:\.[0-9]+)?)(ms|s|m)|0", text)):
        raise typer.BadParameter(render(tr('"{text}" is not a duration. Write it as 50ms, 3s or 2m.', text=text)))
    return 0 if text == "0" else float(match[1]) * _SECONDS_IN[match[2]]


def _list_switches(is_given: bool) -> None:
    if is_given:
        from nubes.emulator.switches import SWITCHES

        for switch in SWITCHES.values():
            say(f"{switch.name}={'|'.join(switch.values)}", style="bold")
            say(switch.about, indent=4)
        raise typer.Exit


def emulator(
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port on 127.0.0.1; 0 takes a free one.")] = 8480,
    sample: Annotated[
        bool, typer.Option("--sample", help="Start with the organisation my-org and the S3 user my-s3.")
    ] = False,
    scenario: Annotated[
        str | None,
        typer.Option(
            metavar="NAME_OR_FILE",
            help="A YAML file of instances, switches and faults, or `harsh` for the likeliest harsh readings together.",
        ),
    ] = None,
    job_time: Annotated[
        float | None,
        typer.Option(parser=_duration, metavar="DURATION", help="How long a job takes.", show_default="3s"),
    ] = None,
    latency: Annotated[
        float | None,
        typer.Option(parser=_duration, metavar="DURATION", help="A delay for each request, as in 50ms."),
    ] = None,
    switch: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="Another reading of a doubtful fact. Repeatable.")
    ] = None,
    token: Annotated[str | None, typer.Option(help="The token to accept.", show_default="a new one")] = None,
    list_switches: Annotated[
        bool,
        typer.Option("--list-switches", callback=_list_switches, help="Show the switches, default first, and exit."),
    ] = False,
) -> None:
    """Serve a local Nubes on loopback, in memory, until Ctrl-C."""
    from nubes.emulator.core import Emulator
    from nubes.emulator.sample import seed_sample
    from nubes.emulator.scenario import apply_scenario, find_scenario
    from nubes.emulator.server import serve_in_thread

    if malformed := [setting for setting in switch or () if "=" not in setting]:
        fail(tr("--switch {name} has no value. Write NAME=VALUE; --list-switches shows them.", name=malformed[0]))
    with exit_on_error():
        cloud = Emulator(job_seconds=_JOB_SECONDS, token=token)
        if sample:
            seed_sample(cloud.control)
        if scenario:
            apply_scenario(cloud.control, find_scenario(scenario))
        cloud.control.configure(job_seconds=job_time, latency=latency)
        cloud.control.set_switches(**dict(setting.split("=", 1) for setting in switch or ()))

    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    try:
        with serve_in_thread(cloud, port=port) as server:
            say(tr("The emulator is running, with controls at {url}. Ctrl-C stops it.", url=server.control_url), to=err)
            say(tr("Paste these into the shell where you run Terraform:"), to=err)
            err.line()
            print(f"export NUBES_API_ENDPOINT={server.url}")
            print(f"export NUBES_API_TOKEN={shlex.quote(server.token)}", flush=True)
            stop.wait()
    except OSError as error:
        fail(
            tr(
                "Cannot listen on 127.0.0.1:{port}: {reason}. Choose another --port, or 0.",
                port=port,
                reason=os.strerror(error.errno or 0),
            )
        )
