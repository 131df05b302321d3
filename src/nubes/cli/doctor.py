"""`nubes doctor`"""

import json
from collections import Counter
from textwrap import indent
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text as StyledText

from nubes.cli.console import out, progress, render, say
from nubes.common.messages import tr, trn

if TYPE_CHECKING:
    from nubes.common.secrets import Redactor
    from nubes.tools.doctor.check import Check

_STYLES = {"ok": "green", "warning": "yellow", "failed": "bold red", "skipped": "dim"}
_LABELS = {"ok": tr("ok"), "warning": tr("warning"), "failed": tr("failed"), "skipped": tr("skipped")}
_HEADINGS = {
    "installation": tr("Installation"),
    "connection": tr("Connection"),
    "account": tr("Account"),
    "catalogue": tr("Catalogue"),
    "assumption": tr("Assumptions about the platform"),
}
_LINES_SHOWN = 10


def doctor(
    as_json: Annotated[bool, typer.Option("--json", help="Print a report that is safe to send to others.")] = False,
    offline: Annotated[bool, typer.Option("--offline", help="Check this machine alone, and ask no server.")] = False,
    limit: Annotated[int, typer.Option(min=1, help="The most instances to read, at two requests each.")] = 200,
) -> None:
    """Check the installation, the connection, the account and the platform. Only reads. Exits with 1 on a failure."""
    import asyncio

    from nubes.common.secrets import Redactor
    from nubes.tools.doctor.check import overall
    from nubes.tools.doctor.json_report import document
    from nubes.tools.doctor.run import run_checks

    redactor = Redactor()
    checks: list[Check] = []

    async def run() -> None:
        async for check in run_checks(redactor, progress, offline=offline, limit=limit):
            if not as_json:
                _show(check, redactor, opens_group=not checks or checks[-1].group != check.group)
            checks.append(check)

    asyncio.run(run())
    if as_json:
        print(json.dumps(document(checks, redactor), indent=2))
    else:
        counts = Counter[str](check.verdict for check in checks)
        out.line()
        say(
            tr(
                "Ok: {ok}. Warning: {warning}. Failed: {failed}. Skipped: {skipped}.",
                ok=counts["ok"],
                warning=counts["warning"],
                failed=counts["failed"],
                skipped=counts["skipped"],
            )
        )
    raise typer.Exit(1 if overall(checks) == "failed" else 0)


def _show(check: "Check", redactor: "Redactor", *, opens_group: bool) -> None:
    if opens_group:
        out.line()
        say(_HEADINGS[check.group], style="bold")
    lines = [*check.details, *(f'"{each.name}" ({each.uid}): {note}' for each, note in check.instances)]
    if len(lines) > _LINES_SHOWN:
        lines[_LINES_SHOWN:] = [
            trn(
                "There is {count} more, which --json lists.",
                "There are {count} more, which --json lists.",
                len(lines) - _LINES_SHOWN,
            )
        ]
    width = max(len(str(label)) for label in _LABELS.values()) + 2
    body = indent("\n".join(str(line) for line in [*lines, check.remedy] if line), " " * (width + 4))
    # A check may quote the platform, so the stricter masking applies.
    text = redactor.redact(f"{check.name}: {check.summary}\n{body}".rstrip())
    out.print(StyledText.assemble((f"  {_LABELS[check.verdict]!s:{width}}", _STYLES[check.verdict]), render(text)))
