"""Makes, changes and removes a subresource by operations on its parent. Each function runs under the parent's lock."""

from collections.abc import Callable
from dataclasses import dataclass

from nubes.api.errors import Cause, JobFailedError, RefusedError
from nubes.api.models import Instance
from nubes.api.runner import OperationRequest
from nubes.catalog.resource_types import Role, SubresourceType
from nubes.common.messages import Message, tr
from nubes.common.terminal import quoted
from nubes.engine.apply.context import OperationContext
from nubes.engine.plan.diff import classify
from nubes.engine.plan.display import comparison
from nubes.engine.plan.drift import observed
from nubes.engine.plan.input_checks import check_create
from nubes.engine.plan.payload import Sources, nested, payload_for
from nubes.engine.plan.subresource_lookup import import_key, matches
from nubes.values.basics import Values
from nubes.values.equality import differing


@dataclass(frozen=True)
class CreateResult:
    """The parent as it reads after a create, and whether the item was there before."""

    parent: Instance
    adopted: bool = False


async def create(
    context: OperationContext,
    resource_type: SubresourceType,
    parent: Instance,
    values: Values,
    on_existing: Callable[[], None],
) -> CreateResult:
    """Creates the item, or finds that it exists. Then `on_existing` is called, and raises unless it may be adopted."""
    if not matches(resource_type, parent, values):
        check_create(resource_type, values)
        try:
            shows_success = is_listed(resource_type, values)
            return CreateResult(await _run(context, resource_type, "create", parent, values, shows_success))
        except JobFailedError as error:
            if error.cause is not Cause.ALREADY_EXISTS:
                raise
        parent = await context.require(parent.uid)
    on_existing()
    return CreateResult(parent, adopted=True)


async def take_over(
    context: OperationContext, resource_type: SubresourceType, parent: Instance, desired: Values, sent: Values
) -> Instance:
    """Brings an item that this run did not make to the configuration. What cannot be read is taken to be `sent`."""
    current = observed(resource_type, item_in(resource_type, parent, desired), sent)
    unequal = [spec for spec in differing(resource_type.attributes.values(), desired, current) if spec.path in current]
    distinct_by = resource_type.info.distinct_by
    immutable = [spec for spec in unequal if resource_type.forces_replacement(spec) or spec.path in distinct_by]
    if immutable:
        raise RefusedError(
            tr("the existing {subresource} does not match", subresource=resource_type.name),
            tr("An adoption never changes these values:"),
            comparison(immutable, desired, current),
            remedies=[tr("Write the cloud's values, and apply again.")],
        )
    return await update(context, resource_type, parent, desired, current)


async def update(
    context: OperationContext, resource_type: SubresourceType, parent: Instance, desired: Values, prior: Values
) -> Instance:
    """Sends `desired`. Every other value keeps what the parent shows, or else its prior value."""
    key = prior | desired
    desired = {path: key[path] for path in resource_type.key if path in key} | desired
    item = item_in(resource_type, parent, key)
    if not classify(resource_type, desired, observed(resource_type, item, prior)).modified:
        return parent
    _check_alone(resource_type, parent, key)
    return await _run(context, resource_type, "modify", parent, desired, remote=item, prior=prior)


async def delete(
    context: OperationContext,
    resource_type: SubresourceType,
    parent: Instance,
    values: Values,
    *,
    was_listed: bool,
    skip_missing: bool,
) -> None:
    """Deletes the item. `was_listed` is False for one that its parent has never shown."""
    gone = Message(
        tr("it was already gone"),
        tr(
            "Instance {parent} has no such {subresource}, so nothing was deleted.",
            parent=quoted(parent.name),
            subresource=resource_type.name,
        ),
        facts={"instance_uid": parent.uid},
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
            present,
            lambda now: not matches(resource_type, now, values),
        )
    except JobFailedError as error:
        is_excused = skip_missing and error.cause is Cause.NOT_FOUND
        if not is_excused or matches(resource_type, await context.require(parent.uid), values):
            raise
        context.notes.append(gone)
        return
    if matches(resource_type, after, values):
        raise RefusedError(
            tr("the {subresource} is still there", subresource=resource_type.name),
            tr("The job has succeeded, but instance {parent} still lists it.", parent=quoted(parent.name)),
            facts=context.progress.job.facts,
            remedies=[tr("Look in the personal cabinet.")],
        )


def item_in(resource_type: SubresourceType, parent: Instance, values: Values) -> Values:
    """What the parent shows of the item, which may be nothing."""
    return next(iter(matches(resource_type, parent, values) or ()), {})


def is_listed(resource_type: SubresourceType, values: Values) -> Callable[[Instance], bool]:
    """A check that a parent lists the item, or cannot tell."""
    return lambda parent: matches(resource_type, parent, values) != []


async def _run(
    context: OperationContext,
    resource_type: SubresourceType,
    role: Role,
    parent: Instance,
    desired: Values,
    shows_success: Callable[[Instance], bool] | None = None,
    *,
    remote: Values | None = None,
    prior: Values | None = None,
) -> Instance:
    operation = resource_type.operations[role]
    sources = Sources(nested(desired), nested(remote or {}), nested(prior or {}))
    request = OperationRequest(operation.name, lambda _, form: payload_for(operation, form, sources))
    # A parent that lists nothing proves nothing.
    can_tell = matches(resource_type, parent, desired) is not None
    return await context.run(parent, request, shows_success if can_tell else None)


def _check_alone(resource_type: SubresourceType, parent: Instance, values: Values) -> None:
    """Raises if the parent has several items with this key, since an operation would act on them all."""
    if len(matches(resource_type, parent, values) or ()) > 1:
        raise RefusedError(
            tr("other {collection} have the same name", collection=resource_type.collection),
            tr(
                "The platform changes or deletes everything called {name} at once, and this resource stands for only "
                "a part of that.",
                name=quoted(import_key(resource_type, values)),
            ),
            remedies=[
                tr("Remove the others in the personal cabinet first."),
                tr("To leave them all in place, apply keep_on_destroy = true and remove this resource."),
            ],
        )
