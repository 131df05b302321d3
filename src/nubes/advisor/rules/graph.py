"""What only the whole graph of a saved plan shows: a missing order, and an id of the wrong service."""

from collections.abc import AsyncIterator

from nubes.advisor import prerequisites
from nubes.advisor.findings import NotChecked
from nubes.advisor.fixes import DependsOnFix
from nubes.advisor.prerequisites import Prerequisite, Surroundings, may_run_first
from nubes.advisor.resources import Resource
from nubes.advisor.rule import NEW, Problem, rule
from nubes.advisor.rules.readers import entries, number
from nubes.advisor.rules.services import CLUSTER, EDGE, ORG, VM
from nubes.advisor.rules.topology import ancestors
from nubes.advisor.snapshot import Snapshot
from nubes.api.models import Status
from nubes.catalog.model import ValuePath
from nubes.catalog.resource_types import ChildType, InstanceType, ModifierType
from nubes.common.messages import Message, tr
from nubes.common.sentinels import is_known
from nubes.hcl.addresses import Address, Ordering

_ALLOCATION, _CLOUD_INIT = ValuePath("vIPConfigure"), ValuePath("cloudInit")
# For these, other rules tell when `create_after` matters: a VM with no external address needs no allocation.
_KNOWN_CHAINS = (ORG, EDGE, VM, CLUSTER)
_DECLARED_CONFIDENCE = 70


