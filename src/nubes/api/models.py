"""The platform's replies, typed. Only the fields that we use are read, and any but an id may be missing."""

from enum import StrEnum
from typing import Any, TypeAlias, TypeVar

import msgspec
from msgspec import Struct

from nubes.api.errors import unexpected_reply
from nubes.catalog.model import Code, Params
from nubes.common.json_values import as_text, lookup
from nubes.common.messages import tr
from nubes.common.terminal import printable

_T = TypeVar("_T")


class Status(StrEnum):
    """What an instance is doing, as `classify` reads it from the platform's text and flags."""

    DELETED = "deleted"
    CREATING = "creating"
    PENDING = "pending"
    NOT_CREATED = "not created"
    FAILED = "failed"
    SUSPENDED = "suspended"
    RUNNING = "running"
    UNKNOWN = "unknown"


def classify(text: str, *, busy: bool = False, is_created: bool | None = None, is_deleted: bool = False) -> Status:
    """Reads the platform's free-form status. [CONFIDENCE: 85%] for running, suspended, not created and deleted."""
    text = text.strip().lower().replace("_", " ").replace("notcreated", "not created")
    if is_deleted or text == "deleted":
        return Status.DELETED
    if text == "creating" or (busy and (is_created is False or text == "not created")):
        return Status.CREATING
    if busy or "pending" in text or text in ("modifying", "suspending", "deleting", "processing"):
        return Status.PENDING
    if is_created is False or "not created" in text:
        return Status.NOT_CREATED
    if any(word in text for word in ("failed", "error", "не удалось", "не заполнена")):
        return Status.FAILED
    if "suspend" in text:
        return Status.SUSPENDED
    if "running" in text or text in ("active", "deployed") or text.startswith("работ"):
        return Status.RUNNING
    return Status.UNKNOWN


class _Summary(Struct, frozen=True, kw_only=True, rename="camel"):
    """The fields that both the listing and an instance have."""

    instance_uid: str
    display_name: str | None = None
    service_id: int | None = None
    explained_status: str | None = None
    is_deleted: bool | None = None

    @property
    def uid(self) -> str:
        return self.instance_uid.lower()

    @property
    def name(self) -> str:
        return self.display_name or ""

    @property
    def status_raw(self) -> str:
        return printable(self.explained_status or "").strip()


class InstanceSummary(_Summary, frozen=True, kw_only=True):
    """One line of the listing. It has no busy flags, so decisions go by the instance itself."""

    svc: str | None = None
    last_operation: str | None = None
    last_operation_uid: str | None = None
    instance_config_dt_created: str | None = None

    @property
    def status(self) -> Status:
        return classify(self.explained_status or "", is_deleted=bool(self.is_deleted))


class AvailableOperation(Struct, frozen=True, rename="camel"):
    """An operation that an instance offers now."""

    operation: str
    svc_operation_id: int | None = None


class Instance(_Summary, frozen=True, kw_only=True):
    """One instance, as GET /instances/{uid} gives it."""

    is_created: bool | None = None
    operation_is_pending: bool | None = None
    operation_is_in_progress: bool | None = None
    available_operations: tuple[AvailableOperation, ...] | None = None
    state: Any = None

    @property
    def busy(self) -> bool:
        return bool(self.operation_is_pending or self.operation_is_in_progress)

    @property
    def status(self) -> Status:
        text, is_deleted = self.explained_status or "", bool(self.is_deleted)
        return classify(text, busy=self.busy, is_created=self.is_created, is_deleted=is_deleted)

    @property
    def params(self) -> Params:
        return self._part("params")

    @property
    def out(self) -> dict[str, Any]:
        return self._part("out")

    @property
    def vault(self) -> dict[str, Any]:
        return self._part("vault")

    @property
    def vault_fields(self) -> list[str]:
        fields = self.vault.get("fields")
        return [as_text(field) for field in fields] if isinstance(fields, list) else []

    @property
    def text_may_lag(self) -> bool:
        """Whether the status text contradicts the rest of the reply. [CONFIDENCE: 40%] It can lag after a job."""
        if self.status is Status.NOT_CREATED:
            return bool(self.params) if self.is_created is None else self.is_created
        is_suspended = lookup(self.state, "isSuspended")
        return (self.status, is_suspended) in ((Status.RUNNING, True), (Status.SUSPENDED, False))

    def offer(self, operation: str) -> AvailableOperation | None:
        """The available operation of this name, if the instance offers it."""
        return next((offer for offer in self.available_operations or () if offer.operation == operation), None)

    def at_rest(self) -> "Instance":
        """The instance without its busy flags."""
        return msgspec.structs.replace(self, operation_is_pending=False, operation_is_in_progress=False)

    def _part(self, name: str) -> dict[Any, Any]:
        part = lookup(self.state, name)
        return part if isinstance(part, dict) else {}


