"""The identities of managed resources: their own calls, and their place in the others."""

from nubes.plugin import codec
from nubes.plugin import wire_pb2 as wire
from nubes.plugin.calls.values import find, pack
from nubes.plugin.contract import Provider
from nubes.plugin.diagnostics import Diagnostics
from nubes.plugin.schema import Object
from nubes.plugin.to_wire import write_identity_schema


async def get_resource_identity_schemas(
    provider: Provider,
    request: wire.GetResourceIdentitySchemas.Request,
    response: wire.GetResourceIdentitySchemas.Response,
    diagnostics: Diagnostics,
) -> None:
    for name, identity in provider.identities.items():
        write_identity_schema(response.identity_schemas[name], identity.schema)


async def upgrade_resource_identity(
    provider: Provider,
    request: wire.UpgradeResourceIdentity.Request,
    response: wire.UpgradeResourceIdentity.Response,
    diagnostics: Diagnostics,
) -> None:
    """Keeps the attributes that the schema still has. The next read makes the identity anew from the state."""
    schema = find(provider.identities, request.type_name).schema
    stored = codec.decode_json(request.raw_identity.json)
    response.upgraded_identity.identity_data.msgpack = pack(stored, schema, diagnostics)


def write_identity(
    message: wire.ResourceIdentityData,
    provider: Provider,
    type_name: str,
    state: Object | None,
    diagnostics: Diagnostics,
) -> None:
    """Writes the identity of `state` into `message`, which stays as it is if there is none."""
    identity = provider.identities.get(type_name)
    if identity is None or state is None:
        return
    value = identity.of(state)
    if value is not None:
        message.identity_data.msgpack = pack(value, identity.schema, diagnostics)


def import_id_of(provider: Provider, request: wire.ImportResourceState.Request) -> str:
    """The id to import, whether the `import` block has an id or an identity."""
    identity = provider.identities.get(request.type_name)
    if identity is None:
        return request.id
    value = codec.decode(request.identity.identity_data.msgpack, identity.schema)
    return request.id if value is None else identity.import_id(value)
