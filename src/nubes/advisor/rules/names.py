"""Names that are taken, and references that lead nowhere."""

from collections.abc import AsyncIterator
from difflib import get_close_matches
from itertools import islice

from nubes.advisor.fixes import Fix
from nubes.advisor.resources import Resource
from nubes.advisor.rule import PLANNED, Problem, rule
from nubes.advisor.rules.services import instances
from nubes.advisor.snapshot import Snapshot
from nubes.advisor.usage import Usage, usage_index
from nubes.api.models import Status
from nubes.catalog.model import ValuePath
from nubes.catalog.resource_types import ChildType, InstanceType, ResourceType, SubresourceType
from nubes.common.json_values import as_text, is_empty, is_uuid
from nubes.common.messages import Message, Text, tr, trn
from nubes.common.sentinels import is_known
from nubes.common.terminal import quoted
from nubes.engine.plan.adoption import Decision, decide
from nubes.values.basics import name_key
from nubes.values.references import pinned, references

_NAME = ("resource_name",)
# Finding the nearest name is slow, so in a large account it looks no further than this.
_SUGGESTION_POOL = 200


async def _decision(snapshot: Snapshot, resource: Resource) -> Decision | None:
    """Returns what apply will decide about the name, or None if no instance ever had it."""
    resource_type, name = resource.resource_type, resource.name
    assert isinstance(resource_type, InstanceType)
    if name is None or resource.reattaching:
        return None
    listing = await snapshot.cloud.listing()
    if not (rows := listing.namesakes(resource_type.service.id, name)):
        return None
    existing = await snapshot.existing_with_name(resource)
    if existing is None:
        return decide(resource_type, name, rows, adopt=resource.adopts)
    desired = {path: value for path, value in resource.values.items() if resource.sets(path) and is_known(value)}
    named = ((ref.key, listing.named(ref.service_id, ref.target)) for ref in references(resource_type, desired))
    desired = pinned(resource_type, desired, {key: found[0].uid for key, found in named if len(found) == 1})
    holder, wake = await snapshot.cloud.instance(existing.uid), resource.attributes.get("desired_state") != "suspended"
    return decide(resource_type, name, [holder], adopt=resource.adopts, desired=desired, wake=wake)


