"""How values and names appear in messages."""

from collections.abc import Iterable, Mapping

from nubes.api.errors import NubesError
from nubes.catalog.resource_types import AttributeSpec
from nubes.common.json_values import as_text
from nubes.common.messages import Message
from nubes.common.secrets import masked_text
from nubes.common.sentinels import UNKNOWN
from nubes.common.terminal import one_line, quoted
from nubes.values.basics import Values

_LONGEST_VALUE = 300


def shown(spec: AttributeSpec, value: object) -> str:
    if value is UNKNOWN:
        return "(known after apply)"
    if value is None:
        return "(not set)"
    if spec.sensitive:
        return "(sensitive)"
    text = masked_text(quoted(value) if isinstance(value, str) else one_line(as_text(value)))
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}..."


def vault_unreadable(failures: Mapping[str, NubesError]) -> Message | None:
    if not failures:
        return None
    reasons = "\n\n".join(f"{quoted(field)}: {error}" for field, error in failures.items())
    detail = "These secrets keep their earlier values, if they had any. The next refresh tries again."
    return Message("some secrets cannot be read from the vault", f"{detail}\n\n{reasons}")


def listing(specs: Iterable[AttributeSpec], values: Values) -> str:
    return "\n".join(f"  - {spec.name}: {shown(spec, values.get(spec.path))}" for spec in specs)


def comparison(specs: Iterable[AttributeSpec], desired: Values, current: Values) -> str:
    return "\n".join(
        f"  - {spec.name}: {shown(spec, desired.get(spec.path))} in the configuration, "
        f"{shown(spec, current.get(spec.path))} in the cloud"
        for spec in specs
    )
