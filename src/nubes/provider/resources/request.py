"""One request from Terraform about one resource."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass, field

from nubes.common.json_values import as_text
from nubes.common.messages import Message
from nubes.engine.apply.context import OperationContext
from nubes.engine.apply.progress import Progress
from nubes.plugin.diagnostics import AttributePath, Diagnostics
from nubes.provider.private import LeftRunning, Private


@dataclass
class ResourceRequest:
    subject: str  # Terraform folds warnings with the same summary, so each starts with this
    private: Private
    diagnostics: Diagnostics
    # During plan: the top-level attributes that the configuration leaves out, and those that force a replacement.
    omitted: Collection[str] = ()
    requires_replace: tuple[AttributePath, ...] = ()
    # During apply.
    progress: Progress = field(default_factory=Progress)
    context: OperationContext | None = None

    def add_warning(self, message: Message | None, path: AttributePath = ()) -> None:
        if message:
            self.diagnostics.add_warning(message, subject=self.subject, path=path)

    def add_error(self, message: Message, path: AttributePath = ()) -> None:
        self.diagnostics.add_error(message, subject=self.subject, path=path)

    def earlier_job(self, operation: str, cause: object) -> str | None:
        """The job that an earlier run started for this same change. A job of this run is saved under it in turn."""
        digest = self.progress.causes[operation] = hashlib.sha256(as_text(cause).encode()).hexdigest()
        job = self.private.left_running.get(operation)
        return job.uid if job and job.cause == digest else None

    def save_running_job(self, error: BaseException) -> None:
        job = self.progress.running_job(error)
        if job and job.uid and job.operation in self.progress.causes:
            self.private.left_running[job.operation] = LeftRunning(job.uid, self.progress.causes[job.operation])
