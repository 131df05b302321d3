"""The calls about managed resources."""

from nubes.common.messages import Message, tr
from nubes.plugin import codec, required, write_only
from nubes.plugin import wire_pb2 as wire
from nubes.plugin.calls.identities import import_id_of, write_identity
from nubes.plugin.calls.values import config_of, dotted, find, pack
from nubes.plugin.contract import Planned, Provider, ProviderError, Stored
from nubes.plugin.diagnostics import AttributePath, Diagnostics
from nubes.plugin.to_wire import path_message


async def validate_resource_config(
    provider: Provider,
    request: wire.ValidateResourceConfig.Request,
    response: wire.ValidateResourceConfig.Response,
    diagnostics: Diagnostics,
) -> None:
    resource = find(provider.resources, request.type_name)
    config = config_of(request.config, resource.schema)
    if not request.client_capabilities.write_only_attributes_allowed:
        # A variable is unknown here, and may turn out to be null. The plan decides on those.
        write_only.refuse(request.type_name, config, resource.schema, diagnostics, unknown_too=False)
    resource.validate(config, diagnostics)


async def upgrade_resource_state(
    provider: Provider,
    request: wire.UpgradeResourceState.Request,
    response: wire.UpgradeResourceState.Response,
    diagnostics: Diagnostics,
) -> None:
    resource = find(provider.resources, request.type_name)
    state = resource.upgrade(request.version, codec.decode_json(request.raw_state.json), diagnostics)
    response.upgraded_state.msgpack, misfits = codec.encode(state, resource.schema)
    for path in misfits:
        diagnostics.add_warning(_stored_value_dropped(path), subject=request.type_name)


async def read_resource(
    provider: Provider,
    request: wire.ReadResource.Request,
    response: wire.ReadResource.Response,
    diagnostics: Diagnostics,
) -> None:
    response.new_state.CopyFrom(request.current_state)
    response.private = request.private
    if request.HasField("current_identity"):
        response.new_identity.CopyFrom(request.current_identity)
    resource = find(provider.resources, request.type_name)
    schema = resource.schema
    current = Stored(codec.decode(request.current_state.msgpack, schema), request.private)
    stored = await resource.read(current, diagnostics)
    response.new_state.msgpack = pack(stored.state, schema, diagnostics)
    response.private = stored.private
    if stored.state is None:
        response.ClearField("new_identity")
    write_identity(response.new_identity, provider, request.type_name, stored.state, diagnostics)


async def plan_resource_change(
    provider: Provider,
    request: wire.PlanResourceChange.Request,
    response: wire.PlanResourceChange.Response,
    diagnostics: Diagnostics,
) -> None:
    resource = find(provider.resources, request.type_name)
    schema = resource.schema
    prior = Stored(codec.decode(request.prior_state.msgpack, schema), request.prior_private)
    config = codec.decode(request.config.msgpack, schema)
    if config is not None and not request.client_capabilities.write_only_attributes_allowed:
        write_only.refuse(request.type_name, config, schema, diagnostics, unknown_too=True)
        if diagnostics.failed:
            return
    planned = await resource.plan(prior, config, diagnostics)
    if config is not None and planned.state is not None and not diagnostics.failed:
        required.refuse_nulls(request.type_name, config, planned.state, schema, diagnostics)
    response.planned_state.msgpack = pack(planned.state, schema, diagnostics, keep_unknown=True)
    response.planned_private = planned.private
    response.requires_replace.extend(map(path_message, planned.requires_replace))
    write_identity(response.planned_identity, provider, request.type_name, planned.state, diagnostics)


async def apply_resource_change(
    provider: Provider,
    request: wire.ApplyResourceChange.Request,
    response: wire.ApplyResourceChange.Response,
    diagnostics: Diagnostics,
) -> None:
    response.new_state.CopyFrom(request.prior_state)
    response.private = request.planned_private
    resource = find(provider.resources, request.type_name)
    schema = resource.schema
    prior = codec.decode(request.prior_state.msgpack, schema)
    planned = Planned(codec.decode(request.planned_state.msgpack, schema), request.planned_private)
    state = prior
    try:
        stored = await resource.apply(prior, planned, codec.decode(request.config.msgpack, schema), diagnostics)
        response.new_state.msgpack = pack(stored.state, schema, diagnostics)
        response.private = stored.private
        state = stored.state
    finally:
        # Terraform erases the identity that a reply lacks, also after a failure.
        write_identity(response.new_identity, provider, request.type_name, state, diagnostics)


async def import_resource_state(
    provider: Provider,
    request: wire.ImportResourceState.Request,
    response: wire.ImportResourceState.Response,
    diagnostics: Diagnostics,
) -> None:
    resource = find(provider.resources, request.type_name)
    stored = await resource.import_state(import_id_of(provider, request), diagnostics)
    if stored.state is not None:
        state = wire.DynamicValue(msgpack=pack(stored.state, resource.schema, diagnostics))
        imported = response.imported_resources.add(type_name=request.type_name, state=state, private=stored.private)
        write_identity(imported.identity, provider, request.type_name, stored.state, diagnostics)


async def generate_resource_config(
    provider: Provider,
    request: wire.GenerateResourceConfig.Request,
    response: wire.GenerateResourceConfig.Response,
    diagnostics: Diagnostics,
) -> None:
    schema = find(provider.resources, request.type_name).schema
    state = codec.decode(request.state.msgpack, schema)
    if state is None:
        raise ProviderError(
            tr("this Terraform cannot generate the configuration"),
            tr("It has not sent the resource's values, which is a fault of Terraform 1.14.0."),
            remedies=[tr("Upgrade to Terraform 1.14.1 or later.")],
            subject=request.type_name,
        )
    response.config.msgpack = pack(provider.generate_config(request.type_name, state), schema, diagnostics)


def _stored_value_dropped(path: AttributePath) -> Message:
    return Message(
        tr("the stored {attribute} no longer fits its type", attribute=dotted(path)),
        tr("The attribute's type has changed since the state was written, so it is read as null."),
        remedies=[tr("Check the plan for this attribute before you apply.")],
    )
