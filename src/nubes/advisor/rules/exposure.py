"""Who can reach data, and whether it has a backup."""

from collections.abc import AsyncIterator, Sequence
from fnmatch import fnmatchcase

from nubes.advisor.resources import Resource
from nubes.advisor.rule import Problem, Rule, rule
from nubes.advisor.rules.readers import ip_space, networks
from nubes.advisor.rules.services import BUCKET, CLUSTER, DATABASES, MANAGEMENT_CLUSTER, instances
from nubes.advisor.snapshot import Setting, Snapshot
from nubes.catalog.model import ValuePath
from nubes.catalog.resource_types import InstanceType
from nubes.common.json_values import as_text, is_empty
from nubes.common.messages import Message, Text, tr
from nubes.common.sentinels import UNKNOWN
from nubes.common.terminal import quoted

# What gives an external address, and the list that guards it.
_ACCESS_LISTS = {
    ValuePath("accessConfiguration.masterIpSpace"): ValuePath("accessConfiguration.masterAccessList"),
    ValuePath("accessConfiguration.slaveIpSpace"): ValuePath("accessConfiguration.slaveAccessList"),
    ValuePath("accessConfiguration.allocationExternal"): ValuePath("accessConfiguration.masterAccessList"),
    ValuePath("accessConfiguration.needExternalAddressAPI"): ValuePath("accessConfiguration.accessIpListAPI"),
}
_ACCESS_PATHS = (*_ACCESS_LISTS, *_ACCESS_LISTS.values())
BACKUP_STORE = ValuePath("backupConfiguration.s3Uid")


async def exposed_endpoints(snapshot: Snapshot, instance: Resource) -> list[Setting]:
    """Returns the access list of each external address that the instance has."""
    found = []
    for switch, guard in _ACCESS_LISTS.items():
        if switch in instance.resource_type.attributes:
            value = await snapshot.value(instance, switch)
            is_exposed = value if isinstance(value, bool) else ip_space(value) is not None
            if is_exposed:
                found.append(await snapshot.setting(instance, guard))
    return found


async def _open_to_world(snapshot: Snapshot, resource: Resource, title: Text, remedy: Text) -> AsyncIterator[Problem]:
    """Yields a problem for each access list that admits every address."""
    for access_list in await exposed_endpoints(snapshot, resource):
        allowed, spec = networks(access_list.value), access_list.spec
        if not allowed:
            evidence = tr(
                "It has an external address, and {attribute} is empty, which admits everyone.", attribute=spec.name
            )
        elif any(network and network.prefixlen == 0 for network in allowed):
            evidence = tr(
                "It has an external address, and {attribute} has an entry for every address.", attribute=spec.name
            )
        else:
            continue
        yield Problem(Message(title, evidence), remedy, spec.attribute)


@rule(
    "database-open-to-world",
    "warning",
    90,
    tr("A database has an external address that admits everyone."),
    on=instances(*DATABASES),
    watches=_ACCESS_PATHS,
)
async def database_open_to_world(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    remedy = tr('List your own networks there, as in jsonencode(["203.0.113.0/24"]), or remove the external address.')
    async for problem in _open_to_world(snapshot, resource, tr("the database is open to the world"), remedy):
        yield problem


@rule(
    "cluster-api-open-to-world",
    "warning",
    90,
    tr("A cluster's Kubernetes API admits everyone."),
    on=instances(CLUSTER, MANAGEMENT_CLUSTER),
    watches=_ACCESS_PATHS,
)
async def cluster_api_open_to_world(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    remedy = tr('List your own networks there, as in jsonencode(["203.0.113.0/24"]).')
    async for problem in _open_to_world(snapshot, resource, tr("the Kubernetes API is open to the world"), remedy):
        yield problem


@rule(
    "database-without-backups",
    "warning",
    85,
    tr("A database names no S3 account for its backups."),
    on=lambda resource_type: isinstance(resource_type, InstanceType) and BACKUP_STORE in resource_type.attributes,
    watches=(BACKUP_STORE,),
)
async def database_without_backups(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    # A store that is written and not yet known is a store all the same.
    if resource.values.get(BACKUP_STORE) is UNKNOWN and resource.sets(BACKUP_STORE):
        return
    if is_empty((store := await snapshot.setting(resource, BACKUP_STORE)).value):
        yield Problem(
            Message(
                tr("the database has no backups"),
                tr("{attribute} is not set, and the platform has nowhere to keep a backup.", attribute=store.spec.name),
            ),
            tr("Set {attribute} to the name or the id of a nubes_s3.", attribute=store.spec.name),
            store.spec.attribute,
        )


def public_bucket_unreadable(patterns: Sequence[str]) -> Rule:
    """Makes the rule for public buckets. `patterns` is public_buckets of the team's rule files."""

    @rule(
        "public-bucket-unreadable",
        "error",
        90,
        tr("A bucket that the team calls public lacks read_all."),
        on=instances(BUCKET) if patterns else lambda _: False,
        watches=("bucketName", "readAll"),
    )
    async def check(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
        name = as_text(await snapshot.value(resource, ValuePath("bucketName")))
        pattern = next((pattern for pattern in patterns if fnmatchcase(name, pattern)), None)
        if pattern is None or (read_all := await snapshot.setting(resource, ValuePath("readAll"))).value is True:
            return
        is_fixed = await snapshot.existing_uid(resource) is not None
        yield Problem(
            Message(
                tr("a public bucket cannot be read anonymously"),
                tr(
                    "{bucket} matches {pattern} of public_buckets, so a CDN would get 403.",
                    bucket=quoted(name),
                    pattern=quoted(pattern),
                ),
                read_all.describe(),
            ),
            tr("read_all is fixed at create: make a new bucket with it.") if is_fixed else tr("Set read_all = true."),
            read_all.spec.attribute,
            fixes=() if is_fixed else read_all.fix(True),
        )

    return check


RULES = (database_open_to_world, cluster_api_open_to_world, database_without_backups, public_bucket_unreadable(()))
