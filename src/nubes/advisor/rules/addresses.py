"""External addresses: what an organization is allocated, and what its instances use."""

from collections import Counter
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field

from nubes.advisor.findings import Severity
from nubes.advisor.fixes import Fix
from nubes.advisor.resources import Resource
from nubes.advisor.rule import ANY, PLANNED, Problem, rule
from nubes.advisor.rules.readers import entries, ip_space, number
from nubes.advisor.rules.services import CLUSTER, EDGE, ORG, VM, instances_and_modifiers
from nubes.advisor.rules.topology import ancestors
from nubes.advisor.snapshot import Setting, Snapshot
from nubes.advisor.usage import Usage, users_of
from nubes.catalog.model import ValuePath
from nubes.common.json_values import as_text
from nubes.common.messages import Message, Paragraph, bullets, tr, trn
from nubes.common.terminal import quoted

ALLOCATION, SPACE = ValuePath("vIPConfigure"), ValuePath("ipSpaceName")
CLUSTER_NEEDS = 3
_CLUSTER_TAKES = 2  # the API and the ingress, from any IP space
_USERS = (EDGE, VM, CLUSTER)
# Totals that are kept beside those of the IP spaces, whose names have no blanks.
_ALL, _NEW_CLUSTERS = "all spaces", "new clusters"
_HOW_COUNTED = tr(
    "The estimate counts 1 for SNAT, 1 for a VM with an external address and {per_cluster} for a cluster.",
    per_cluster=_CLUSTER_TAKES,
)


@dataclass
class Allocation:
    """The external addresses that an organization has."""

    counts: Counter[str] = field(default_factory=Counter)  # by IP space
    places: dict[str, tuple[Setting, int]] = field(default_factory=dict)  # where the configuration writes each count
    owners: list[Resource] = field(default_factory=list)

    def describe(self, org: Resource) -> list[Paragraph]:
        counts = +self.counts
        if not counts:
            return [tr("{org} has no external addresses.", org=org.label)]
        by_space = (
            tr("{addresses} in {space}", addresses=count, space=quoted(space)) for space, count in counts.items()
        )
        return [tr("{org} has these external addresses:", org=org.label), bullets(by_space)]

    def severity(self, snapshot: Snapshot) -> Severity:
        """Returns the severity of a shortage. It is a warning while a resource that allocates may still come."""
        return "error" if snapshot.complete or self.owners else "warning"

    def fix(self, space: str | None, more: int) -> tuple[Fix, ...]:
        """Adds addresses to one IP space, or with None to the only one that the configuration allocates."""
        if space is None and len(self.places) == 1:
            (space,) = self.places
        if space not in self.places:
            return ()
        setting, position = self.places[space]
        return setting.fix(str(self.counts[space] + more), position, "count")


async def allocation_of(
    snapshot: Snapshot, org: Resource, enough: Callable[[Counter[str]], bool] | None = None
) -> Allocation:
    """Returns the allocation after the apply. The organization is not read if the plan's entries are `enough`."""
    allocation = Allocation()
    modifiers = await snapshot.modifiers(org, ALLOCATION)
    for modifier in sorted(modifiers, key=lambda one: one.change_type != "destroy"):
        _apply_setting(allocation, await snapshot.own_setting(modifier, ALLOCATION))
    if enough and enough(allocation.counts):
        return allocation
    whole = Allocation()
    _apply_setting(whole, await snapshot.own_setting(org, ALLOCATION))
    for space in allocation.counts:
        whole.places.pop(space, None)
    counts = Counter({**whole.counts, **allocation.counts})
    return Allocation(counts, whole.places | allocation.places, whole.owners + allocation.owners)


def _apply_setting(allocation: Allocation, setting: Setting) -> None:
    owner = setting.owner
    is_released = owner.change_type == "destroy" and not owner.is_instance
    is_written = setting.is_editable and owner.sets(ALLOCATION)
    if is_written or is_released:
        allocation.owners.append(owner)
    for position, entry in enumerate(entries(setting.value)):
        space = as_text(entry.get("name")).strip()
        allocation.counts[space] = 0 if is_released else number(entry.get("count"))
        if is_written:
            allocation.places[space] = (setting, position)


