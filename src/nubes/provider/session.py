"""What one plugin process shares: its settings, its client, and the way that failures and Ctrl-C are reported."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from contextlib import asynccontextmanager
from dataclasses import fields
from typing import TYPE_CHECKING

from nubes.api.backoff import Clock, SystemClock
from nubes.api.connection import Connection
from nubes.api.errors import NubesError, SettingsError, StoppedError
from nubes.catalog.catalog import Catalog
from nubes.catalog.resource_types import InstanceType
from nubes.common.messages import Message, tr
from nubes.common.secrets import Redactor
from nubes.common.settings import Settings
from nubes.engine.apply.context import OperationContext, RunMemory
from nubes.engine.apply.progress import Progress
from nubes.plugin.diagnostics import Diagnostics
from nubes.plugin.schema import Object
from nubes.provider.absence import Absence, account_of
from nubes.provider.apply_tracker import ApplyTracker
from nubes.provider.partial_state import Hint
from nubes.provider.plan_tracker import PlanTracker
from nubes.provider.private import Account

if TYPE_CHECKING:
    import httpx

    from nubes.api.client import Client

# Given the failure, says what it leaves behind.
OnFailure = Callable[[Exception], Awaitable[Hint]]
# Shows one line of a job's progress.
Show = Callable[[str], None]


class Session:
    def __init__(
        self,
        catalog: Catalog,
        clock: Clock | None = None,
        network: "httpx.AsyncBaseTransport | None" = None,
        terminal: Show | None = None,
    ) -> None:
        """`terminal` gets the progress of the resources' jobs."""
        self.catalog = catalog
        self.arguments = Settings()
        self.redactor = Redactor()
        self._clock = clock or SystemClock()
        self.plan_tracker = PlanTracker(self._clock)
        self.apply_tracker = ApplyTracker()
        self.memory = RunMemory()
        self.absence = Absence()
        # By UUID, so that a message can call a parent by its name.
        self.instance_names: dict[str, str] = {}
        # The instance's UUID and the path of each hidden value that some resource's state has been seen to hold.
        self.secrets_seen_in_state: set[tuple[str, str]] = set()
        # Whether `nubes_credentials` has given no value, which OpenTofu passes on as null.
        self.lacks_credentials = False
        self.account = Account(endpoint="")
        self._network = network
        self._terminal = terminal
        self._client: Client | None = None
        self._unknown: list[str] = []
        self._stopped = False
        self._calls: set[asyncio.Timeout] = set()

    def configure(self, arguments: Settings, unknown: Collection[str] = ()) -> None:
        """Raises SettingsError."""
        self.arguments = arguments
        needed = {"secrets_in_state", *(field.name for field in fields(Connection))}
        self._unknown = sorted(name for name in unknown if name.removeprefix("api_") in needed)
        self.redactor.add([arguments.api_token, arguments.s3_secret_key])
        arguments.check("operation_timeout", "log_level", "secrets_in_state")
        if not self._unknown:
            connection = Connection.from_settings(arguments)
            self.account = account_of(connection.endpoint, connection.read_token())

    @property
    def client(self) -> "Client":
        """Made on first use, since importing the HTTP library is a good part of a launch."""
        if self._unknown:
            # A default must not stand in: the token would go to another host, or secrets into the state.
            raise SettingsError(
                self._unknown[0],
                tr("Its value is not known until apply. Apply what it depends on first, with -target."),
            )
        if self._client is None:
            from nubes.api.client import Client

            self._client = Client(Connection.from_settings(self.arguments), self.redactor, self._clock, self._network)
        return self._client

    def instance_type(self, service_id: int | None) -> InstanceType | None:
        """The type of a service's instances, if the service is known and the catalogue has it."""
        return None if service_id is None else self.catalog.instances.get(service_id)

    def operation_context(
        self, service_id: int | None, resource: Object, progress: Progress, show: Show | None = None
    ) -> OperationContext:
        """The context for a resource's jobs. Their progress goes to `show`, or else to the terminal."""
        job = progress.job
        seconds, job.log_level = self._limits(resource)
        # A job that is picked up is reported before its instance is read.
        job.instance_name = resource.get("resource_name") or self._name_in(resource.get("id"), progress.id)
        if target := show or self._terminal:
            job.show = lambda line: target(self.redactor.redact_message(line))
        resource_type = self.instance_type(service_id)
        return OperationContext(self.client, service_id, seconds, resource_type, progress, self.memory)

    @asynccontextmanager
    async def reporting(
        self, subject: str, diagnostics: Diagnostics, on_failure: OnFailure | None = None
    ) -> AsyncIterator[None]:
        """Ends the block on Ctrl-C, and turns any failure into an error, so that the caller can still return state."""
        try:
            async with self.stoppable():
                yield
        except Exception as error:
            body, facts = await on_failure(error) if on_failure else ([], {})
            if isinstance(error, NubesError):
                diagnostics.add_error(error.message.extended(*body, facts=facts), subject=subject)
            else:
                diagnostics.bug(error, subject, Message("", *body, facts=facts))

    @asynccontextmanager
    async def stoppable(self) -> AsyncIterator[None]:
        call = asyncio.timeout(0 if self._stopped else None)
        try:
            async with call:
                self._calls.add(call)
                yield
        except TimeoutError:
            if not call.expired():
                raise
            raise StoppedError(
                tr("interrupted"), tr("Terraform was told to stop."), remedies=[tr("Run it again to go on.")]
            ) from None
        finally:
            self._calls.discard(call)

    def stop(self) -> None:
        if not self._stopped:
            self._stopped = True
            for call in self._calls:
                call.reschedule(0)

    async def close(self) -> None:
        if self._client:
            await self._client.transport.close()

    def _name_in(self, *ids: object) -> str:
        """The name of the instance whose UUID starts one of these ids, if it is known."""
        names = (self.instance_names.get(str(id_).lower().partition(":")[0]) for id_ in ids)
        return next(filter(None, names), "")

    def _limits(self, resource: Object) -> tuple[float, str]:
        own = self.arguments.overridden({name: resource.get(name) for name in ("operation_timeout", "log_level")})
        return own.operation_timeout, own.log_level
