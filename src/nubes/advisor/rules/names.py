"""Names that are taken, and references that lead nowhere."""

from collections.abc import AsyncIterator
from difflib import get_close_matches
from itertools import islice

from nubes.advisor.findings import Fix, Severity
from nubes.advisor.resources import Resource
from nubes.advisor.rule import PLANNED, Problem, rule
from nubes.advisor.rules.services import instances
from nubes.advisor.snapshot import Snapshot
from nubes.advisor.usage import Usage, usage_index
from nubes.api.models import Status
from nubes.catalog.resource_types import ChildType, InstanceType, ResourceType, SubresourceType
from nubes.common.json_values import as_text, is_empty, is_uuid
from nubes.common.sentinels import is_known
from nubes.common.terminal import quoted
from nubes.engine.plan.adoption import Decision, decide
from nubes.values.basics import name_key
from nubes.values.references import pinned, references

_NAME = ("resource_name",)
# Finding the nearest name is slow, so in a large account it looks no further than this.
_SUGGESTION_POOL = 200


async def _decision(snapshot: Snapshot, resource: Resource) -> Decision | None:
    """What apply will decide about the name. None where no instance ever had it."""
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
    wanted = {path: value for path, value in resource.values.items() if resource.sets(path) and is_known(value)}
    named = ((ref.key, listing.named(ref.service_id, ref.target)) for ref in references(resource_type, wanted))
    wanted = pinned(resource_type, wanted, {key: found[0].uid for key, found in named if len(found) == 1})
    holder, wake = await snapshot.cloud.instance(existing.uid), resource.attributes.get("desired_state") != "suspended"
    return decide(resource_type, name, [holder], adopt=resource.adopts, desired=wanted, wake=wake)