async def _use(snapshot: Snapshot, instance: Resource) -> Usage:
    """Measures the addresses that an instance takes, grouped by organization."""
    if instance.resource_type.service.id == CLUSTER:
        amounts = {_ALL: _CLUSTER_TAKES, _NEW_CLUSTERS: int(instance.is_new)}
    elif space := ip_space(await snapshot.value(instance, SPACE)):
        amounts = {_ALL: 1, space: 1}
    else:
        return {}
    chain = await ancestors(snapshot, instance, ORG)
    return {await snapshot.instance_key(chain[-1]): amounts} if chain else {}


async def _use_after_destroy(snapshot: Snapshot, instance: Resource) -> Usage:
    """Counts what a destroy leaves suspended or in place, which nothing later in the plan can take back."""
    return await _use(snapshot, instance) if instance.change_type == "destroy" else {}


async def _most_in_use(snapshot: Snapshot) -> int:
    """Returns an upper bound from the listing alone, as if everything had an address in one organization."""
    listing = await snapshot.cloud.listing()
    counts = {service: len(listing.of(service)) + len(snapshot.new_instances(service)) for service in _USERS}
    return counts[EDGE] + counts[VM] + _CLUSTER_TAKES * counts[CLUSTER]


async def _takes_address(snapshot: Snapshot, resource: Resource) -> str | None:
    """Returns the IP space that this resource itself names."""
    if SPACE not in resource.resource_type.attributes or not (resource.change_type == "remote" or resource.sets(SPACE)):
        return None
    return ip_space((await snapshot.own_setting(resource, SPACE)).value)


