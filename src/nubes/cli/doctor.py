"""`nubes doctor`"""

import json
from collections import Counter
from textwrap import indent
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from nubes.cli.console import out, progress, safe

if TYPE_CHECKING:
    from nubes.common.secrets import Redactor
    from nubes.tools.doctor.report import Check

_STYLES = {"ok": "green", "warning": "yellow", "failed": "bold red", "skipped": "dim"}
_HEADINGS = {"assumption": "Assumptions about the platform"}
_LINES_SHOWN = 10


def doctor(
    as_json: Annotated[bool, typer.Option("--json", help="Print a report that is safe to send to others.")] = False,
    offline: Annotated[bool, typer.Option("--offline", help="Check this machine alone, and ask no server.")] = False,
    limit: Annotated[int, typer.Option(min=1, help="The most instances to read, at two requests each.")] = 200,
) -> None:
    """Check the installation, the connection, the account and the platform. Only reads. Exits with 1 on a failure."""
    import asyncio

    from nubes.common.secrets import Redactor
    from nubes.tools.doctor.examination import examine
    from nubes.tools.doctor.report import document, overall

    redactor = Redactor()
    checks: list[Check] = []

    async def run() -> None:
        async for check in examine(redactor, progress, offline=offline, limit=limit):
            if not as_json:
                _show(check, redactor, opens_group=not checks or checks[-1].group != check.group)
            checks.append(check)

    asyncio.run(run())
    if as_json:
        print(json.dumps(document(checks, redactor), indent=2))
    else:
        counts = Counter[str](check.verdict for check in checks)
        out.print("\n" + " ".join(f"{verdict.capitalize()}: {counts[verdict]}." for verdict in _STYLES))
    raise typer.Exit(1 if overall(checks) == "failed" else 0)


def _show(check: "Check", redactor: "Redactor", *, opens_group: bool) -> None:
    if opens_group:
        out.print(f"\n{_HEADINGS.get(check.group, check.group.capitalize())}", style="bold")
    lines = [*check.details, *(f'"{each.name}" ({each.uid}): {note}' for each, note in check.instances)]
    if len(lines) > _LINES_SHOWN:
        lines[_LINES_SHOWN:] = [f"and {len(lines) - _LINES_SHOWN} more, which --json lists"]
    body = indent("\n".join(filter(None, [*lines, check.remedy])), " " * 13)
    text = f"{check.id.partition('.')[2]}: {check.summary}\n{body}".rstrip()
    out.print(Text.assemble((f"  {check.verdict:9}", _STYLES[check.verdict]), safe(redactor.redact(text))))
