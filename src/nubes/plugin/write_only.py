"""Refuses write-only arguments for a CLI that lacks them, which would store the secret or blame the provider."""

from collections.abc import Iterator, Mapping

from nubes.common.messages import Message, tr
from nubes.common.sentinels import UNKNOWN
from nubes.plugin.diagnostics import AttributePath, Diagnostics
from nubes.plugin.schema import Attribute, Nested, Object, Schema


def refuse(type_name: str, config: Object, schema: Schema, diagnostics: Diagnostics, *, unknown_too: bool) -> None:
    """Adds an error for each write-only argument that is set."""
    for path, value in _written(config, schema.attributes, ()):
        if unknown_too or value is not UNKNOWN:
            # With a path, Terraform would quote the line that holds the secret.
            diagnostics.add_error(_too_old(".".join(map(str, path))), subject=type_name)


def _written(
    config: Object, attributes: Mapping[str, Attribute], parent: AttributePath
) -> Iterator[tuple[AttributePath, object]]:
    for name, attribute in attributes.items():
        value, path = config.get(name), (*parent, name)
        if value is None:
            continue
        if attribute.write_only:
            yield path, value
        elif isinstance(attribute.type, Nested) and isinstance(value, dict):
            yield from _written(value, attribute.type.attributes, path)
        elif isinstance(attribute.type, Nested) and isinstance(value, list):
            for index, item in enumerate(value):
                if isinstance(item, dict):
                    yield from _written(item, attribute.type.attributes, (*path, index))


def _too_old(argument: str) -> Message:
    return Message(
        tr("{argument} needs Terraform or OpenTofu 1.11 or later", argument=argument),
        tr("It is a write-only argument, and this version cannot keep its value out of the plan and the state."),
        remedies=[
            tr("Upgrade Terraform or OpenTofu."),
            tr("To stay on this version, use the ordinary argument instead. Its value is stored in the state."),
        ],
    )
