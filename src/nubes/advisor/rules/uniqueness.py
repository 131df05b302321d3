"""Values that may occur only once: in a list, under one instance, or in the account."""

from collections.abc import AsyncIterator, Hashable
from contextlib import suppress

from nubes.advisor.findings import NotChecked
from nubes.advisor.resources import Resource
from nubes.advisor.rule import PLANNED, Problem, rule
from nubes.advisor.rules.values import broken_checks
from nubes.advisor.snapshot import Snapshot
from nubes.advisor.usage import Measure, Usage, usage_index
from nubes.api.models import Status
from nubes.catalog.model import Check, ValuePath
from nubes.catalog.resource_types import InstanceType, ResourceType
from nubes.common.json_values import as_text
from nubes.common.messages import Message, catalogue_text, tr
from nubes.values.basics import name_key
from nubes.values.dns import canonical_name


def _checks(resource_type: ResourceType) -> list[Check]:
    """The checks over instances: the catalogue's, and one for each value with `unique_scope: parent`."""
    if not isinstance(resource_type, InstanceType):
        return []
    specs = resource_type.attributes
    parents = tuple(path for path, spec in specs.items() if spec.param.ref is not None)[:1]
    implied = [
        Check(name=f"unique_scope of {path}", param=path, unique=True, within=parents)
        for path, spec in specs.items()
        if spec.param.unique_scope == "parent" and parents
    ]
    written = [check for check in resource_type.checks if check.only_one or (check.unique and check.param in specs)]
    return written + implied


async def _value(snapshot: Snapshot, instance: Resource, check: Check) -> Hashable:
    """What two instances must not share. None if the instance has no such value."""
    if check.param is None:
        return check.name
    path = ValuePath(check.param)
    param = instance.resource_type.attributes[path].param
    if param.ref is not None:
        target = await snapshot.follow(instance, path)
        return await snapshot.instance_key(target) if target else None
    text = as_text(await snapshot.value(instance, path)).strip()
    return (canonical_name(text) if param.dns_name else text) if text else None


async def _scope(snapshot: Snapshot, instance: Resource, check: Check) -> Resource | None:
    """The instance that the references in `within` lead to."""
    here: Resource | None = instance
    for path in check.within:
        spec = here.resource_type.attributes.get(path) if here else None
        if here and (spec is None or spec.param.ref is None):
            raise NotChecked(tr("The catalogue has no {path} in {type}.", path=path, type=here.resource_type.type_name))
        here = await snapshot.follow(here, path) if here else None
    return here


def _measure(snapshot: Snapshot, service_id: int, check: Check, *, in_scope: bool) -> Measure:
    """Groups instances by value, or by value and scope. It is kept, because a measure is the key to its index."""

    async def measure(snapshot: Snapshot, instance: Resource) -> Usage:
        value = await _value(snapshot, instance, check)
        if value is None or not in_scope:
            return {} if value is None else {(value, None): {}}
        scope = await _scope(snapshot, instance, check)
        return {(value, await snapshot.instance_key(scope)): {}} if scope else {}

    kept: Measure = snapshot.memos.setdefault((Check, service_id, check.name, in_scope), measure)
    return kept


def _leaving(snapshot: Snapshot, service_id: int) -> list[Resource]:
    """The instances that a whole plan deletes. While Terraform plans, the index still counts them."""
    if not snapshot.complete:
        return []
    if (Check, service_id) not in snapshot.memos:
        snapshot.memos[Check, service_id] = [
            one
            for one in snapshot.resources
            if one.is_instance and one.resource_type.service.id == service_id and snapshot.status(one) is Status.DELETED
        ]
    found: list[Resource] = snapshot.memos[Check, service_id]
    return found


