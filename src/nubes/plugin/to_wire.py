"""Schemas, paths and diagnostics as protocol messages."""

import json
from collections.abc import Callable, Mapping
from functools import cache

from nubes.plugin import wire_pb2 as wire
from nubes.plugin.diagnostics import AttributePath, Diagnostic
from nubes.plugin.schema import Attribute, Nested, Schema, Type

_NESTING = {"single": wire.Schema.Object.SINGLE, "list": wire.Schema.Object.LIST}
_SEVERITY = {"error": wire.Diagnostic.ERROR, "warning": wire.Diagnostic.WARNING}


def write_schema(message: wire.Schema, schema: Schema) -> None:
    """Writes `schema` into `message`. A finished child that is handed to protobuf would be copied at every level."""
    message.version = schema.version
    message.block.description = schema.description
    _write_attributes(message.block, schema.attributes)


def write_identity_schema(message: wire.ResourceIdentitySchema, schema: Schema) -> None:
    message.version = schema.version
    for name, attribute in schema.attributes.items():
        assert not isinstance(attribute.type, Nested)
        message.identity_attributes.add(
            name=name,
            type=_type_json(attribute.type),
            required_for_import=attribute.required,
            optional_for_import=attribute.optional,
            description=attribute.description,
        )


def path_message(path: AttributePath) -> wire.AttributePath:
    steps = [
        wire.AttributePath.Step(element_key_int=step)
        if isinstance(step, int)
        else wire.AttributePath.Step(attribute_name=step)
        for step in path
    ]
    return wire.AttributePath(steps=steps)


def diagnostic_message(diagnostic: Diagnostic, redact: Callable[[str], str]) -> wire.Diagnostic:
    """Renders a diagnostic as text, and masks its secrets."""
    return wire.Diagnostic(
        severity=_SEVERITY[diagnostic.severity],
        summary=valid_utf8(redact(diagnostic.summary)),
        detail=valid_utf8(redact(diagnostic.detail)),
        attribute=path_message(diagnostic.path) if diagnostic.path else None,
    )


def _write_attributes(parent: wire.Schema.Block | wire.Schema.Object, attributes: Mapping[str, Attribute]) -> None:
    for name, attribute in attributes.items():
        message = parent.attributes.add(
            name=name,
            description=attribute.description,
            required=attribute.required,
            optional=attribute.optional,
            computed=attribute.computed,
            sensitive=attribute.sensitive,
            write_only=attribute.write_only,
        )
        if isinstance(attribute.type, Nested):
            message.nested_type.nesting = _NESTING[attribute.type.nesting]
            _write_attributes(message.nested_type, attribute.type.attributes)
        else:
            message.type = _type_json(attribute.type)


@cache
def _type_json(type_: Type) -> bytes:
    return json.dumps(type_).encode()


def valid_utf8(text: str) -> str:
    """Replaces half of a surrogate pair, which JSON can carry and protobuf refuses."""
    return text.encode(errors="replace").decode()