class Stage(Struct, frozen=True, rename="camel"):
    """One step of a job."""

    stage: str | None = None
    stage_msg: Any = None
    dt_finish: str | None = None
    is_successful: bool | None = None

    @property
    def finished(self) -> bool:
        return is_set(self.dt_finish)


class OperationRecord(Struct, frozen=True, rename="camel"):
    """One operation, and its job once it has been run."""

    operation: str | None = None
    svc_operation_id: int | None = None
    dt_created: str | None = None
    submit_result: str | int | None = None
    dt_start: str | None = None
    dt_finish: str | None = None
    is_pending: bool | None = None
    is_in_progress: bool | None = None
    is_successful: bool | None = None
    error_log: Any = None
    stages: tuple[Stage, ...] | None = None

    @property
    def finished(self) -> bool:
        return is_set(self.dt_finish)

    @property
    def submitted(self) -> bool:
        """Whether the operation has been run."""
        marks = (self.submit_result, self.dt_start, self.dt_finish)
        return bool(self.is_pending or self.is_in_progress) or any(map(is_set, marks))

    @property
    def submission_refused(self) -> bool:
        """Whether the job runner refused the job. [CONFIDENCE: 70%] Such a job may never get a finish time."""
        return is_set(self.submit_result) and str(self.submit_result) not in ("200", "201")


class StageDetails(Stage, frozen=True, rename="camel"):
    """A stage, with what only a report needs."""

    duration: Any = None


class JobDetails(OperationRecord, frozen=True, rename="camel"):
    """An operation, with what only a report needs. An apply does not ask for these fields, so none can fail it."""

    duration: Any = None
    updater_login: Any = None
    updater_shortname: Any = None
    stages: tuple[StageDetails, ...] | None = None


class FormParam(Struct, frozen=True, rename="camel"):
    """One parameter of an operation, as the platform has it today."""

    id: int = msgspec.field(name="svcOperationCfsParamId")
    code: Code = msgspec.field(name="svcOperationCfsParam")
    data_type: str | None = None
    is_required: bool | None = None
    default_value: Any = None
    data_descriptor: Any = None

    @property
    def field_codes(self) -> list[str]:
        return list(self.data_descriptor) if isinstance(self.data_descriptor, dict) else []


# The parameters that an operation takes.
OperationSchema: TypeAlias = tuple[FormParam, ...]
# Parameter code to its value on the wire.
Payload: TypeAlias = dict[Code, str]


def unwrap(content: Any, wrapper: str, shape: type[_T], what: str) -> _T:
    """Types the part of a reply under the key `wrapper`. `what` is the request, for the BadReplyError."""
    try:
        return msgspec.convert(lookup(content, wrapper), shape, strict=False)
    except msgspec.ValidationError as error:
        cause = tr(
            '{request}: "{key}" in the reply is not as expected: {reason}.',
            request=what,
            key=wrapper,
            reason=str(error),
        )
        raise unexpected_reply(cause) from None


def is_set(value: object) -> bool:
    """Whether a field of a reply has a value. The platform spells null in three ways."""
    return value not in (None, "", "null")
