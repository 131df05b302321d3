"""The errors and warnings of one call. They stay messages until the servicer renders and masks them."""

import logging
import traceback
from dataclasses import dataclass
from pathlib import PurePath
from typing import Literal, TypeAlias

from nubes.common.messages import Message, Paragraph, tr

log = logging.getLogger(__name__)

# Attribute names and list indexes, from the top of the resource down.
AttributePath: TypeAlias = tuple[str | int, ...]


@dataclass(frozen=True, slots=True)
class Diagnostic:
    """A message for Terraform to show. `subject` names the resource, and goes before the summary."""

    severity: Literal["error", "warning"]
    message: Message
    subject: str = ""
    path: AttributePath = ()

    @property
    def summary(self) -> str:
        return f"{self.subject}: {self.message.summary}" if self.subject else self.message.summary

    @property
    def detail(self) -> str:
        return self.message.detail


class Diagnostics(list[Diagnostic]):
    def add_error(self, message: Message, *, subject: str = "", path: AttributePath = ()) -> None:
        self.append(Diagnostic("error", message, subject, path))

    def add_warning(self, message: Message, *, subject: str = "", path: AttributePath = ()) -> None:
        self.append(Diagnostic("warning", message, subject, path))

    def add_bug(self, *body: "Paragraph | None") -> None:
        """Reports a fault of the provider itself."""
        remedy = tr("Your configuration is not at fault. Please report this message to the provider's maintainers.")
        self.add_error(Message(tr("Bug in the provider"), *body, remedies=[remedy]))

    def bug(self, error: BaseException, subject: str = "", recovery_hint: "Paragraph | None" = None) -> None:
        """Reports an unexpected exception as a bug, and logs its full traceback."""
        log.error("Unexpected exception in %s", subject or "the provider", exc_info=error)
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        frame = traceback.extract_tb(error.__traceback__)[-1]
        place = "/".join(PurePath(frame.filename).parts[-2:]) + f":{frame.lineno}"
        if subject:
            where = tr("It happened at {place}, for {subject}.", place=place, subject=subject)
        else:
            where = tr("It happened at {place}.", place=place)
        self.add_bug(
            f"{type(error).__name__}: {error}",
            where,
            recovery_hint,
            tr("With TF_LOG_PROVIDER=ERROR, Terraform's log has the full traceback."),
        )

    @property
    def failed(self) -> bool:
        return any(diagnostic.severity == "error" for diagnostic in self)
