"""How organizations, vDCs, their groups and Edges must fit together."""

from collections import Counter
from collections.abc import AsyncIterator, Hashable

from nubes.advisor.resources import Resource
from nubes.advisor.rule import NEW, Problem, rule
from nubes.advisor.rules.addresses import ALLOCATION
from nubes.advisor.rules.items import is_deleted, listed_items, subresource_type
from nubes.advisor.rules.readers import entries, number
from nubes.advisor.rules.services import CLUSTER, EDGE, ORG, VAPP, VDC, VDC_GROUP, instances, instances_and_modifiers
from nubes.advisor.rules.topology import EDGE_OF_CLUSTER, VDC_OF_CLUSTER, ancestors
from nubes.advisor.snapshot import Snapshot
from nubes.advisor.usage import Usage, usage_index, users_of
from nubes.catalog.model import ValuePath
from nubes.catalog.resource_types import SubresourceType
from nubes.common.json_values import as_text
from nubes.common.messages import Message, tr
from nubes.common.sentinels import UNKNOWN

_VDC, _EDGE = ValuePath("vdcUid"), ValuePath("nsxtUid")


def _counts(value: object) -> Counter[str]:
    return Counter({as_text(entry.get("name")).strip(): number(entry.get("count")) for entry in entries(value)})


async def _in_organization(snapshot: Snapshot, edge: Resource) -> Usage:
    chain = await ancestors(snapshot, edge, ORG)
    return {await snapshot.instance_key(chain[-1]): {}} if chain else {}


async def _has_edge(snapshot: Snapshot, org: Resource) -> bool:
    """Whether the plan or the cloud has an Edge in the organization. The plan is asked first, since that is free."""
    planned = await usage_index(snapshot, _in_organization, [EDGE], with_cloud=False)
    if planned.groups[await snapshot.instance_key(org)].members:
        return True
    edges, usage = await users_of(snapshot, org, _in_organization, [EDGE])
    if not edges.members:
        usage.require_complete()
    return bool(edges.members)


