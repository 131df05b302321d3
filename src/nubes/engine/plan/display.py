"""How the values of attributes appear in messages."""

from collections.abc import Iterable, Mapping

from nubes.api.errors import NubesError
from nubes.catalog.resource_types import AttributeSpec
from nubes.common.json_values import as_text
from nubes.common.messages import Bullets, Message, Text, bullets, tr
from nubes.common.secrets import masked_text
from nubes.common.sentinels import UNKNOWN
from nubes.common.terminal import one_line, quoted
from nubes.values.basics import Values

_LONGEST_VALUE = 300


def shown(spec: AttributeSpec, value: object) -> Text | str:
    """The value on one line, with no secret. The labels in brackets are Terraform's own, where it has one."""
    if value is UNKNOWN:
        return "(known after apply)"
    if value is None:
        return tr("(not set)")
    if spec.sensitive:
        return "(sensitive)"
    text = masked_text(quoted(value) if isinstance(value, str) else one_line(as_text(value)))
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}..."


def vault_unreadable(failures: Mapping[str, NubesError]) -> Message | None:
    """The warning about the secrets that could not be read, if there are any."""
    if not failures:
        return None
    return Message(
        tr("some secrets cannot be read from the vault"),
        tr("These secrets keep their earlier values, if they had any. The next refresh tries again."),
        bullets(Message(quoted(field), error.message) for field, error in failures.items()),
    )


def listing(specs: Iterable[AttributeSpec], values: Values) -> Bullets:
    """A list of attributes with their values."""
    return bullets(tr("{name}: {value}", name=spec.name, value=shown(spec, values.get(spec.path))) for spec in specs)


def comparison(specs: Iterable[AttributeSpec], desired: Values, current: Values) -> Bullets:
    """A list of attributes, each with its value in the configuration and in the cloud."""
    return bullets(
        tr(
            "{name}: {desired} in the configuration, {current} in the cloud",
            name=spec.name,
            desired=shown(spec, desired.get(spec.path)),
            current=shown(spec, current.get(spec.path)),
        )
        for spec in specs
    )