async def _rival(snapshot: Snapshot, resource: Resource, check: Check) -> Resource | None:
    """Returns another instance that has the same value in the same scope."""
    service_id = resource.resource_type.service.id
    with_cloud = True
    with suppress(NotChecked):
        scope = await _scope(snapshot, resource, check) if check.within else None
        with_cloud = scope is None or await snapshot.existing_uid(scope) is not None
    in_cloud = (await snapshot.cloud.listing()).of(service_id) if with_cloud else []
    if len(in_cloud) + len(snapshot.new_instances(service_id)) < 2:
        return None
    own_keys = {await snapshot.instance_key(resource), str((resource.prior or {}).get("id")).lower()}
    rival = None
    # The scope is looked for only where a value repeats, since that can take more reads, or be unknown.
    for in_scope in (False, True) if check.within else (False,):
        measure = _measure(snapshot, service_id, check, in_scope=in_scope)
        if not (groups := await measure(snapshot, resource)):
            return None
        usage = await usage_index(snapshot, measure, [service_id], with_cloud=with_cloud, adding=True)
        members = usage.groups[next(iter(groups))].members.items()
        others = (one for key, one in members if key not in own_keys and not _is_namesake(one, resource))
        rival = next(others, None)
        for leaving in [] if rival else _leaving(snapshot, service_id):
            if await measure(snapshot, leaving) == groups:
                rival = leaving
        if rival is None:
            usage.require_complete()
            break
    return rival


def _is_namesake(one: Resource, other: Resource) -> bool:
    """Terraform plans a replacement twice. Two real namesakes are another rule's matter."""
    return one.name is not None and name_key(one.name) == name_key(other.name or "")


async def _is_claimed(snapshot: Snapshot, resource: Resource, check: Check) -> bool:
    """Whether this apply takes the value, and does not only keep it."""
    if resource.change_type == "replace":
        return resource.prior is not None
    if resource.is_new:
        return await snapshot.existing_uid(resource) is None
    return any(resource.changes(ValuePath(path)) for path in (check.param, *check.within[:1]) if path)


@rule(
    "value-not-unique",
    "error",
    90,
    tr("A value that may occur only once is used twice."),
    on=lambda resource_type: bool(_checks(resource_type)) or any(check.unique for check in resource_type.checks),
    change_types=PLANNED,
)
async def value_not_unique(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    async for problem in broken_checks(snapshot, resource, "unique"):
        yield problem
    for check in _checks(resource.resource_type):
        if not await _is_claimed(snapshot, resource, check) or not (rival := await _rival(snapshot, resource, check)):
            continue
        spec = resource.resource_type.attributes.get(ValuePath(check.param or ""))
        scope = await _scope(snapshot, resource, check) if check.within else None
        if spec is None:
            title = tr("there can be only one {type}", type=resource.resource_type.type_name)
            evidence = tr("There is also {other}, and a suspended one also counts.", other=rival.label)
            remedy = tr("Use that instance: refer to it by name, or import it.")
        else:
            title = tr("{attribute} is already in use", attribute=spec.name)
            evidence = tr("{other} has the same {attribute}.", other=rival.label, attribute=spec.name)
            remedy = tr("Choose another {attribute}. With count or for_each, put the key in it.", attribute=spec.name)
        is_leaving = snapshot.status(rival) is Status.DELETED
        if is_leaving:
            remedy = tr(
                "This plan deletes {other}, but Terraform may do that last. Delete it in an earlier apply.",
                other=rival.label,
            )
        explanation = catalogue_text(check.explanation) if check.explanation else None
        if scope and not explanation:
            explanation = tr("The platform takes each value once in {parent}.", parent=scope.label)
        yield Problem(
            Message(title, evidence, explanation),
            remedy,
            spec.attribute if spec else (),
            (scope, rival),
            severity="warning" if is_leaving or check.severity == "warning" else None,
            about=(
                resource.resource_type.type_name,
                check.name,
                await _value(snapshot, resource, check),
                await snapshot.instance_key(scope) if scope else None,
            ),
        )


RULES = (value_not_unique,)
