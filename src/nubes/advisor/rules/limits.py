"""Realms, quotas, room in a vDC, and values that cannot go down."""

import re
from collections import Counter
from collections.abc import AsyncIterator

from nubes.advisor.fixes import Fix
from nubes.advisor.resources import Resource
from nubes.advisor.rule import NEW, Problem, rule
from nubes.advisor.rules.readers import entries, magnitude, number
from nubes.advisor.rules.services import BUCKET, CLUSTER, S3, VDC, VM, instances, instances_and_modifiers, realm_path
from nubes.advisor.rules.topology import ancestors, dependants
from nubes.advisor.snapshot import Snapshot
from nubes.advisor.usage import Usage, takes_no_more, users_of
from nubes.api.models import Status
from nubes.catalog.model import ValuePath
from nubes.catalog.resource_types import InstanceType, ResourceType
from nubes.common.json_values import as_text, is_empty
from nubes.common.messages import Message, Text, tr, trn
from nubes.common.sentinels import is_known
from nubes.common.terminal import one_line, quoted

_QUOTA = ValuePath("maxBucketsPerUser")
# Sizing policies are free text, so a node counts as the least that the platform documents.
_NODE_CPU, _NODE_RAM, _NODE_DISK = 4, 8, 50
_IMAGE_DISK = re.compile(r"-([0-9]{1,4})G\b")
_VM_SIZES = (ValuePath("vmCpu"), ValuePath("vmRam"), ValuePath("vmDisk"))
VDC_CAPACITY = (ValuePath("cpuAllocated"), ValuePath("memAllocated"), ValuePath("storageConfig"))
_SIZES = (
    *VDC_CAPACITY,
    *("vmCpu", "vmRam", "vmDisk", "workerConfiguration"),
    *("controlPlaneConfiguration.count", "controlPlaneConfiguration.sizingDisk"),
)


