"""Makes, changes and removes a subresource by operations on its parent. Each function runs under the parent's lock."""

from collections.abc import Callable
from dataclasses import dataclass

from nubes.api.errors import Cause, JobFailedError, RefusedError
from nubes.api.models import Instance
from nubes.api.runner import OperationRequest
from nubes.catalog.resource_types import Role, SubresourceType
from nubes.common.messages import Message
from nubes.common.terminal import quoted
from nubes.engine.apply.context import OperationContext
from nubes.engine.plan.diff import classify
from nubes.engine.plan.display import comparison
from nubes.engine.plan.drift import observed
from nubes.engine.plan.input_checks import check_create
from nubes.engine.plan.payload import Sources, payload_for
from nubes.engine.plan.subresource_lookup import import_key, matches
from nubes.values.basics import Values
from nubes.values.equality import differing


@dataclass(frozen=True)
class Made:
    parent: Instance
    adopted: bool = False


async def create(
    context: OperationContext,
    resource_type: SubresourceType,
    parent: Instance,
    values: Values,
    on_existing: Callable[[], None],
) -> Made:
    """`on_existing` raises, unless an item with this key may be adopted."""
    if not matches(resource_type, parent, values):
        check_create(resource_type, values)
        try:
            return Made(
                await _run(context, resource_type, "create", parent, Sources(values), is_listed(resource_type, values))
            )
        except JobFailedError as error:
            if error.cause is not Cause.ALREADY_EXISTS:
                raise
        parent = await context.require(parent.uid)
    on_existing()
    return Made(parent, adopted=True)


async def take_over(
    context: OperationContext, resource_type: SubresourceType, parent: Instance, desired: Values, sent: Values
) -> Instance:
    """Brings an item that this run did not make to the configuration. What cannot be read is taken to be `sent`."""
    current = observed(resource_type, item_in(resource_type, parent, desired), sent)
    unequal = [spec for spec in differing(resource_type.attributes.values(), desired, current) if spec.path in current]
    if fixed := [
        spec
        for spec in unequal
        if resource_type.forces_replacement(spec) or spec.path in resource_type.info.distinct_by
    ]:
        raise RefusedError(
            f"the existing {resource_type.name} does not match",
            "An adoption never changes these values:\n"
            f"{comparison(fixed, desired, current)}\n\nWrite the cloud's values, and apply again.",
        )
    return await update(context, resource_type, parent, desired, current)


async def update(
    context: OperationContext, resource_type: SubresourceType, parent: Instance, desired: Values, prior: Values
) -> Instance:
    """Sends `desired`. Every other value keeps what the parent shows, or else what is remembered."""
    key = prior | desired
    desired = {path: key[path] for path in resource_type.key if path in key} | desired
    item = item_in(resource_type, parent, key)
    if not classify(resource_type, desired, observed(resource_type, item, prior)).modified:
        return parent
    _check_alone(resource_type, parent, key)
    return await _run(context, resource_type, "modify", parent, Sources(desired, item, prior))


async def delete(
    context: OperationContext,
    resource_type: SubresourceType,
    parent: Instance,
    values: Values,
    *,
    was_listed: bool,
    skip_missing: bool,
) -> None:
    """`was_listed` is False for an item that its parent has never shown."""
    gone = Message(
        "it was already gone", f"Instance {parent.uid} has no such {resource_type.name}, so nothing was deleted."
    )
    found = matches(resource_type, parent, values)
    if found == [] and was_listed:
        context.notes.append(gone)
        return
    _check_alone(resource_type, parent, values)
    present = values | {path: found[0][path] for path in resource_type.key} if found else values
    try:
        after = await _run(
            context,
            resource_type,
            "delete",
            parent,
            Sources(present),
            lambda now: not matches(resource_type, now, values),
        )
    except JobFailedError as error:
        is_excused = skip_missing and error.cause is Cause.NOT_FOUND
        if not is_excused or matches(resource_type, await context.require(parent.uid), values):
            raise
        context.notes.append(gone)
        return
    if matches(resource_type, after, values):
        detail = f"The job has succeeded, but instance {parent.uid} still lists it. Look in the personal cabinet."
        raise RefusedError(f"the {resource_type.name} is still there", f"{detail}\n\n{context.progress.job.facts}")


def item_in(resource_type: SubresourceType, parent: Instance, values: Values) -> Values:
    """What the parent shows of the item, which may be nothing."""
    return next(iter(matches(resource_type, parent, values) or ()), {})


def is_listed(resource_type: SubresourceType, values: Values) -> Callable[[Instance], bool]:
    return lambda parent: matches(resource_type, parent, values) != []


async def _run(
    context: OperationContext,
    resource_type: SubresourceType,
    role: Role,
    parent: Instance,
    sources: Sources,
    shows_success: Callable[[Instance], bool] | None = None,
) -> Instance:
    operation = resource_type.operations[role]
    request = OperationRequest(operation.name, lambda _, form: payload_for(operation, form, sources))
    # A parent that lists nothing proves nothing.
    can_tell = matches(resource_type, parent, dict(sources.desired)) is not None
    return await context.run(parent, request, shows_success if can_tell else None)


def _check_alone(resource_type: SubresourceType, parent: Instance, values: Values) -> None:
    if len(matches(resource_type, parent, values) or ()) > 1:
        raise RefusedError(
            f"other {resource_type.collection} have the same name",
            f"The platform changes or deletes everything called {quoted(import_key(resource_type, values))} at once, and this "
            "resource stands for only a part of that. Remove the others in the personal cabinet first. To leave them "
            "all in place, apply keep_on_destroy = true and remove this resource.",
        )
