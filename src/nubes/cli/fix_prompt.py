"""`--fix`: shows the diff, asks, and saves."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rich.console import Console

from nubes.advisor.fixes import AnyFix
from nubes.advisor.plan_file.contents import Plan
from nubes.advisor.reports.document import edit_of
from nubes.advisor.reports.wording import edit_text
from nubes.cli.console import fail, safe, say
from nubes.common.messages import Message, Text, tr, trn
from nubes.common.terminal import one_line
from nubes.hcl.editing import NotEditableError
from nubes.hcl.sources import Sources
from nubes.tools.fix.files import Rewrite, save
from nubes.tools.fix.rewrites import Fixer
from nubes.tools.fix.secrets import redactor_for

_STYLES = {"+": "green", "-": "red", "@": "cyan"}


@dataclass(frozen=True)
class FixPrompt:
    """Offers the edits for one plan, and makes those that the user accepts."""

    plan: Plan
    folder: Path
    console: Console
    assume_yes: bool

    def offer_rule_fixes(self, fixes: Sequence[AnyFix]) -> bool:
        """Returns whether it changed a file."""
        if not fixes:
            self._say("")
            self._say(tr("The rules have no edit to offer."))
        elif rewrites := self._show(tr("Edits from the rules:"), fixes):
            return self._save(rewrites, agreed=self.assume_yes or self._ask(tr("Make these edits?")))
        return False

    def offer_model_fixes(self, fixes: Sequence[AnyFix]) -> bool:
        """Returns whether it changed a file."""
        if not fixes or not (rewrites := self._show(tr("Edits that the model proposes:"), fixes)):
            return False
        if self.assume_yes or not sys.stdin.isatty():
            self._say(tr("Not made: a model's edit needs a person's yes. Run --fix in a terminal, without --yes."))
            return False
        return self._save(rewrites, agreed=self._ask(tr("Make the model's edits?")))

    def _show(self, heading: Text, fixes: Sequence[AnyFix]) -> list[Rewrite]:
        # The files are read again, since the rules' edits may have changed them.
        sources = Sources(self.folder)
        fixer = Fixer(self.plan, sources)
        proposal = fixer.propose(fixes)
        self._say("")
        self._say(heading, "bold")
        redactor = redactor_for(self.plan, sources, proposal.rewrites)
        for fix, reason in proposal.by_hand:
            edit = redactor.redact(str(edit_text(edit_of(fix, fixer.locate))))
            self._say(tr("By hand: {edit}", edit=edit))
            why = redactor.redact(one_line(str(reason)))
            say(tr("Not changed: {reason}", reason=why), indent=2, to=self.console)
        if not proposal.by_hand and not proposal.rewrites:
            self._say(tr("The files have these edits already. Make a new plan."))
        for rewrite in proposal.rewrites:
            for line in redactor.redact("\n".join(rewrite.diff())).split("\n"):
                self.console.print(safe(line), style=_STYLES.get(line[:1]))
        return proposal.rewrites

    def _ask(self, question: Text) -> bool:
        self.console.print(f"{question} [y/N] ", end="")
        answer = sys.stdin.readline()
        if not sys.stdin.isatty():
            self._say("")
            if not answer:
                self._say(tr("No answer came. With --yes, nothing is asked."))
        return answer.strip().lower() in ("y", "yes", "д", "да")

    def _save(self, rewrites: Sequence[Rewrite], *, agreed: bool) -> bool:
        if not agreed:
            self._say(tr("Nothing was changed."))
            return False
        try:
            save(rewrites)
        except (OSError, NotEditableError) as error:
            cause = error.message if isinstance(error, NotEditableError) else str(error)
            fail(Message(tr("The edits could not be saved."), cause))
        for rewrite in rewrites:
            self._say(tr("Edited {file}", file=rewrite.file), "green")
        self._say(
            trn(
                "Changed {count} file. The plan is now out of date: make a new one.",
                "Changed {count} files. The plan is now out of date: make a new one.",
                len(rewrites),
            )
        )
        return True

    def _say(self, text: Text | str, style: str | None = None) -> None:
        say(text, style=style, to=self.console)