@rule(
    "name-taken",
    "error",
    95,
    "The name belongs to an instance that apply may not take over.",
    on=instances(),
    change_types=("create",),
)
async def name_taken(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    decision = await _decision(snapshot, resource)
    if decision and decision.verdict == "error" and decision.cause != "draft":
        namesakes = snapshot.planned_namesakes(resource.resource_type.service.id, resource.name or "")
        remedy = "Change resource_name, or take the instance over as said above."
        if leaving := tuple(other for other in namesakes if other.change_type == "destroy"):
            # Even if the holder is deleted, Terraform does not promise to do that first.
            remedy = "This plan also destroys the holder. If its address was renamed, add a moved block."
        yield Problem(decision.summary, decision.message, remedy, _NAME, leaving)


@rule(
    "name-held-by-draft",
    "error",
    90,
    "A draft, left by a create that never finished, blocks the name.",
    on=instances(),
    change_types=("create", "remote"),
)
async def name_held_by_draft(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    if resource.change_type == "remote":
        if snapshot.status(resource) is Status.NOT_CREATED:
            evidence = (
                f"Instance {resource.uid} is a draft: its create never ran, or failed. No other can have its name."
            )
            yield Problem(
                "a draft blocks this name", evidence, "Check it in the personal cabinet, and remove it there."
            )
    elif (decision := await _decision(snapshot, resource)) and decision.cause == "draft":
        remedy = "Remove the draft in the personal cabinet, or change resource_name."
        yield Problem(decision.summary, decision.message, remedy, _NAME)


@rule(
    "name-decision",
    "info",
    95,
    "Apply will adopt or resume an instance, or reuse the name of a deleted one.",
    on=instances(),
    change_types=("create",),
)
async def name_decision(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    decision = await _decision(snapshot, resource)
    if decision and decision.verdict != "error" and not decision.is_silent:
        yield Problem(decision.summary, decision.message, "If that is not meant, change resource_name.", _NAME)


@rule(
    "name-used-twice",
    "error",
    99,
    "Two resources of the plan have one name.",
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
            "the name is used twice in this plan",
            f"Another resource of this plan, {other.label}, has the same name. Only one of them can be made.",
            f"Give one of them another {'.'.join(attribute)}. With count or for_each, put the key in it.",
            attribute,
            (other,),
            about=about,
        )


def _domain_paths(resource_type: ResourceType) -> list[str]:
    return [path for path, spec in resource_type.attributes.items() if spec.param.unique_scope == "provider"]


async def _domains(snapshot: Snapshot, instance: Resource) -> Usage:
    domains = [as_text(await snapshot.value(instance, path)) for path in _domain_paths(instance.resource_type)]
    return {name_key(domain): {} for domain in domains if domain.strip()}


@rule(
    "domain-in-use",
    "error",
    85,
    "Another instance, of any service, has the domain.",
    on=lambda resource_type: isinstance(resource_type, InstanceType) and bool(_domain_paths(resource_type)),
)
async def domain_in_use(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    for path in _domain_paths(resource.resource_type):
        if not snapshot.concerns(resource, path) or is_empty((domain := await snapshot.setting(resource, path)).value):
            continue
        services = [
            service_id
            for service_id, resource_type in snapshot.catalog.instances.items()
            if _domain_paths(resource_type)
        ]
        usage, key = await usage_index(snapshot, _domains, services, adding=True), name_key(as_text(domain.value))
        if others := usage.groups[key].first(without=await snapshot.instance_key(resource)):
            yield Problem(
                f"the domain {quoted(domain.value)} is already in use",
                f"{others[0].label} has the same domain, and the platform gives a domain to one instance only.",
                f"Choose another {domain.spec.name}.",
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
    """The attribute, the service and the text of each known reference."""
    resource_type = resource.resource_type
    if resource.change_type == "remote" and snapshot.status(resource) is not Status.RUNNING:
        return []
    values = await snapshot.remote_values(resource) if resource.change_type == "remote" else resource.values
    relevant = (ref for ref in references(resource_type, values) if snapshot.concerns(resource, ref.spec.path))
    found = [(ref.spec.attribute, ref.service_id, ref.target) for ref in relevant]
    if isinstance(resource_type, ChildType) and isinstance(
        parent := resource.attributes.get(resource_type.parent_attribute), str
    ):
        found.append(((resource_type.parent_attribute,), resource_type.service.id, parent))
    return found


@rule("reference-unresolved", "error", 90, "A reference matches no instance, or several.", on=_refers)
async def reference_unresolved(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    for attribute, service_id, target in await _targets(snapshot, resource):
        found, where = await snapshot.find(service_id, target), ".".join(attribute)
        if len(found) == 1:
            continue
        type_name, about = snapshot.catalog.instances[service_id].type_name, (service_id, name_key(target))
        if found:
            uids = ", ".join(one.uid or "" for one in found[:10])
            evidence = f"{len(found)} instances of {type_name} are named {quoted(target)}: {uids}."
            remedy = f"Write the UUID of the one that you mean in {where}."
            yield Problem(f"{where} matches several instances", evidence, remedy, attribute, about=about)
            continue
        evidence = f"The account has no {type_name} {quoted(target)}."
        remedy = (
            f"Correct {where}." if resource.change_type != "remote" else "Check that this instance is still needed."
        )
        may_come = not snapshot.complete and not is_uuid(target)
        if may_come:
            remedy += " If this configuration makes that instance, refer to its id, so that Terraform makes it first."
        if not is_uuid(target):
            pool = [row.name for row in islice((await snapshot.cloud.listing()).of(service_id), _SUGGESTION_POOL)]
            evidence += "".join(f" The nearest is {quoted(name)}." for name in get_close_matches(target, pool, n=1))
        severity: Severity | None = "warning" if may_come else None
        yield Problem(f"{where} matches nothing", evidence, remedy, attribute, severity=severity, about=about)


@rule(
    "reference-not-running",
    "error",
    75,
    "A reference leads to an instance that is suspended, a draft or failed.",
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
        if status not in (Status.SUSPENDED, Status.NOT_CREATED, Status.FAILED) or target.is_new:
            continue
        can_wake = status is Status.SUSPENDED and target.change_type in PLANNED
        remedy = "Check that instance in the personal cabinet."
        if status is Status.SUSPENDED:
            remedy = 'Resume it: in the personal cabinet, or with desired_state = "running" on its resource.'
        # By name, a resource that resumes the target need not have come yet.
        may_wake = status is Status.SUSPENDED and target.change_type == "remote" and not snapshot.complete
        yield Problem(
            f"{'.'.join(attribute)} refers to an instance that is {status}",
            f"{target.label} is {status}, and an operation that needs it is likely to fail.",
            remedy,
            attribute,
            (target,),
            (Fix(target, ("desired_state",), "running"),) if can_wake else (),
            severity="warning" if may_wake or target.change_type == "destroy" else None,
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
