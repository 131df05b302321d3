"""How values and names appear in messages."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from nubes.api.errors import NubesError
from nubes.api.replies import printable
from nubes.catalog.resource_types import Leaf
from nubes.common.secrets import masked_text
from nubes.values.basics import UNKNOWN, Values, as_text

_LONGEST_VALUE = 300


@dataclass(frozen=True)
class Note:
    """Something that the user should hear of. The caller adds the resource's name."""

    summary: str
    detail: str


def one_line(text: str) -> str:
    """Names come from people and from the cloud, and must not pose as further lines of a message."""
    return " ".join(printable(text).split())


def quoted(value: object) -> str:
    return f'"{one_line(as_text(value))}"'


def shown(leaf: Leaf, value: object) -> str:
    if value is UNKNOWN:
        return "(known after apply)"
    if value is None:
        return "(not set)"
    if leaf.sensitive:
        return "(sensitive)"
    text = masked_text(quoted(value) if isinstance(value, str) else one_line(as_text(value)))
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}..."


def vault_unreadable(failures: Mapping[str, NubesError]) -> Note | None:
    if not failures:
        return None
    reasons = "\n\n".join(f"{quoted(field)}: {error}" for field, error in failures.items())
    detail = "These secrets keep their earlier values, if they had any. The next refresh tries again."
    return Note("some secrets cannot be read from the vault", f"{detail}\n\n{reasons}")


def listing(leaves: Iterable[Leaf], values: Values) -> str:
    return "\n".join(f"  - {leaf.name}: {shown(leaf, values.get(leaf.path))}" for leaf in leaves)


def comparison(leaves: Iterable[Leaf], wanted: Values, held: Values) -> str:
    return "\n".join(
        f"  - {leaf.name}: {shown(leaf, wanted.get(leaf.path))} in the configuration, "
        f"{shown(leaf, held.get(leaf.path))} in the cloud"
        for leaf in leaves
    )