@rule(
    "missing-depends-on",
    "error",
    90,
    tr("A resource needs another change of the plan, and nothing makes it wait for that."),
    on=lambda _: True,
    change_types=(*NEW, "update"),
    only_in_advise=True,
)
async def missing_depends_on(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    if resource.order is None:
        return
    needed = [one async for one in prerequisites.named_instances(snapshot, resource)]
    needed += [one async for one in prerequisites.named_items(snapshot, resource)]
    around = Surroundings()
    if prerequisites.may_lack_order(snapshot, resource):
        around = await prerequisites.surroundings(snapshot, resource)
        needed += [one async for one in prerequisites.earlier_changes(snapshot, resource, around)]
    needed += [one async for one in _declared(snapshot, resource)]
    try:
        needed += [one async for one in _first_edge(snapshot, resource)]
    except NotChecked as reason:
        around.gap = reason
    for one in _latest(needed):
        if resource.waits_for(one.resource) is None:
            raise NotChecked(
                tr(
                    "The order depends on a local value or an ephemeral resource, which a plan does not hold. Name "
                    "the folder of the configuration with --dir."
                )
            )
        yield _unordered(resource, one)
    if around.gap and not needed:
        raise around.gap


def _latest(needed: list[Prerequisite]) -> list[Prerequisite]:
    """Drops repeats, and those that another of them waits for."""
    unique = {one.resource: one for one in reversed(needed)}
    return [
        one
        for one in reversed(unique.values())
        if not any(
            other.resource.waits_for(one.resource) for other in unique.values() if other.is_certain >= one.is_certain
        )
    ]


def _unordered(resource: Resource, needed: Prerequisite) -> Problem:
    other = needed.resource
    fixes: tuple[DependsOnFix, ...] = ()
    ordering = Ordering.of(Address.parse(resource.label), Address.parse(other.label))
    if other.order is resource.order or ordering.holder == ordering.target:
        remedy = tr("One block makes both. Move this resource to a block of its own, with the first in its depends_on.")
    elif other.waits_for(resource):
        remedy = tr("{other} waits for this resource. Turn that dependency around.", other=other.label)
    else:
        if ordering.call:
            remedy = tr("Add {other} to the depends_on of {call}.", other=ordering.reference, call=ordering.call)
        else:
            remedy = tr("Add {other} to the depends_on of this resource.", other=ordering.reference)
        fixes = (DependsOnFix(resource, other),)
    return Problem(
        Message(
            tr("it does not wait for {other}", other=other.label),
            needed.evidence,
            tr("No reference and no depends_on orders the two, so Terraform may start this one first."),
        ),
        remedy,
        needed.attribute,
        (other,),
        fixes,
        severity=None if needed.is_certain else "warning",
        confidence=None if needed.is_certain else _DECLARED_CONFIDENCE,
    )


async def _first_edge(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Prerequisite]:
    """Yields a new Edge, if an allocation may come before its organization has any."""
    if resource.resource_type.service.id != ORG or resource.is_instance or not resource.changes(_ALLOCATION):
        return
    allocated = resource.values.get(_ALLOCATION)
    if is_known(allocated) and not any(number(entry.get("count")) for entry in entries(allocated)):
        return
    if not any(may_run_first(resource, edge) for edge in snapshot.new_instances(EDGE)):
        return
    if (org := await snapshot.parent(resource)) is None:
        return
    edges = [edge for edge in snapshot.new_instances(EDGE) if org in await ancestors(snapshot, edge, ORG)]
    if not edges or any(resource.waits_for(edge) for edge in edges) or await _has_edge(snapshot, org):
        return
    evidence = tr("The platform allocates addresses only once the organization has an Edge, and it has none yet.")
    yield Prerequisite(next((edge for edge in edges if not edge.waits_for(resource)), edges[0]), evidence)


async def _has_edge(snapshot: Snapshot, org: Resource) -> bool:
    if await snapshot.existing_uid(org) is None:
        return False
    for row in (await snapshot.cloud.listing()).of(EDGE):
        edge = snapshot.resource_for(row)
        is_there = row.status is not Status.NOT_CREATED and snapshot.status(edge) is not Status.DELETED
        if is_there and org in await ancestors(snapshot, edge, ORG):
            return True
    return False


async def _declared(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Prerequisite]:
    """Yields a new resource of each type that the catalogue's `create_after` puts before this one."""
    for type_name in _declared_types(resource):
        new = _new_of_type(snapshot, type_name)
        if not any(may_run_first(resource, one) for one in new):
            continue
        around = (await prerequisites.surroundings(snapshot, resource)).instances
        related = [one for one in new if not around or await snapshot.instance_of(one) in around]
        if related and not any(resource.waits_for(one) for one in related):
            evidence = tr("The catalogue says that it is created after a {type}.", type=type_name)
            yield Prerequisite(related[0], evidence, is_certain=False)


def _declared_types(resource: Resource) -> tuple[str, ...]:
    resource_type = resource.resource_type
    if not resource.is_new:
        return ()
    if resource_type.service.id in _KNOWN_CHAINS:
        # A VM is made without a way out to the internet, but its cloud-init may need one.
        return ("nubes_vc_nsxt_snat",) if resource_type.service.id == VM and resource.sets(_CLOUD_INIT) else ()
    if isinstance(resource_type, ModifierType):
        return resource_type.definition.create_after
    return resource_type.service.service.create_after if isinstance(resource_type, InstanceType) else ()


def _new_of_type(snapshot: Snapshot, type_name: str) -> list[Resource]:
    key = (_new_of_type, type_name)
    if key not in snapshot.indexes:
        new = (one for one in snapshot.resources if one.is_new)
        snapshot.indexes[key] = [one for one in new if one.resource_type.type_name == type_name]
    found: list[Resource] = snapshot.indexes[key]
    return found


@rule(
    "reference-to-wrong-service",
    "error",
    99,
    tr("A reference is the id of a resource of another type."),
    on=lambda _: True,
    change_types=(*NEW, "update"),
    only_in_advise=True,
)
async def reference_to_wrong_service(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    resource_type = resource.resource_type
    services = {spec.attribute: spec.param.ref for spec in resource_type.attributes.values() if spec.param.ref}
    if isinstance(resource_type, ChildType):
        services[resource_type.parent_attribute,] = resource_type.service.id
    for attribute, source in resource.id_sources.items():
        wanted, name = snapshot.catalog.instances.get(services[attribute]), ".".join(attribute)
        if wanted is None or source.resource_type is wanted:
            continue
        yield Problem(
            Message(
                tr("{attribute} is the id of the wrong type", attribute=name),
                tr(
                    "It needs the id of a {type}, and gets that of {source}.",
                    type=wanted.type_name,
                    source=source.label,
                ),
            ),
            tr("Set {attribute} to the id of a {type}.", attribute=name, type=wanted.type_name),
            attribute,
            (source,),
        )


RULES = (missing_depends_on, reference_to_wrong_service)
