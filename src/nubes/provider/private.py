"""A resource's private state. It is never empty, which is how a replacement's second plan is told from a create."""

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from nubes.common.messages import tr
from nubes.engine.apply.hidden_values import HiddenCopy
from nubes.plugin.contract import ProviderError
from nubes.values.basics import Values

FORMAT = 2


class LeftRunning(Struct, frozen=True):
    """A job whose end an earlier run did not see."""

    uid: str
    cause: str  # a digest of what set it off


class Account(Struct, frozen=True, omit_defaults=True):
    """Whose credentials have seen an instance. It holds no secret."""

    endpoint: str
    subject: str | None = None  # the token's `sub` claim


class Private(Struct, kw_only=True, omit_defaults=True):
    format: int
    # Reference key to the UUID that a display name stood for.
    refs: dict[str, str] = {}
    # Leaves and triggers whose first value is only recorded, since the resource came from outside.
    unrecorded: set[str] = set()
    # Under secrets_in_state = false: the secret arguments that the cloud showed whole at the last refresh.
    shown_secrets: set[str] = set()
    # Imported, and not applied since.
    imported: bool = False
    # False for a subresource that its parent did not show, even right after the create.
    listed: bool = True
    # For a subresource from the Go provider: the values in its state that the cloud did not hold at the switch.
    inherited: Values = {}
    # By operation.
    left_running: dict[str, LeftRunning] = {}
    # The values of the resource's instance that the platform never returns.
    hidden: HiddenCopy | None = None
    # The account that last saw the resource's instance.
    account: Account | None = None
    # The display name of the instance that the resource lives on, for messages.
    parent_name: str | None = None
    # In an update's plan: how the second plan of a replacement finds the first.
    update_ticket: int | None = None
    # In a create's plan, whose bytes the delete of a replacement gets: that fact, and the new resource's identity.
    is_replaced: bool = False
    successor: str | None = None
    # Also there: the old resource's identity, if it stands for the same object. The two may be spelled differently.
    namesake: str | None = None
    # In a create's plan that cannot tell which tainted resource it replaces: the private state of each, by id.
    tainted: dict[str, "Private"] = {}

    def of_predecessor(self, id_: str) -> "Private":
        """What the delete of this resource is to use: its own private state, if the plan has brought that along."""
        own = self.tainted.get(id_, self)
        return replace(own, is_replaced=self.is_replaced, successor=self.successor, namesake=self.namesake, tainted={})

    def encode(self) -> bytes:
        return msgspec.json.encode(self, order="sorted")


class _Header(Struct):
    format: int


class _Format1(Struct):
    # A modifier's copy of its parent's hidden values, of no known age.
    siblings: Values = {}


def new_private() -> Private:
    return Private(format=FORMAT)


def decode_private(stored: bytes) -> Private | None:
    """None for what another provider has stored, which is usually nothing."""
    try:
        version = msgspec.json.decode(stored, type=_Header).format
        if version <= FORMAT:
            private = msgspec.json.decode(stored, type=Private)
            if version == 1 and (siblings := msgspec.json.decode(stored, type=_Format1).siblings):
                private.hidden = HiddenCopy({path: value for path, value in siblings.items() if value is not None})
            private.format = FORMAT
            return private
    except (msgspec.DecodeError, RecursionError, UnicodeDecodeError):
        return None
    raise ProviderError(
        tr("The state is from a newer version of the provider"),
        tr(
            "Its private data has format {version}, and this version reads up to {newest}.",
            version=version,
            newest=FORMAT,
        ),
        remedies=[tr("Upgrade the provider.")],
    )
