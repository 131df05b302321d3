"""What a provider implements. The server turns any exception from these methods into an error diagnostic."""

from collections.abc import Iterable, Mapping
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


class Provider(Protocol):
    @property
    def schema(self) -> Schema: ...

    @property
    def resources(self) -> Mapping[str, Resource]: ...

    @property
    def data_sources(self) -> Mapping[str, DataSource]: ...

    def validate(self, config: Object, diagnostics: Diagnostics) -> None: ...

    def configure(self, config: Object, diagnostics: Diagnostics) -> None: ...

    def stop(self) -> None:
        """Tells the calls in flight to return what they know, soon. The server does not cancel them on Ctrl-C."""

    def redact(self, text: str) -> str:
        """Masks secrets. The server passes every diagnostic and every line of the log through here."""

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
