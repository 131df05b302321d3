"""What all calls do: find the type, and unpack and pack its values."""

from collections.abc import Mapping
from typing import TypeVar

from nubes.common.messages import tr
from nubes.plugin import codec
from nubes.plugin import wire_pb2 as wire
from nubes.plugin.contract import ProviderError
from nubes.plugin.diagnostics import AttributePath, Diagnostics
from nubes.plugin.schema import Object, Schema

_T = TypeVar("_T")


def find(types: Mapping[str, _T], name: str) -> _T:
    try:
        return types[name]
    except KeyError:
        raise ProviderError(
            tr("Unknown type {name}", name=name), tr("This version of the provider does not have it.")
        ) from None


def config_of(value: wire.DynamicValue, schema: Schema) -> Object:
    return codec.decode(value.msgpack, schema) or dict.fromkeys(schema.attributes)


def pack(state: Object | None, schema: Schema, diagnostics: Diagnostics, *, keep_unknown: bool = False) -> bytes:
    packed, misfits = codec.encode(state, schema, keep_unknown=keep_unknown)
    for path in misfits:
        diagnostics.add_bug(tr("It gave {attribute} a value of the wrong type.", attribute=dotted(path)))
    return packed


def dotted(path: AttributePath) -> str:
    return ".".join(map(str, path))