@rule(
    "allocation-needs-edge",
    "error",
    85,
    tr("External addresses are allocated to an organization that has no Edge."),
    on=instances_and_modifiers(ORG),
    change_types=(*NEW, "update"),
    watches=(ALLOCATION,),
)
async def allocation_needs_edge(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    wanted = _counts(resource.values.get(ALLOCATION)) if resource.changes(ALLOCATION) else Counter()
    if not +wanted or not (org := await snapshot.instance_of(resource)):
        return
    # Every Edge of a new organization waits for its create, which includes its own allocation.
    is_too_early = resource is org and await snapshot.existing_uid(org) is None
    if not is_too_early and await _has_edge(snapshot, org):
        return
    if not wanted - _counts((await snapshot.remote_values(org)).get(ALLOCATION)):
        return
    remedy = tr("Add a nubes_vc_vdc with a nubes_vc_nsxt, and put that Edge in this resource's depends_on.")
    if resource is org:
        remedy = tr("Move the addresses to a nubes_vc_org_ip_allocation that has an Edge in its depends_on.")
    yield Problem(
        Message(
            tr("addresses need an Edge in the organization"),
            tr(
                "{org} has no vDC with an Edge by then, and the platform allocates addresses only once it has one.",
                org=org.label,
            ),
        ),
        remedy,
        resource.resource_type.attributes[ALLOCATION].attribute,
        (org,),
        severity=None if is_too_early or snapshot.complete else "warning",
    )


async def _are_same(snapshot: Snapshot, one: Resource, other: Resource) -> bool:
    return await snapshot.instance_key(one) == await snapshot.instance_key(other)


@rule(
    "vdc-group-member-unfit",
    "error",
    90,
    tr("A vDC joins a group whose primary vDC it is, or which is in another organization."),
    on=lambda resource_type: isinstance(resource_type, SubresourceType) and resource_type.service.id == VDC_GROUP,
    change_types=NEW,
)
async def vdc_group_member_unfit(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    group, member = await snapshot.parent(resource), await snapshot.follow(resource, _VDC)
    primary = await snapshot.follow(group, _VDC) if group else None
    if not (group and member and primary):
        return
    attribute = resource.resource_type.attributes[_VDC].attribute
    if await _are_same(snapshot, member, primary):
        yield Problem(
            Message(
                tr("the vDC is in the group already"),
                tr(
                    "{vdc} is the primary vDC of {group}, and can neither join nor leave.",
                    vdc=member.label,
                    group=group.label,
                ),
            ),
            tr("Remove this resource, or name another vDC."),
            attribute,
            (group, member),
        )
        return
    mine, theirs = await ancestors(snapshot, member, ORG), await ancestors(snapshot, primary, ORG)
    if mine and theirs and not await _are_same(snapshot, mine[-1], theirs[-1]):
        yield Problem(
            Message(
                tr("the vDC is in another organization than the group"),
                tr(
                    "{vdc} is in {org}, and {group} is in {other}.",
                    vdc=member.label,
                    org=mine[-1].label,
                    group=group.label,
                    other=theirs[-1].label,
                ),
            ),
            tr("Name a vDC of {org}.", org=theirs[-1].label),
            attribute,
            (group, member),
        )


async def group_members(snapshot: Snapshot, group: Resource) -> tuple[set[Hashable], bool]:
    """Returns the instance keys of a group's vDCs beside its primary one, and whether those are certainly all."""
    member_type = subresource_type(snapshot, group.resource_type.service, "vdc")
    listed = await listed_items(snapshot, group, member_type)
    keys: set[Hashable] = {uid.lower() for uid in listed or ()}
    # A member that leaves comes first, since another resource may add the same vDC.
    for child in sorted(await snapshot.children(group, member_type), key=lambda one: one.change_type != "destroy"):
        if vdc := await snapshot.follow(child, _VDC):
            is_leaving = child.change_type == "destroy" and is_deleted(child)
            (keys.discard if is_leaving else keys.add)(await snapshot.instance_key(vdc))
    return keys, listed is not None


@rule(
    "edge-of-another-vdc",
    "warning",
    75,
    tr("A vApp or a cluster names an Edge that does not serve its vDC."),
    on=instances(VAPP, CLUSTER),
    change_types=NEW,
    uncertain=True,
)
async def edge_of_another_vdc(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    paths = (_VDC, _EDGE) if resource.resource_type.service.id == VAPP else (VDC_OF_CLUSTER, EDGE_OF_CLUSTER)
    # While Terraform plans, two unknown ids cannot be paired, and each sound stack beside another would be in doubt.
    if not snapshot.complete and any(resource.values.get(path) is UNKNOWN for path in paths):
        return
    vdc, edge = [await snapshot.follow(resource, path) for path in paths]
    chain = await ancestors(snapshot, edge, VDC) if vdc and edge else ()
    if not vdc or not chain or await _are_same(snapshot, vdc, chain[-1]):
        return
    owner = chain[1]
    if owner.resource_type.service.id == VDC_GROUP:
        members, is_whole = await group_members(snapshot, owner)
        if not (is_whole and snapshot.complete) or await snapshot.instance_key(vdc) in members:
            return
    yield Problem(
        Message(
            tr("its Edge does not serve its vDC"),
            tr(
                "It runs in {vdc}, and {edge} belongs to {owner}. Only the Edge of a group serves several vDCs.",
                vdc=vdc.label,
                edge=chain[0].label,
                owner=owner.label,
            ),
        ),
        tr("Name the Edge of {vdc}, or the vDC of that Edge.", vdc=vdc.label),
        resource.resource_type.attributes[paths[1]].attribute,
        (vdc, *chain[:2]),
    )


RULES = (allocation_needs_edge, vdc_group_member_unfit, edge_of_another_vdc)