@rule(
    "name-taken",
    "error",
    95,
    tr("The name belongs to an instance that apply may not take over."),
    on=instances(),
    change_types=("create",),
)
async def name_taken(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    decision = await _decision(snapshot, resource)
    if decision and decision.verdict == "error" and decision.cause != "draft":
        namesakes = snapshot.planned_namesakes(resource.resource_type.service.id, resource.name or "")
        remedy = tr("Change resource_name, or take the instance over as said above.")
        if leaving := tuple(other for other in namesakes if other.change_type == "destroy"):
            # Even if the holder is deleted, Terraform does not promise to do that first.
            remedy = tr(
                "This plan also destroys the instance that has the name. If its address was renamed, add a moved block."
            )
        yield Problem(decision.message, remedy, _NAME, leaving)


@rule(
    "name-held-by-draft",
    "error",
    90,
    tr("A draft, left by a create that never finished, blocks the name."),
    on=instances(),
    change_types=("create", "remote"),
)
async def name_held_by_draft(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    if resource.change_type == "remote":
        if snapshot.status(resource) is Status.NOT_CREATED:
            evidence = tr(
                "Instance {uid} is a draft: its create never ran, or failed. No other can have its name.",
                uid=resource.uid,
            )
            yield Problem(
                Message(tr("a draft blocks this name"), evidence),
                tr("Check it in the personal cabinet, and remove it there."),
            )
    elif (decision := await _decision(snapshot, resource)) and decision.cause == "draft":
        remedy = tr("Remove the draft in the personal cabinet, or change resource_name.")
        yield Problem(decision.message, remedy, _NAME)


@rule(
    "name-decision",
    "info",
    95,
    tr("Apply will adopt or resume an instance, or reuse the name of a deleted one."),
    on=instances(),
    change_types=("create",),
)
async def name_decision(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    decision = await _decision(snapshot, resource)
    if decision and decision.verdict != "error" and not decision.is_silent:
        yield Problem(decision.message, tr("If you do not want that, change resource_name."), _NAME)


@rule(
    "name-used-twice",
    "error",
    99,
    tr("Two resources of the plan have one name."),
    on=lambda resource_type: isinstance(resource_type, InstanceType | SubresourceType),
    change_types=("create",),
)
async def name_used_twice(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    resource_type = resource.resource_type
    if isinstance(resource_type, SubresourceType):
        key = [resource.values.get(path) for path in resource_type.key]
        if not key or None in key or not is_known(key) or not (parent := await snapshot.parent(resource)):
            return
        about = (resource_type.type_name, await snapshot.instance_key(parent), as_text(key))
        others = [snapshot.memos.setdefault(about, resource)]
        attribute = resource_type.attributes[resource_type.key[0]].attribute
    elif resource.name is not None:
        about = (resource_type.type_name, None, name_key(resource.name))
        others, attribute = snapshot.planned_namesakes(resource_type.service.id, resource.name), _NAME
    else:
        return
    if other := next((one for one in others if one is not resource and one.change_type != "destroy"), None):
        yield Problem(
            Message(
                tr("the name is used twice in this plan"),
                tr(
                    "Another resource of this plan, {other}, has the same name. Only one of them can be made.",
                    other=other.label,
                ),
            ),
            tr(
                "Give one of them another {attribute}. With count or for_each, put the key in it.",
                attribute=".".join(attribute),
            ),
            attribute,
            (other,),
            about=about,
        )


def domain_paths(resource_type: ResourceType) -> list[ValuePath]:
    return [path for path, spec in resource_type.attributes.items() if spec.param.unique_scope == "provider"]


async def _domains(snapshot: Snapshot, instance: Resource) -> Usage:
    """Measures the domains of an instance, so that each domain becomes a group."""
    domains = [as_text(await snapshot.value(instance, path)) for path in domain_paths(instance.resource_type)]
    return {name_key(domain): {} for domain in domains if domain.strip()}


@rule(
    "domain-in-use",
    "error",
    85,
    tr("Another instance, of any service, has the domain."),
    on=lambda resource_type: isinstance(resource_type, InstanceType) and bool(domain_paths(resource_type)),
)
async def domain_in_use(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    for path in domain_paths(resource.resource_type):
        if not snapshot.concerns(resource, path) or is_empty((domain := await snapshot.setting(resource, path)).value):
            continue
        services = [
            service_id
            for service_id, resource_type in snapshot.catalog.instances.items()
            if domain_paths(resource_type)
        ]
        usage, key = await usage_index(snapshot, _domains, services, adding=True), name_key(as_text(domain.value))
        if others := usage.groups[key].first(without=await snapshot.instance_key(resource)):
            yield Problem(
                Message(
                    tr("the domain {domain} is already in use", domain=quoted(domain.value)),
                    tr(
                        "{other} has the same domain, and the platform gives a domain to one instance only.",
                        other=others[0].label,
                    ),
                ),
                tr("Choose another {attribute}.", attribute=domain.spec.name),
                domain.spec.attribute,
                (others[0],),
                about=key,
            )
        else:
            usage.require_complete()


def _refers(resource_type: ResourceType) -> bool:
    params = (param for spec in resource_type.attributes.values() for param in (spec.param, *spec.param.fields))
    return isinstance(resource_type, ChildType) or any(param.ref is not None for param in params)


async def _targets(snapshot: Snapshot, resource: Resource) -> list[tuple[tuple[str, ...], int, str]]:
    """Returns the attribute, the service and the text of each known reference."""
    resource_type = resource.resource_type
    if resource.change_type == "remote" and snapshot.status(resource) is not Status.RUNNING:
        return []
    values = await snapshot.remote_values(resource) if resource.change_type == "remote" else resource.values
    relevant = (ref for ref in references(resource_type, values) if snapshot.concerns(resource, ref.spec.path))
    found = [(ref.spec.attribute, ref.service_id, ref.target) for ref in relevant]
    if isinstance(resource_type, ChildType):
        parent = resource.attributes.get(resource_type.parent_attribute)
        if isinstance(parent, str):
            found.append(((resource_type.parent_attribute,), resource_type.service.id, parent))
    return found


@rule("reference-unresolved", "error", 90, tr("A reference matches no instance, or several."), on=_refers)
async def reference_unresolved(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    for attribute, service_id, target in await _targets(snapshot, resource):
        found, name = await snapshot.find(service_id, target), ".".join(attribute)
        if len(found) == 1:
            continue
        type_name, about = snapshot.catalog.instances[service_id].type_name, (service_id, name_key(target))
        if found:
            uids = ", ".join(one.uid or "" for one in found[:10])
            evidence = trn(
                "{count} instance of {type} is named {name}: {uids}.",
                "{count} instances of {type} are named {name}: {uids}.",
                len(found),
                type=type_name,
                name=quoted(target),
                uids=uids,
            )
            remedy = tr("Write the UUID of the one that you mean in {name}.", name=name)
            yield Problem(
                Message(tr("{name} matches several instances", name=name), evidence), remedy, attribute, about=about
            )
            continue
        message = Message(
            tr("{attribute} matches nothing", attribute=name), await _describe_missing(snapshot, service_id, target)
        )
        may_come = not snapshot.complete and not is_uuid(target)
        if resource.change_type == "remote":
            remedy = tr("Check that this instance is still needed.")
        elif may_come:
            remedy = tr(
                "Correct {attribute}. If this configuration makes that instance, refer to its id, so that Terraform "
                "makes it first.",
                attribute=name,
            )
        else:
            remedy = tr("Correct {attribute}.", attribute=name)
        yield Problem(message, remedy, attribute, severity="warning" if may_come else None, about=about)


async def _describe_missing(snapshot: Snapshot, service_id: int, target: str) -> Text:
    """Says that no instance matches `target`, and suggests the nearest name."""
    type_name = snapshot.catalog.instances[service_id].type_name
    if not is_uuid(target):
        pool = [row.name for row in islice((await snapshot.cloud.listing()).of(service_id), _SUGGESTION_POOL)]
        if nearest := get_close_matches(target, pool, n=1):
            return tr(
                "The account has no {type} {name}. The nearest is {nearest}.",
                type=type_name,
                name=quoted(target),
                nearest=quoted(nearest[0]),
            )
    return tr("The account has no {type} {name}.", type=type_name, name=quoted(target))


def _wants_suspended(resource_type: ResourceType, attribute: tuple[str, ...]) -> bool:
    is_parent = isinstance(resource_type, ChildType) and attribute == (resource_type.parent_attribute,)
    return is_parent and any(check.parent_status for check in resource_type.checks)


@rule(
    "reference-not-running",
    "error",
    75,
    tr("A reference leads to an instance that is suspended, a draft or failed."),
    on=_refers,
    uncertain=True,
)
async def reference_not_running(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    if snapshot.status(resource) is Status.SUSPENDED:
        return
    for attribute, service_id, text in await _targets(snapshot, resource):
        found = await snapshot.find(service_id, text)
        if len(found) != 1 or (not resource.is_changing and not resource.is_instance):
            continue
        target, status = found[0], snapshot.status(found[0])
        if status is Status.SUSPENDED and _wants_suspended(resource.resource_type, attribute):
            continue
        if status not in (Status.SUSPENDED, Status.NOT_CREATED, Status.FAILED) or target.is_new:
            continue
        can_resume = status is Status.SUSPENDED and target.change_type in PLANNED
        remedy = tr("Check that instance in the personal cabinet.")
        if status is Status.SUSPENDED:
            remedy = tr('Resume it: in the personal cabinet, or with desired_state = "running" on its resource.')
        # By name, a resource that resumes the target need not have come yet.
        may_be_resumed = status is Status.SUSPENDED and target.change_type == "remote" and not snapshot.complete
        yield Problem(
            Message(
                tr("{attribute} refers to an instance that is {status}", attribute=".".join(attribute), status=status),
                tr(
                    "{target} is {status}, and an operation that needs it is likely to fail.",
                    target=target.label,
                    status=status,
                ),
            ),
            remedy,
            attribute,
            (target,),
            (Fix(target, ("desired_state",), "running"),) if can_resume else (),
            severity="warning" if may_be_resumed or target.change_type == "destroy" else None,
            about=await snapshot.instance_key(target),
        )


RULES = (
    name_taken,
    name_held_by_draft,
    name_decision,
    name_used_twice,
    domain_in_use,
    reference_unresolved,
    reference_not_running,
)
