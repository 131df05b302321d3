"""`--fix`: shows the diff, asks, and saves."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rich.console import Console

from nubes.advisor.findings import Fix
from nubes.advisor.plan_file.contents import Plan
from nubes.advisor.reports.document import edit_of
from nubes.advisor.reports.wording import counted, edit_text
from nubes.cli.console import fail, safe
from nubes.common.secrets import Redactor
from nubes.hcl.editing import NotEditableError
from nubes.hcl.sources import Sources
from nubes.tools.fix.rewrites import Fixer, Rewrite

_STYLES = {"+": "green", "-": "red", "@": "cyan"}


@dataclass(frozen=True)
class FixPrompt:
    plan: Plan
    folder: Path
    console: Console
    unasked: bool

    def of_rules(self, fixes: Sequence[Fix]) -> None:
        if not fixes:
            self._say("\nThe rules have no edit to offer.")
        elif rewrites := self._show("Edits from the rules:", fixes):
            self._settle(rewrites, agreed=self.unasked or self._ask("Make these edits?"))

    def of_model(self, fixes: Sequence[Fix]) -> None:
        if not fixes or not (rewrites := self._show("Edits that the model proposes:", fixes)):
            return
        if self.unasked or not sys.stdin.isatty():
            self._say("Not made: a model's edit needs a person's yes. Run --fix in a terminal, without --yes.")
        else:
            self._settle(rewrites, agreed=self._ask("Make the model's edits?"))

    def _show(self, heading: str, fixes: Sequence[Fix]) -> list[Rewrite]:
        # The files are read anew, since the rules' edits may have changed them.
        fixer = Fixer(self.plan, Sources(self.folder))
        proposal = fixer.propose(fixes)
        self._say(f"\n{heading}", "bold")
        # A password may be written in an edit, or on a line next to it.
        redactor = Redactor()
        redactor.add(list(self.plan.secrets.values()))
        for fix, reason in proposal.by_hand:
            self._say(f"By hand: {redactor.redact(edit_text(edit_of(fix, fixer.locate)))}\n  Not changed: {reason}.")
        if not proposal.by_hand and not proposal.rewrites:
            self._say("The files have these edits already. Make a new plan.")
        for rewrite in proposal.rewrites:
            for line in redactor.redact("\n".join(rewrite.diff())).split("\n"):
                self._say(line, _STYLES.get(line[:1]))
        return proposal.rewrites

    def _ask(self, question: str) -> bool:
        self.console.print(f"{question} [y/N] ", end="")
        answer = sys.stdin.readline()
        if not sys.stdin.isatty():
            self._say("" if answer else "\nNo answer came. With --yes, nothing is asked.")
        return answer.strip().lower() in ("y", "yes")

    def _settle(self, rewrites: Sequence[Rewrite], *, agreed: bool) -> None:
        if not agreed:
            self._say("Nothing was changed.")
            return
        for rewrite in rewrites:
            try:
                rewrite.save()
            except (OSError, NotEditableError) as error:
                fail(f"{rewrite.file} was left as it is: {error}.")
            self._say(f"Edited {rewrite.file}", "green")
        self._say(f"Changed {counted(len(rewrites), 'file')}. The plan is now out of date: make a new one.")

    def _say(self, text: str, style: str | None = None) -> None:
        self.console.print(safe(text), style=style)
