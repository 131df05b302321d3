"""Decides whether an instance that is not found is gone. In another account, its absence proves nothing."""

import base64
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from typing import TYPE_CHECKING

from nubes.api.errors import RefusedError
from nubes.common.json_values import as_text, decode_json, lookup
from nubes.common.messages import Message, tr
from nubes.common.terminal import quoted
from nubes.provider.private import Account

if TYPE_CHECKING:
    from nubes.api.client import Client

# How long to wait for Terraform to bring up other instances of the state.
_WITNESS_PAUSES = 40
_PAUSE_SECONDS = 0.05


def account_of(endpoint: str, token: str) -> Account:
    """The endpoint, and the token's `sub` claim if it has one."""
    subject = None
    with suppress(ValueError, IndexError):
        subject = lookup(decode_json(base64.urlsafe_b64decode(token.split(".")[1] + "==")), "sub")
    return Account(endpoint, as_text(subject) or None)


class Absence:
    def __init__(self) -> None:
        # The instances of this state, by the account that last saw them.
        self._instances: defaultdict[Account | None, set[str]] = defaultdict(set)
        self._shown: set[str] | None = None
        self._has_waited = False

    def note(self, uid: str, last_seen: Account | None) -> None:
        self._instances[last_seen].add(uid)

    async def confirm(
        self, client: "Client", uid: str, last_seen: Account | None, current: Account, related: Collection[str]
    ) -> Message | None:
        """Raises unless the instance may leave the state. `related` are the instances that the resource refers to."""
        if await client.instances.read(uid) is not None or last_seen == current:
            return None
        if last_seen is None:
            return Message(
                tr("it is not found, and leaves the state"),
                tr(
                    "The API does not know instance {uid}, and the state does not say which account last saw it.",
                    uid=uid,
                ),
                remedies=[tr("If it was not removed on purpose, stop, and check api_endpoint and the token.")],
            )
        self._instances[last_seen].update(related)
        if await self._is_same_account(client, last_seen):
            return None
        raise RefusedError(
            tr("it is not found in this account"),
            tr(
                "It was last seen with other credentials, and this account shows nothing else of this state. "
                "So it may still exist, and it stays in the state."
            ),
            remedies=[
                tr("Check api_endpoint and the token. They may belong to another account."),
                tr("If it is really gone, forget it with `terraform state rm`."),
            ],
            facts={"instance_uid": uid, "last_seen": _described(last_seen), "now": _described(current)},
        )

    async def _is_same_account(self, client: "Client", last_seen: Account) -> bool:
        """A teammate's token shows the instances that the earlier token saw."""
        if self._shown is None:
            self._shown = {row.uid for row in (await client.instances.listing()).with_deleted}
        for _ in range(_WITNESS_PAUSES):
            if self._shown & (self._instances[last_seen] | self._instances[None]):
                return True
            if self._has_waited or not self._shown:
                break
            await client.clock.sleep(_PAUSE_SECONDS)
        self._has_waited = True
        return False


def _described(account: Account) -> str:
    return f"{account.endpoint}, sub {quoted(account.subject)}" if account.subject else account.endpoint
