"""Deletes, replacements, redeploys and restores that lose data. At plan the provider warns of these by itself."""

from collections.abc import AsyncIterator
from contextlib import suppress

from nubes.advisor.findings import NotChecked
from nubes.advisor.invocations import Invocation
from nubes.advisor.moves import name_of
from nubes.advisor.resources import Resource, listed
from nubes.advisor.rule import INVOKED, NEW, Problem, rule
from nubes.advisor.rules.operations import Run, run_of
from nubes.advisor.rules.renames import advice_on, is_deleted_with_data, moves_of
from nubes.advisor.rules.services import BUCKET, S3, VAPP, VM
from nubes.advisor.rules.topology import dependants
from nubes.advisor.snapshot import Snapshot
from nubes.api.models import Status
from nubes.catalog.resource_types import ChildType, InstanceType, OperationType, ResourceType, SubresourceType
from nubes.common.json_values import as_text
from nubes.common.messages import Message, Text, tr
from nubes.common.sentinels import UNKNOWN
from nubes.common.terminal import one_line, quoted
from nubes.engine.plan.deletion_policy import UNFINISHED_MARK, holds_data, operation_loses_data
from nubes.engine.plan.diff import TRIGGERS, classify, fires
from nubes.engine.plan.subresource_lookup import import_key, items_of
from nubes.values.basics import name_key

_NAMED = 5
# The instances that a delete takes with it. Other dependants make the platform refuse it, or only stop working.
_CONTAINED = {VAPP: VM, S3: BUCKET}
_REVISION = next(attribute for attribute, operation in TRIGGERS.items() if operation == "redeploy")
_ACCEPT = tr("If the loss is meant, save what you need, and accept it with --accept-loss.")


