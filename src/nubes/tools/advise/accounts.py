"""Sorts a plan's resources into accounts, and connects to those that can be read.

Every request goes to the endpoint of the environment. A plan is never trusted to say where a token goes.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import AsyncExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Final

from nubes.advisor.cloud import Cloud
from nubes.advisor.plan_file.contents import Plan
from nubes.advisor.plan_file.providers import PROVIDER, ProviderBlock
from nubes.advisor.resources import Resource
from nubes.api.client import Client
from nubes.api.connection import Connection
from nubes.api.errors import NubesError, SettingsError
from nubes.api.listing import Listing
from nubes.common.messages import Text, tr
from nubes.common.secrets import Redactor, masked_text
from nubes.common.sentinels import is_known
from nubes.common.settings import Settings
from nubes.common.terminal import one_line

_NO_BLOCK: Final = ProviderBlock(PROVIDER, PROVIDER, None, (), {})
_COMPUTED_ENDPOINT = tr(
    "The provider block computes api_endpoint, and the plan does not hold it. Check that "
    "NUBES_API_ENDPOINT names the same API."
)


@dataclass
class PlannedAccount:
    """The resources of a plan that are in one account."""

    blocks: list[ProviderBlock]
    members: dict[Resource, ProviderBlock] = field(default_factory=dict)
    client: Client | None = None  # None if the review is offline, or the account cannot be read
    listing: Listing = field(default_factory=Listing)
    failure: NubesError | None = None

    def cloud(self) -> Cloud:
        def connect() -> Client:
            if self.failure:
                raise self.failure.copy()
            assert self.client
            return self.client

        return Cloud(connect, Settings()) if self.client or self.failure else Cloud()

    def holds(self, resource: Resource) -> bool:
        """Whether the account has the resource's instance, or its parent. Every id starts with that UUID."""
        return str((resource.prior or {}).get("id")).split(":")[0].lower() in self.listing.by_uid


class UnknownAccountError(NubesError):
    """The plan does not tell which account some resources are in."""


class _OrphanError(UnknownAccountError):
    def __init__(self) -> None:
        super().__init__(tr("The resource has left the configuration, and no account that was read has its instance."))


def blocks_in_use(plan: Plan) -> list[ProviderBlock]:
    """Returns the provider blocks that the resources may belong to. An empty one stands in if there is none."""
    used = list(dict.fromkeys(plan.providers.values()))
    # A resource that has left the configuration may belong to a block that no other resource uses.
    blocks = list(plan.provider_blocks.values()) if None in used or not used else list(filter(None, used))
    return blocks or [_NO_BLOCK]