@rule(
    "ip-space-not-allocated",
    "error",
    85,
    tr("SNAT or a VM names an IP space where the organization has no address."),
    on=instances_and_modifiers(EDGE, VM),
    watches=(SPACE, ALLOCATION),
)
async def ip_space_not_allocated(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    space = await _takes_address(snapshot, resource)
    if not space:
        return
    user = await snapshot.instance_of(resource)
    if user is None:
        return
    if not (chain := await ancestors(snapshot, user, ORG)):
        return
    allocation = await allocation_of(snapshot, chain[-1], lambda counts: counts[space] > 0)
    if allocation.counts[space]:
        return
    setting, allocated = await snapshot.own_setting(resource, SPACE), list(+allocation.counts)
    yield Problem(
        Message(tr("the IP space {space} is not allocated", space=quoted(space)), *allocation.describe(chain[-1])),
        tr(
            "Name an IP space that is allocated, or allocate this one with a nubes_vc_org_ip_allocation that is "
            "in this resource's depends_on."
        ),
        setting.spec.attribute,
        (*chain, *allocation.owners),
        allocation.fix(space, 1) or (setting.fix(allocated[0]) if len(allocated) == 1 and allocation.owners else ()),
        allocation.severity(snapshot),
        about=(await snapshot.instance_key(chain[-1]), space, await snapshot.instance_key(user)),
    )


@rule(
    "addresses-below-use",
    "error",
    75,
    tr("An IP count is below the addresses that instances use."),
    on=instances_and_modifiers(ORG, *_USERS),
    change_types=ANY,
    watches=(SPACE, ALLOCATION),
    uncertain=True,
)
async def addresses_below_use(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    allocates = resource.resource_type.service.id == ORG
    may_exceed = await _lowers(snapshot, resource) if allocates else await _takes_more(snapshot, resource)
    if not may_exceed:
        return
    instance = await snapshot.instance_of(resource)
    if instance is None:
        return
    chain = await ancestors(snapshot, instance, ORG)
    if not chain:
        return
    allocation = await allocation_of(snapshot, chain[-1])
    # With no address at all, another rule reports it.
    if not allocates and min((+allocation.counts).values(), default=10**9) >= await _most_in_use(snapshot):
        return
    users, usage = await users_of(snapshot, chain[-1], _use, _USERS, adding=not allocates)
    total = allocation.counts.total()
    counted = (space for space in allocation.counts if allocates or allocation.counts[space])
    space = next((space for space in counted if users.totals[space] > allocation.counts[space]), None)
    used, has = (users.totals[space], allocation.counts[space]) if space else (users.totals[_ALL], total)
    if used <= has:
        usage.require_complete()
        return
    if users.totals[_NEW_CLUSTERS] and total < CLUSTER_NEEDS and used <= CLUSTER_NEEDS:
        return  # cluster-needs-addresses says it
    remedy = tr("Raise the count in vip_configure to {used} or more, or free addresses in an earlier apply.", used=used)
    severity = allocation.severity(snapshot)
    if resource.change_type == "destroy":
        remedy = tr("Set keep_on_destroy = true on it and apply that first, or delete what holds the addresses.")
    if allocates and not snapshot.complete:
        # What has not been seen may be deleted by this same plan, and Terraform does that first.
        seen, _ = await users_of(snapshot, chain[-1], _use_after_destroy, _USERS)
        severity = "error" if seen.totals[space or _ALL] > has else "warning"
    if space:
        title = trn(
            "{count} external address is allocated in {space}, and about {used} are in use",
            "{count} external addresses are allocated in {space}, and about {used} are in use",
            has,
            space=quoted(space),
            used=used,
        )
    else:
        title = trn(
            "{count} external address is allocated, and about {used} are in use",
            "{count} external addresses are allocated, and about {used} are in use",
            has,
            used=used,
        )
    evidence = tr(
        "Addresses of {org} are held by {instances}, even while suspended.",
        org=chain[-1].label,
        instances=users.names(),
    )
    yield Problem(
        Message(title, evidence, _HOW_COUNTED),
        remedy,
        resource.resource_type.attributes[ALLOCATION].attribute if allocates else (),
        (*chain, *allocation.owners),
        allocation.fix(space, used - has),
        severity,
        about=await snapshot.instance_key(chain[-1]),
    )


async def _lowers(snapshot: Snapshot, resource: Resource) -> bool:
    """Whether an organization's allocation may go down. If not, the reads for the estimate are saved."""
    if resource.is_instance and resource.change_type == "destroy":
        return False
    if not resource.is_changing:
        return True
    org = await snapshot.instance_of(resource)
    if org is None or await snapshot.existing_uid(org) is None:
        return False
    if resource.change_type == "destroy" and resource not in await snapshot.modifiers(org, ALLOCATION):
        return False
    now = entries((await snapshot.remote_values(org)).get(ALLOCATION))
    then = (await allocation_of(snapshot, org)).counts
    return any(number(entry.get("count")) > then[as_text(entry.get("name")).strip()] for entry in now)


async def _takes_more(snapshot: Snapshot, resource: Resource) -> bool:
    if resource.change_type not in PLANNED:
        return False
    if resource.resource_type.service.id == CLUSTER:
        return resource.is_new and not await snapshot.existing_uid(resource)
    return bool(await _takes_address(snapshot, resource))


@rule(
    "addresses-unused",
    "info",
    65,
    tr("More external addresses are allocated than instances use."),
    on=instances_and_modifiers(ORG),
    uncertain=True,
)
async def addresses_unused(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    # Addresses are allocated before their users are planned, so only the whole plan can tell.
    if not snapshot.complete or not (org := await snapshot.instance_of(resource)):
        return
    allocation = await allocation_of(snapshot, org)
    if not (total := allocation.counts.total()):
        return
    users, usage = await users_of(snapshot, org, _use, _USERS)
    if (spare := total - users.totals[_ALL]) > 0:
        usage.require_complete()
        yield Problem(
            Message(
                trn(
                    "{count} of {total} external addresses seems unused",
                    "{count} of {total} external addresses seem unused",
                    spare,
                    total=total,
                ),
                *allocation.describe(org),
                tr("They are in use by {instances}.", instances=users.names())
                if users.members
                else tr("No instance uses them."),
                _HOW_COUNTED,
                tr("It cannot see addresses taken in Cloud Director or by services inside a cluster."),
            ),
            tr("Check in the personal cabinet, then lower the count in vip_configure."),
            chain=(org,),
            about=await snapshot.instance_key(org),
        )


RULES = (ip_space_not_allocated, addresses_below_use, addresses_unused)
