"""How far one resource's apply has got. After a failure or Ctrl-C, the state is made from this record."""

from dataclasses import dataclass, field

from nubes.api.errors import is_final
from nubes.api.models import Instance
from nubes.api.waiting import Job
from nubes.catalog.model import ValuePath
from nubes.values.basics import Values


@dataclass
class Progress:
    # The latest job, and the names of the operations that have succeeded.
    job: Job = field(default_factory=Job)
    done: list[str] = field(default_factory=list)
    # The instance as it was last read.
    instance: Instance | None = None

    # For a create. `id` is the id that the state would give the new object.
    id: str | None = None
    create_operation: str | None = None
    create_uid: str | None = None
    sent: Values = field(default_factory=dict)
    # The object is in the cloud, at least as a draft, and belongs to this resource.
    exists: bool = False
    # The request for a draft was sent, and its outcome is not known.
    draft_may_exist: bool = False
    # The UUID of the instance that is being adopted.
    adopting: str | None = None

    # For an update, by operation: the paths of the values that it changes, and a digest of the change.
    changed_by: dict[str, list[ValuePath]] = field(default_factory=dict)
    causes: dict[str, str] = field(default_factory=dict)

    def running_job(self, error: BaseException) -> Job | None:
        """The job that may still be running after this error."""
        return self.job if self.job.may_have_started and not is_final(error) else None

    def create_is_unfinished(self, error: BaseException) -> bool:
        """Whether the state must keep the object, although its create has ended in this error."""
        if self.exists:
            return True
        if self.create_operation is None:
            return False
        if self.job.operation != self.create_operation:
            return self.create_uid is not None or self.create_operation in self.done
        if self.create_operation in self.done:
            return True
        is_earlier_job = self.create_uid is not None and self.job.uid == self.create_uid
        return self.job.may_have_started if is_earlier_job else self.running_job(error) is not None

    @property
    def create_job_uid(self) -> str | None:
        """The UUID of the create's operation, be it of this run or of an earlier one."""
        own = self.job.uid if self.job.operation == self.create_operation else None
        return own or self.create_uid