@rule(
    "data-deleted",
    "error",
    99,
    tr("Something that holds data is deleted or replaced."),
    on=holds_data,
    change_types=("destroy", "replace"),
    is_loss=True,
    only_in_advise=True,
)
async def data_deleted(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    if not is_deleted_with_data(resource) or _takes_up_unfinished(snapshot, resource):
        return
    parent = await _prior_parent(snapshot, resource)
    if parent and await _is_left_on_suspended(snapshot, resource, parent):
        return
    name = quoted(name_of(resource))
    if resource.change_type == "replace":
        title = tr("{name} is replaced, and its data is lost", name=name)
    else:
        title = tr("{name} is deleted, and its data is lost", name=name)
    evidence = [_what_is_deleted(resource, parent), *await _contents(snapshot, resource)]
    attribute = tuple(map(str, resource.replace_paths[0])) if resource.replace_paths else ()
    if move := moves_of(snapshot).by_source.get(resource):
        advice = advice_on(snapshot, resource, move)
        yield Problem(Message(title, *evidence, advice.evidence), advice.remedy, attribute, advice.chain, advice.fixes)
    else:
        cause, remedy = _cause(resource)
        yield Problem(Message(title, *evidence, cause, _ACCEPT), remedy, attribute, (parent,))


def _takes_up_unfinished(snapshot: Snapshot, resource: Resource) -> bool:
    """Whether Terraform shows a replacement where the provider goes on with its own create, and deletes nothing."""
    return (resource.prior or {}).get(UNFINISHED_MARK) is not None and moves_of(snapshot).stays(resource)


async def _prior_parent(snapshot: Snapshot, resource: Resource) -> Resource | None:
    if not resource.is_instance:
        with suppress(NotChecked):
            return await snapshot.parent(Resource.planned(resource.resource_type, resource.prior, None))
    return None


async def _is_left_on_suspended(snapshot: Snapshot, resource: Resource, parent: Resource) -> bool:
    """Whether a subresource moves away from a parent that stays suspended, and so cannot run the delete."""
    was_suspended = (parent.row.status if parent.row else (parent.prior or {}).get("status")) == Status.SUSPENDED
    if resource.change_type != "replace" or not was_suspended or snapshot.status(parent) is not Status.SUSPENDED:
        return False
    with suppress(NotChecked):
        return await snapshot.parent(resource) is not parent
    return False


def _what_is_deleted(resource: Resource, parent: Resource | None) -> Text:
    resource_type, name = resource.resource_type, quoted(name_of(resource))
    if not isinstance(resource_type, ChildType):
        return tr("The apply deletes instance {name} for good, with all that it holds.", name=name)
    written = (resource.prior or {}).get(resource_type.parent_attribute)
    return tr(
        "The apply deletes {type} {name} from instance {parent} for good, with all that it holds.",
        type=resource_type.type_name,
        name=name,
        parent=quoted((parent and parent.name) or written),
    )


async def _contents(snapshot: Snapshot, instance: Resource) -> list[Text]:
    """Names what goes with an instance. The loss is certain without it, so what cannot be read is left out."""
    if not instance.is_instance:
        return []
    old = Resource.planned(instance.resource_type, instance.prior, None) if instance.is_new else instance
    service_id, names, found = instance.resource_type.service.id, [], []
    for resource_type in snapshot.catalog.resource_types.values():
        if isinstance(resource_type, SubresourceType) and resource_type.service.id == service_id:
            names += await _items(snapshot, old, resource_type) if holds_data(resource_type) else []
    if service_id in _CONTAINED:
        with suppress(NotChecked):
            members = (await dependants(snapshot, old, _CONTAINED[service_id]))[0].members
            names += [member.label for member in members.values()]
    if names:
        found.append(tr("These go with it, even where keep_on_destroy is set: {names}.", names=listed(names, _NAMED)))
    if old.attributes.get("delete_s3_bucket") is True:
        found.append(tr("Its backups are deleted too, because delete_s3_bucket is true."))
    return found


async def _items(snapshot: Snapshot, instance: Resource, resource_type: SubresourceType) -> list[str]:
    """Names the subresources of one type: by their addresses if the plan has them, and else as the cloud lists them."""
    planned = [child for child in await snapshot.children(instance, resource_type) if child.prior]
    names = [child.label for child in planned]
    with suppress(NotChecked):
        listed = items_of(resource_type, await snapshot.cloud.instance(instance.uid)) if instance.uid else None
        managed = {name_key(name_of(child)) for child in planned}
        keys = (import_key(resource_type, item) for item in listed or ())
        names += [f"{resource_type.type_name} {quoted(key)}" for key in keys if name_key(key) not in managed]
    return names


def _cause(resource: Resource) -> tuple[Text, Text]:
    """Returns why Terraform deletes the object, and how to keep it."""
    if resource.deposed:
        return (
            tr(
                "It is the deposed object {key}, which an earlier replacement did not get to delete.",
                key=one_line(resource.deposed),
            ),
            tr("To keep it, run `terraform state rm` on this address, and import the current object there again."),
        )
    if resource.change_type == "destroy" and resource.action_reason is None:
        return (
            tr("The plan destroys it."),
            tr("To leave it in the cloud, apply keep_on_destroy = true before you destroy."),
        )
    if resource.change_type == "destroy":
        return (
            tr("The configuration no longer has this address."),
            tr(
                "To keep it, put its block or its key back. If it has a new address, add a moved block. To leave it "
                "in the cloud without Terraform, apply keep_on_destroy = true before you remove it."
            ),
        )
    if resource.action_reason == "replace_by_request":
        return tr("The option -replace asks for a new, empty one."), tr("To keep it, plan again without -replace.")
    if resource.action_reason == "replace_because_tainted":
        return tr("It is tainted, so a new, empty one is made."), tr("To keep it, run `terraform untaint` on it.")
    if resource.action_reason == "replace_by_triggers":
        return (
            tr("Its replace_triggered_by asks for a new, empty one."),
            tr("To keep it, take replace_triggered_by out of its lifecycle block."),
        )
    names = ", ".join(one_line(".".join(map(str, path))) for path in resource.replace_paths)
    if not names:
        return tr("A new, empty one takes its place."), tr("To keep it, revert the change that replaces it.")
    return (
        tr("Only a new, empty one can have the new value of {attributes}.", attributes=names),
        tr("To keep it, revert {attributes}. For a new one beside it, add another resource.", attributes=names),
    )


def _may_overwrite(resource_type: ResourceType) -> bool:
    return isinstance(resource_type, OperationType) or (
        isinstance(resource_type, InstanceType) and resource_type.offers("redeploy")
    )


@rule(
    "data-overwritten",
    "error",
    90,
    tr("A redeploy, a restore or another operation replaces or removes data."),
    on=_may_overwrite,
    change_types=(*NEW, "update", *INVOKED),
    is_loss=True,
    only_in_advise=True,
)
async def data_overwritten(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    if resource.is_instance:
        problem = _redeploy(resource)
    else:
        run = await run_of(snapshot, resource)
        problem = await _operation(snapshot, resource, run) if run else None
    if problem:
        yield problem


def _redeploy(instance: Resource) -> Problem | None:
    resource_type, prior = instance.resource_type, instance.prior or {}
    redeploy = resource_type.service.operation("redeploy")
    # After an import the first revision is only recorded. The plan shows that by keeping the outputs known.
    unrecorded = () if instance.attributes.get("state_out") is UNKNOWN else (_REVISION,)
    is_triggered = fires(_REVISION, prior.get(_REVISION), instance.attributes.get(_REVISION), unrecorded)
    if redeploy is None or instance.change_type != "update" or not is_triggered:
        return None
    rebuilt = classify(resource_type, instance.values, instance.prior_values, redeploy=redeploy).redeployed
    if not (redeploy.loses_data or (rebuilt and holds_data(resource_type))):
        return None
    name, attributes = quoted(instance.name), ", ".join(spec.name for spec in rebuilt)
    return Problem(
        Message(
            tr("{name} is built again, and its data may be lost", name=name),
            tr("A new git_revision runs a redeploy, which builds instance {name} and its disk again.", name=name),
            tr("The redeploy also changes {attributes}.", attributes=attributes) if rebuilt else None,
            _ACCEPT,
        ),
        tr("To keep its data, revert git_revision."),
        (_REVISION,),
    )


async def _operation(snapshot: Snapshot, resource: Resource, run: Run) -> Problem | None:
    if not any(operation_loses_data(*each) for each in run.operations):
        return None
    instance = run.instance
    with suppress(NotChecked):
        if instance and not await snapshot.existing_uid(instance):
            return None  # this apply makes the instance, so it holds nothing yet
    assert isinstance(resource.resource_type, OperationType)
    target = (instance and instance.name) or resource.attributes.get(resource.resource_type.parent_attribute)
    if isinstance(target, str):
        title = tr("data is lost in {name}", name=quoted(target))
    else:
        title = tr("data is lost in an instance that is not known until apply")
    if run.name is None:
        effect = tr("The operation is not known until apply. It may be a restore or a delete.")
    else:
        effect = tr("This apply runs {name}, which replaces or removes what the instance holds.", name=run.name)
    if move := moves_of(snapshot).by_target.get(resource):
        advice = advice_on(snapshot, resource, move)
        message = Message(title, effect, tr("It has run already, under another address."), advice.evidence)
        return Problem(message, advice.remedy, chain=(instance, *advice.chain), fixes=advice.fixes)
    trigger = resource.trigger if isinstance(resource, Invocation) else None
    if trigger:
        remedy = tr("To keep the data, take the action out of action_trigger on {resource}.", resource=trigger.label)
    elif isinstance(resource, Invocation) and resource.is_action:
        remedy = tr("To keep the data, do not invoke or trigger this action.")
    else:
        remedy = tr(
            "To keep the data, remove this block, or revert the change that makes it run again. If its address has "
            "changed, add a moved block."
        )
    message = Message(title, effect, _named_items(resource, run), _ACCEPT)
    return Problem(message, remedy, chain=(instance, trigger), confidence=None if run.name else 50)


def _named_items(resource: Resource, run: Run) -> Text | None:
    """Names the subresource that an operation deletes or rolls back, as its parameters give it."""
    if not isinstance(resource, Invocation) or run.name is None or len(run.operations) != 1:
        return None
    _, operation = run.operations[0]
    if operation.subresource is None:
        return None
    params = ((operation.param(code), text) for code, text in resource.params.items() if text is not UNKNOWN)
    shown = [f"{param.code} = {quoted(as_text(text))}" for param, text in params if param and not param.holds_secret]
    return tr("It acts on the item with {params}.", params=", ".join(shown)) if shown else None


RULES = (data_deleted, data_overwritten)
