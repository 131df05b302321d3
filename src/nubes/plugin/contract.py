"""What a provider implements. The server turns any exception from these methods into an error diagnostic."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Protocol

from nubes.common.messages import Message, MessageError, Paragraph, Text
from nubes.plugin.diagnostics import AttributePath, Diagnostic, Diagnostics
from nubes.plugin.schema import Object, Schema


@dataclass(frozen=True, slots=True)
class Stored:
    """A resource as Terraform keeps it. `state` is None when there is no such resource."""

    state: Object | None
    private: bytes = b""


@dataclass(frozen=True, slots=True)
class Planned:
    """What apply will leave behind. `state` is None for a destroy."""

    state: Object | None
    private: bytes = b""
    requires_replace: tuple[AttributePath, ...] = ()


@dataclass(frozen=True, slots=True)
class Listed:
    """A resource that a query has found. Its identity is made from `state`."""

    display_name: str
    state: Object


class Resource(Protocol):
    @property
    def schema(self) -> Schema: ...

    def validate(self, config: Object, diagnostics: Diagnostics) -> None: ...

    def upgrade(self, version: int, state: Object, diagnostics: Diagnostics) -> Object:
        """Brings stored JSON up to date. The server then drops unknown attributes and fills missing ones with null."""

    async def read(self, current: Stored, diagnostics: Diagnostics) -> Stored: ...

    async def plan(self, prior: Stored, config: Object | None, diagnostics: Diagnostics) -> Planned:
        """Plans a change. `prior.state` is None for a create, and `config` is None for a destroy."""

    async def apply(
        self, prior: Object | None, planned: Planned, config: Object | None, diagnostics: Diagnostics
    ) -> Stored: ...

    async def import_state(self, import_id: str, diagnostics: Diagnostics) -> Stored:
        """Finds the resource that `import_id` names. Terraform calls `read` on the result."""


class DataSource(Protocol):
    @property
    def schema(self) -> Schema: ...

    def validate(self, config: Object, diagnostics: Diagnostics) -> None: ...

    async def read(self, config: Object, diagnostics: Diagnostics) -> Object | None: ...


class EphemeralResource(Protocol):
    """A value that Terraform keeps in no plan and no state. It holds nothing that needs renewing or closing."""

    @property
    def schema(self) -> Schema: ...

    def validate(self, config: Object, diagnostics: Diagnostics) -> None: ...

    async def open(self, config: Object, diagnostics: Diagnostics) -> Object | None:
        """Returns `config` with its computed attributes, which may be unknown. Called at plan, and again at apply."""


class Action(Protocol):
    @property
    def schema(self) -> Schema: ...

    def validate(self, config: Object, diagnostics: Diagnostics) -> None: ...

    async def plan(self, config: Object, diagnostics: Diagnostics) -> None:
        """Checks the action, and changes nothing. `config` may hold unknown values."""

    async def invoke(self, config: Object, progress: Callable[[Text | str], None], diagnostics: Diagnostics) -> None:
        """Runs the action. Terraform prints at once each line that `progress` is given."""


class Identity(Protocol):
    """What names a resource for good. The server makes it from the state of each reply, as an older CLI drops it."""

    @property
    def schema(self) -> Schema:
        """An import must give the attributes that are `required`, and may give those that are `optional`."""

    def of(self, state: Object) -> Object | None:
        """The identity of the resource, or None until that is known."""

    def import_id(self, identity: Object) -> str:
        """The id with which `Resource.import_state` finds the resource that has this identity."""


class ListResource(Protocol):
    """Finds resources for `terraform query`. It has the name of a resource type that has an identity."""

    @property
    def schema(self) -> Schema:
        """The filters."""

    def validate(self, config: Object, diagnostics: Diagnostics) -> None: ...

    async def search(self, config: Object, limit: int, diagnostics: Diagnostics, *, whole: bool) -> list[Listed]:
        """Returns at most `limit` results. Without `whole`, a state needs only what its identity is made from."""


class Provider(Protocol):
    @property
    def schema(self) -> Schema: ...

    @property
    def resources(self) -> Mapping[str, Resource]: ...

    @property
    def data_sources(self) -> Mapping[str, DataSource]: ...

    @property
    def ephemeral_resources(self) -> Mapping[str, EphemeralResource]: ...

    @property
    def actions(self) -> Mapping[str, Action]: ...

    @property
    def list_resources(self) -> Mapping[str, ListResource]: ...

    @property
    def identities(self) -> Mapping[str, Identity]:
        """By the name of the resource type. A type need not have one."""

    def validate(self, config: Object, diagnostics: Diagnostics) -> None: ...

    def configure(self, config: Object, diagnostics: Diagnostics) -> None: ...

    def generate_config(self, type_name: str, state: Object) -> Object:
        """The arguments to write for an imported resource. Terraform writes out whatever is not null."""

    def stop(self) -> None:
        """Tells the calls in flight to return what they know, soon. The server does not cancel them on Ctrl-C."""

    def redact(self, text: str) -> str:
        """Masks secrets. The server passes every diagnostic, line of progress and line of the log through here."""

    async def close(self) -> None: ...


class ProviderError(MessageError):
    """An expected failure, which the server reports in these words instead of as a bug."""

    def __init__(
        self,
        summary: Message | Text | str,
        *body: "Paragraph | None",
        remedies: Iterable[Paragraph] = (),
        subject: str = "",
        path: AttributePath = (),
    ) -> None:
        super().__init__(summary, *body, remedies=remedies)
        self.diagnostic = Diagnostic("error", self.message, subject, path)

    @property
    def summary(self) -> str:
        return self.diagnostic.summary
