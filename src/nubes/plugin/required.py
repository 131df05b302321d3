"""Names a required argument that is set to null. Terraform lets that pass, then blames the provider for the plan."""

from collections.abc import Iterator, Mapping

from nubes.common.messages import Message, tr
from nubes.plugin.diagnostics import AttributePath, Diagnostics
from nubes.plugin.schema import Attribute, Nested, Object, Schema


def refuse_nulls(type_name: str, config: Object, planned: Object, schema: Schema, diagnostics: Diagnostics) -> None:
    """Adds an error for each required argument that is null, while the plan has a value for it."""
    for path in _nulls(config, planned, schema.attributes):
        message = Message(
            tr("{argument} must not be null", argument=".".join(map(str, path))),
            tr("It is required. In a generated configuration it is null if its value holds a secret."),
            remedies=[tr("Write its value. Take a secret from a sensitive variable.")],
        )
        diagnostics.add_error(message, subject=type_name, path=path)


def _nulls(config: Object, planned: Object, attributes: Mapping[str, Attribute]) -> Iterator[AttributePath]:
    for name, attribute in attributes.items():
        written, value = config.get(name), planned.get(name)
        if attribute.required and written is None and value is not None:
            yield (name,)
        elif isinstance(attribute.type, Nested) and isinstance(written, dict) and isinstance(value, dict):
            yield from ((name, *path) for path in _nulls(written, value, attribute.type.attributes))