@dataclass
class Accounts:
    """Finds and opens the accounts of one plan."""

    plan: Plan
    folder: Path
    redactor: Redactor
    # Whether to read a token file that a block names. Only a configuration that has just been run may choose a file.
    reads_token_files: bool = False

    def offline(self) -> list[PlannedAccount]:
        accounts = self._by_settings()
        self._place_orphans(accounts)
        return accounts

    async def connect(self, stack: AsyncExitStack) -> list[PlannedAccount]:
        """Lists each account. Raises NubesError if none can be read, or a CI job would pass on an expired token."""
        accounts = self._by_settings()
        for account in accounts:
            await self._open(account, stack, is_alone=len(accounts) == 1)
        failures = [one.failure for one in accounts if one.failure]
        if len(failures) == len(accounts):
            raise next((one for one in failures if not isinstance(one, UnknownAccountError)), failures[0])
        accounts = _merged(accounts)
        self._place_orphans(accounts)
        return accounts

    def notes(self, accounts: list[PlannedAccount]) -> Iterator[Text]:
        for account in accounts:
            if account.failure and not isinstance(account.failure, _OrphanError):
                yield tr(
                    "The account of the provider block {blocks} cannot be read, so it is checked from the plan alone.",
                    blocks=", ".join(one_line(block.key) for block in account.blocks),
                )
            is_computed = any(not is_known(block.arguments.get("api_endpoint")) for block in account.blocks)
            if account.client and is_computed and not Settings().text("api_endpoint"):
                yield _COMPUTED_ENDPOINT

    def _by_settings(self) -> list[PlannedAccount]:
        accounts: dict[Hashable, PlannedAccount] = {}
        account_of: dict[ProviderBlock, PlannedAccount] = {}
        for block in blocks_in_use(self.plan):
            account_of[block] = accounts.setdefault(_identity(block), PlannedAccount([]))
            account_of[block].blocks.append(block)
        for resource, its_block in self.plan.providers.items():
            if its_block:
                account_of[its_block].members[resource] = its_block
        return list(accounts.values())

    def _place_orphans(self, accounts: list[PlannedAccount]) -> None:
        """Finds the account of each resource whose block is gone, by its id."""
        unknown = PlannedAccount(accounts[0].blocks[:1], failure=_OrphanError())
        for resource, block in self.plan.providers.items():
            if block is None:
                holders = accounts if len(accounts) == 1 else [one for one in accounts if one.holds(resource)]
                account = next(iter(holders), unknown)
                account.members[resource] = account.blocks[0]
        if unknown.members:
            accounts.append(unknown)

    async def _open(self, account: PlannedAccount, stack: AsyncExitStack, *, is_alone: bool) -> None:
        block = account.blocks[0]
        attempts: list[Callable[[], Connection]] = [lambda: self._connection(block)]
        if is_alone and _credential(block) and (Settings().api_token or Settings().api_token_file):
            # The block's token may be computed, or may have expired since the plan was made.
            attempts.append(lambda: _our_connection(block))
        for attempt in attempts:
            try:
                client = await stack.enter_async_context(Client(attempt(), self.redactor))
                account.listing = await client.instances.listing()
            except NubesError as error:
                account.failure = error
            else:
                account.client, account.failure = client, None
                return

    def _connection(self, block: ProviderBlock) -> Connection:
        ours, credential = _our_connection(block), _credential(block)
        if credential is None:
            return ours
        name, value = credential
        if name == "api_token" and isinstance(value, str):
            return replace(ours, token=value, token_file=None)
        if isinstance(value, str) and self.reads_token_files:
            return replace(ours, token_file=self.folder / (Settings({name: value}).api_token_file or value))
        raise UnknownAccountError(
            tr(
                "The provider block {block} sets {argument}, and the token is not in the plan.",
                block=one_line(block.key),
                argument=name,
            ),
            remedies=[tr("If the plan has one account, set NUBES_API_TOKEN or NUBES_API_TOKEN_FILE to its token.")],
        )


def _our_connection(block: ProviderBlock) -> Connection:
    """Returns the connection of the environment. Raises SettingsError if the block is for another API."""
    ours, planned = Connection.from_settings(), _endpoint(block)
    if planned not in (None, ours.endpoint):
        raise SettingsError(
            "api_endpoint",
            tr(
                "The plan's provider block names {planned}, but this command would ask {ours}. Set "
                "NUBES_API_ENDPOINT to the plan's, or use --offline.",
                planned=masked_text(one_line(str(planned))),
                ours=ours.endpoint,
            ),
        )
    return ours


def _endpoint(block: ProviderBlock) -> str | None:
    written = block.arguments.get("api_endpoint")
    return (written.strip().rstrip("/?") or None) if isinstance(written, str) else None


def _credential(block: ProviderBlock) -> tuple[str, object] | None:
    """Returns the argument that gives a block a token of its own, and its value. None if it has the environment's."""
    ours = Settings()
    for name in ("api_token_file", "api_token"):
        value = block.arguments.get(name)
        if value not in (None, ""):
            is_ours = value == ours.text(name) and (name == "api_token_file" or not ours.api_token_file)
            return None if is_ours else (name, value)
    return None


def _identity(block: ProviderBlock) -> Hashable:
    """Returns what is equal for blocks that are surely in one account."""
    credential = _credential(block)
    if credential and not isinstance(credential[1], str):
        return block
    ours = Settings()
    return _endpoint(block) or (ours.text("api_endpoint") or Settings.api_endpoint.default).rstrip("/?"), credential


def _merged(accounts: list[PlannedAccount]) -> list[PlannedAccount]:
    """Joins the accounts that prove to be one: two tokens list the same instance, or one lists the other's."""
    merged: list[PlannedAccount] = []
    for account in sorted(accounts, key=lambda one: one.client is None):
        same = next((one for one in merged if _is_same(one, account)), None)
        if same is None:
            merged.append(account)
        else:
            same.blocks += account.blocks
            same.members |= account.members
    return merged


def _is_same(readable: PlannedAccount, other: PlannedAccount) -> bool:
    if isinstance(other.failure, UnknownAccountError):
        return any(map(readable.holds, other.members))
    return not readable.listing.by_uid.keys().isdisjoint(other.listing.by_uid)