@rule(
    "realm-not-offered",
    "error",
    70,
    tr("The account is not offered the realm for this service."),
    on=lambda resource_type: isinstance(resource_type, InstanceType) and bool(realm_path(resource_type)),
    change_types=NEW,
    uncertain=True,
)
async def realm_not_offered(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    if resource.adopts and await snapshot.existing_with_name(resource):
        return
    realm = await snapshot.setting(resource, realm_path(resource.resource_type) or ValuePath(""))
    if is_empty(realm.value):
        return
    offered = await snapshot.cloud.realms(resource.resource_type.service.id)
    if as_text(realm.value).strip().casefold() not in map(str.casefold, offered):
        if len(offered) == 1:
            remedy = tr("Set {attribute} to that realm.", attribute=realm.spec.name)
        else:
            remedy = tr("Set {attribute} to one of these.", attribute=realm.spec.name)
        yield Problem(
            Message(
                tr("the realm {realm} is not offered to this account", realm=quoted(realm.value)),
                tr(
                    "For {type}, the account is offered: {realms}.",
                    type=resource.resource_type.type_name,
                    realms=one_line(", ".join(offered)),
                ),
            ),
            remedy,
            realm.spec.attribute,
            fixes=realm.fix(offered[0]) if len(offered) == 1 else (),
        )


async def vdc_demand(snapshot: Snapshot, instance: Resource) -> Counter[str]:
    """Returns the CPU, RAM and storage that a VM or a cluster takes from its vDC."""
    if instance.resource_type.service.id == VM:
        cpu, ram, disk = [number(await snapshot.value(instance, path)) for path in _VM_SIZES]
        system_disk = _IMAGE_DISK.search(as_text(await snapshot.value(instance, ValuePath("imageVm"))))
        disk += int(system_disk[1]) if system_disk else 0
    else:
        nodes = number(await snapshot.value(instance, ValuePath("controlPlaneConfiguration.count")))
        disk = nodes * number(await snapshot.value(instance, ValuePath("controlPlaneConfiguration.sizingDisk")))
        workers = await snapshot.setting(instance, ValuePath("workerConfiguration"))
        defaults = {field.code: field.default for field in workers.spec.param.fields}
        for group in (defaults | entry for entry in entries(workers.value)):
            count = number(group.get("autoscaleMin" if group.get("autoscale") is True else "count"))
            nodes, disk = nodes + count, disk + count * (number(group.get("sizingDisk")) or _NODE_DISK)
        cpu, ram = nodes * _NODE_CPU, nodes * _NODE_RAM
    is_on = snapshot.status(instance) is not Status.SUSPENDED
    return Counter(cpuAllocated=cpu * is_on, memAllocated=ram * is_on, storageConfig=disk)


async def vdc_load(snapshot: Snapshot, instance: Resource) -> Usage:
    """Measures an instance's demand, grouped by vDC."""
    chain = await ancestors(snapshot, instance, VDC)
    return {await snapshot.instance_key(chain[-1]): await vdc_demand(snapshot, instance)} if chain else {}


async def vdc_capacity(snapshot: Snapshot, vdc: Resource, path: ValuePath) -> int:
    """Returns how much the vDC has of one thing, or 0 if that is not known."""
    room = await snapshot.setting(vdc, path)
    size = room.spec.param.field("size")
    default_size = size.default if size else None
    storage = sum(number(policy.get("size", default_size)) for policy in entries(room.value))
    return storage or number(room.value)


def _shortage_title(path: ValuePath, has: int, needed: int) -> Text:
    if path == "cpuAllocated":
        return tr("the vDC has {has} vCPU, and at least {needed} are needed", has=has, needed=needed)
    if path == "memAllocated":
        return tr("the vDC has {has} GB of RAM, and at least {needed} are needed", has=has, needed=needed)
    return tr("the vDC has {has} GB of storage, and at least {needed} are needed", has=has, needed=needed)


async def _gets_tighter(snapshot: Snapshot, resource: Resource) -> bool:
    """Whether the vDC may have less room than before. If not, the reads for the sum are saved."""
    if resource.resource_type.service.id != VDC:
        return resource.change_type != "remote" and not await takes_no_more(snapshot, resource, vdc_load)
    if not resource.is_changing:
        return True
    now = await snapshot.before_apply(resource)
    return now is not None and any(
        [
            await vdc_capacity(snapshot, resource, path) < await vdc_capacity(snapshot, now, path)
            for path in VDC_CAPACITY
        ]
    )


@rule(
    "vdc-over-capacity",
    "error",
    75,
    tr("VMs and cluster nodes need more than their vDC has."),
    on=instances(VDC, VM, CLUSTER),
    watches=_SIZES,
    uncertain=True,
)
async def vdc_over_capacity(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    if not await _gets_tighter(snapshot, resource):
        return
    chain = await ancestors(snapshot, resource, VDC)
    if not chain:
        return
    vdc = chain[-1]
    is_vdc = resource is vdc
    users, usage = await users_of(snapshot, vdc, vdc_load, (VM, CLUSTER), adding=not is_vdc)
    fits = True
    for path in VDC_CAPACITY:
        if not (needed := users.totals[path]):
            continue
        if not (has := await vdc_capacity(snapshot, vdc, path)) or needed <= has:
            continue
        fits = False
        room = await snapshot.setting(vdc, path)
        policies = entries(room.value)
        fixes: tuple[Fix, ...] = ()  # which of several storage policies should grow is the user's choice
        if not policies:
            fixes = room.fix(needed)
        elif len(policies) == 1:
            fixes = room.fix(needed, 0, "size")
        evidence = tr(
            "{vdc} holds {instances}. A cluster node counts as the documented minimum, {cpu} vCPU and {ram} GB of RAM.",
            vdc=vdc.label,
            instances=users.names(),
            cpu=_NODE_CPU,
            ram=_NODE_RAM,
        )
        yield Problem(
            Message(_shortage_title(path, has, needed), evidence),
            tr(
                "Raise {attribute} on {vdc} to {needed} or more, or make room in an earlier apply.",
                attribute=room.spec.name,
                vdc=vdc.label,
                needed=needed,
            ),
            room.spec.attribute if is_vdc else (),
            chain,
            fixes,
            # A machine that has not been seen may be deleted by this same plan, and Terraform does that first.
            "warning" if is_vdc and not snapshot.complete else None,
            about=(await snapshot.instance_key(vdc), path),
        )
    if fits:
        usage.require_complete()


@rule(
    "bucket-quota-exceeded",
    "error",
    90,
    tr("An S3 account would have more buckets than its quota."),
    on=instances_and_modifiers(S3, BUCKET),
    watches=(_QUOTA, "s3UserUid"),
)
async def bucket_quota_exceeded(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    if resource.resource_type.service.id == S3:
        account = await snapshot.instance_of(resource)
    elif resource.change_type == "create" and not await snapshot.existing_uid(resource):
        account = await snapshot.follow(resource, ValuePath("s3UserUid"))
    else:
        return
    if account is None:
        return
    quota = await snapshot.setting(account, _QUOTA)
    limit = number(quota.value)
    if not limit:
        return
    in_cloud = (await snapshot.cloud.listing()).of(BUCKET) if await snapshot.existing_uid(account) else []
    if len(in_cloud) + len(snapshot.new_instances(BUCKET)) <= limit:
        return
    buckets, usage = await dependants(snapshot, account, BUCKET, adding=resource.resource_type.service.id == BUCKET)
    if (count := len(buckets.members)) <= limit:
        usage.require_complete()
        return
    yield Problem(
        Message(
            trn(
                "{count} bucket exceeds the quota of {limit}",
                "{count} buckets exceed the quota of {limit}",
                count,
                limit=limit,
            ),
            quota.describe(),
            tr("The buckets of {account} are {buckets}.", account=account.label, buckets=buckets.names()),
        ),
        tr(
            "Raise {attribute} to {count} or more, or delete a bucket in an earlier apply.",
            attribute=quota.spec.name,
            count=count,
        ),
        chain=(account, quota.owner),
        fixes=quota.fix(count),
        # A quota that is set below the count fails nothing until the next bucket.
        severity=None if resource.resource_type.service.id == BUCKET else "warning",
        about=await snapshot.instance_key(account),
    )


def _grow_only(resource_type: ResourceType) -> list[ValuePath]:
    return [path for path, spec in resource_type.attributes.items() if spec.param.grow_only]


@rule(
    "value-cannot-shrink",
    "error",
    95,
    tr("A disk, a version or a count that can only grow is lowered."),
    on=lambda resource_type: bool(_grow_only(resource_type)),
    change_types=("create", "update"),
)
async def value_cannot_shrink(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    if resource.is_new and not (resource.adopts and resource.is_instance):
        return
    for path in _grow_only(resource.resource_type):
        if not resource.changes(path) or (resource.is_new and not resource.sets(path)):
            continue
        current = await snapshot.remote_values(resource) if resource.is_new else resource.prior_values
        switch = resource.resource_type.attributes[path].param.minimum_while
        if (
            path not in current
            or not is_known(current[path])
            or (switch and await snapshot.value(resource, switch) is True)
        ):
            continue
        desired = await snapshot.own_setting(resource, path)
        if () < magnitude(desired.value) < magnitude(current[path]):
            yield Problem(
                Message(
                    tr("{attribute} can only grow", attribute=desired.spec.name),
                    tr(
                        "It is {current} now, and the plan lowers it to {desired}. The platform refuses that.",
                        current=current[path],
                        desired=desired.value,
                    ),
                ),
                tr(
                    "Set {attribute} to {current} or more. For a smaller one, make a new resource.",
                    attribute=desired.spec.name,
                    current=current[path],
                ),
                desired.spec.attribute,
                fixes=desired.fix(current[path]),
            )


RULES = (realm_not_offered, vdc_over_capacity, bucket_quota_exceeded, value_cannot_shrink)
