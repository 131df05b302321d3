"""Settings that the platform accepts, and that put data at risk."""

from collections.abc import AsyncIterator
from datetime import UTC, datetime, timedelta
from typing import Any

from nubes.advisor.resources import Resource
from nubes.advisor.rule import NEW, Problem, rule
from nubes.advisor.rules.exposure import BACKUP_STORE, exposed_endpoints
from nubes.advisor.rules.readers import magnitude
from nubes.advisor.rules.services import BUCKET, MONGODB, NEXTCLOUD, POSTGRES, S3, instances
from nubes.advisor.rules.topology import dependants
from nubes.advisor.snapshot import Snapshot
from nubes.catalog.model import ValuePath
from nubes.catalog.resource_types import InstanceType, ResourceType
from nubes.common.json_values import as_text, is_empty, lookup
from nubes.common.messages import Message, tr
from nubes.common.terminal import quoted
from nubes.engine.plan.deletion_policy import holds_data

_TLS = {
    POSTGRES: ValuePath("postgresConfiguration.sslRequired"),
    MONGODB: ValuePath("mongoConfiguration.tls"),
}
_LIST_ALL = ValuePath("listAll")
_ACCOUNT_OF_BUCKET = ValuePath("s3UserUid")
_VERSION_CODES = ("version", "appVersion")
_DISK_CODES = ("disk", "resourceDisk", "vmDisk", "sizingDisk")
_TRIAL_NOTICE = timedelta(days=7)


@rule(
    "database-tls-off",
    "warning",
    85,
    tr("A database accepts connections without TLS."),
    on=instances(*_TLS),
    watches=(*_TLS.values(), "accessConfiguration.masterIpSpace", "accessConfiguration.slaveIpSpace"),
)
async def database_tls_off(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    service_id = resource.resource_type.service.id
    tls = await snapshot.setting(resource, _TLS[service_id])
    if tls.value is not False:
        return
    is_exposed = bool(await exposed_endpoints(snapshot, resource))
    # MongoDB's switch is for external connections. A Nextcloud is planned after its PostgreSQL, so it may yet come.
    if not is_exposed and (service_id == MONGODB or not snapshot.complete):
        return
    if service_id == POSTGRES:
        users, usage = await dependants(snapshot, resource, NEXTCLOUD)
        if users.members:
            return
        usage.require_complete()
    is_new = not await snapshot.existing_uid(resource)
    if tls.spec.create_only and not is_new:
        remedy = tr("{attribute} is fixed at create. Remove the external address.", attribute=tls.spec.name)
    elif service_id == POSTGRES:
        remedy = tr("Set {attribute} = true, unless a Nextcloud is to use this database.", attribute=tls.spec.name)
    else:
        remedy = tr("Set {attribute} = true.", attribute=tls.spec.name)
    # Where it has been off, clients may depend on that.
    is_certain = is_new or resource.prior_values.get(tls.spec.path) is True
    yield Problem(
        Message(
            tr("the database accepts connections without TLS"),
            tls.describe(),
            tr("It has an external address, so passwords and data can cross the internet in plain text.")
            if is_exposed
            else tr("Passwords and data can cross the realm's network in plain text."),
        ),
        remedy,
        tls.spec.attribute,
        fixes=tls.fix(True) if is_certain else (),
    )


@rule(
    "bucket-listing-public",
    "warning",
    90,
    tr("Anyone can list the objects of a bucket."),
    on=instances(BUCKET),
    watches=(_LIST_ALL,),
)
async def bucket_listing_public(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    if (listing := await snapshot.setting(resource, _LIST_ALL)).value is not True:
        return
    is_fixed = resource.change_type != "replace" and await snapshot.existing_uid(resource) is not None
    yield Problem(
        Message(
            tr("anyone can list the bucket"),
            tr("list_all is true, so anyone who knows the bucket's name sees the name of every object in it."),
            tr("read_all is true as well, so they can download the whole bucket.")
            if await snapshot.value(resource, ValuePath("readAll")) is True
            else None,
        ),
        tr("list_all is fixed at create: make a new bucket without it, and copy the objects there.")
        if is_fixed
        else tr("Set list_all = false. A website or a CDN needs only read_all."),
        listing.spec.attribute,
        fixes=() if is_fixed else listing.fix(False),
    )


def _paths(resource_type: ResourceType, codes: tuple[str, ...]) -> list[ValuePath]:
    """Returns the attributes with these codes that a modify can change, of an instance that holds data."""
    if not (isinstance(resource_type, InstanceType) and holds_data(resource_type)):
        return []
    return [
        path for path, spec in resource_type.attributes.items() if spec.param.code in codes and not spec.create_only
    ]


def _unguarded_paths(resource_type: ResourceType) -> list[ValuePath]:
    """Returns the versions and disks that value-cannot-shrink does not cover."""
    paths = _paths(resource_type, (*_VERSION_CODES, *_DISK_CODES))
    return [path for path in paths if not resource_type.attributes[path].param.grow_only]


async def _change(snapshot: Snapshot, instance: Resource, path: ValuePath) -> tuple[Any, Any]:
    """Returns a value now and after the apply, or two Nones where the plan does not change it."""
    if not instance.changes(path) or (instance.is_new and not (instance.adopts and instance.sets(path))):
        return None, None
    current = (await snapshot.remote_values(instance) if instance.is_new else instance.prior_values).get(path)
    if is_empty(current):
        return None, None
    return current, (await snapshot.own_setting(instance, path)).value


@rule(
    "database-downgraded",
    "warning",
    75,
    tr("The version or the disk of something that holds data goes down."),
    on=lambda resource_type: bool(_unguarded_paths(resource_type)),
    change_types=("create", "update"),
    uncertain=True,
)
async def database_downgraded(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    for path in _unguarded_paths(resource.resource_type):
        current, desired = await _change(snapshot, resource, path)
        if not () < magnitude(desired) < magnitude(current):
            continue
        setting = await snapshot.own_setting(resource, path)
        switch, name = setting.spec.param.minimum_while, setting.spec.name
        if switch and await snapshot.value(resource, switch) is True:
            continue
        if setting.spec.param.code in _VERSION_CODES:
            risk = tr("An older version usually cannot read the data of a newer one. The job may fail, or break it.")
        else:
            risk = tr("A disk usually cannot shrink. The job may fail, or lose what does not fit.")
        yield Problem(
            Message(
                tr("{attribute} goes down", attribute=name),
                tr("It is {current} now, and the plan lowers it to {desired}.", current=current, desired=desired),
                risk,
            ),
            tr(
                "Set {attribute} to {current} again. For a lower one, make a new instance and copy the data there.",
                attribute=name,
                current=current,
            ),
            setting.spec.attribute,
            fixes=setting.fix(current),
        )


@rule(
    "upgrade-without-backup",
    "warning",
    85,
    tr("A database with no backups goes to a new major version."),
    on=lambda resource_type: BACKUP_STORE in resource_type.attributes and bool(_paths(resource_type, _VERSION_CODES)),
    change_types=("create", "update"),
)
async def upgrade_without_backup(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    attributes = resource.resource_type.attributes
    for path in _paths(resource.resource_type, _VERSION_CODES):
        current, desired = await _change(snapshot, resource, path)
        if not () < magnitude(current)[:1] < magnitude(desired)[:1]:
            continue
        # A store that comes with this same change holds no backup yet.
        before = await snapshot.remote_values(resource) if resource.is_new else resource.prior_values
        if not is_empty(before.get(BACKUP_STORE)):
            continue
        store = attributes[BACKUP_STORE]
        if store.create_only:
            remedy = tr(
                "Make a dump of your own before you apply: {attribute} is fixed at create.", attribute=store.name
            )
        else:
            remedy = tr(
                "First apply {attribute} alone, and wait for a backup. Change the version in a later apply.",
                attribute=store.name,
            )
        yield Problem(
            Message(
                tr("a major upgrade with no backup"),
                tr(
                    "{attribute} goes from {current} to {desired}.",
                    attribute=attributes[path].name,
                    current=current,
                    desired=desired,
                ),
                tr("Until now {attribute} is not set, so a failed upgrade cannot be undone.", attribute=store.name),
            ),
            remedy,
            attributes[path].attribute,
        )


def _trial_end(outputs: Any) -> datetime | None:
    if as_text(lookup(outputs, "isTrial")).lower() != "true":
        return None
    # [UNCERTAINTY] No source shows the form of dtEndTrial. The platform's other dates are ISO 8601.
    try:
        end = datetime.fromisoformat(as_text(lookup(outputs, "dtEndTrial")))
    except ValueError:
        return None
    return end if end.tzinfo else end.replace(tzinfo=UTC)


async def _ends_trial(snapshot: Snapshot, account: Resource) -> bool:
    """Whether the plan runs a modify of the account. The first one ends the trial."""
    attributes = account.resource_type.attributes
    if account.change_type == "update" and any(account.changes(path) for path in attributes):
        return True
    for resource_type in snapshot.modifier_types(S3):
        if any(child.change_type in (*NEW, "update") for child in await snapshot.children(account, resource_type)):
            return True
    return False


@rule(
    "s3-trial-ending",
    "warning",
    70,
    tr("The trial period of an S3 account ends within a week, or has ended."),
    on=lambda resource_type: instances(S3, BUCKET)(resource_type) or BACKUP_STORE in resource_type.attributes,
    uncertain=True,
    only_in_advise=True,
)
async def s3_trial_ending(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    account: Resource | None = resource
    if resource.resource_type.service.id != S3:
        if resource.change_type == "remote" or not resource.is_instance:
            return
        path = _ACCOUNT_OF_BUCKET if resource.resource_type.service.id == BUCKET else BACKUP_STORE
        # An account of the plan is checked by itself, and an unknown one is new.
        target = resource.values.get(path)
        account = await snapshot.follow(resource, path) if isinstance(target, str) else None
        if account and account.change_type != "remote":
            return
    if account is None or (uid := await snapshot.existing_uid(account)) is None:
        return
    outputs = (account.prior or {}).get("state_out_flat") or (await snapshot.cloud.instance(uid)).out
    end, now = _trial_end(outputs), datetime.now(UTC)
    if end is None or end - now > _TRIAL_NOTICE or await _ends_trial(snapshot, account):
        return
    name, date = quoted(account.name), end.date().isoformat()
    if end < now:
        title = tr("the trial of S3 account {name} ended on {date}", name=name, date=date)
    else:
        title = tr("the trial of S3 account {name} ends on {date}", name=name, date=date)
    yield Problem(
        Message(title, tr("The platform does not say what then happens to its buckets and to the backups in them.")),
        tr("To keep the account, set its quotas with nubes_s3_quota. The first change of a quota ends the trial."),
        chain=(account,),
        about=uid,
    )


RULES = (database_tls_off, bucket_listing_public, database_downgraded, upgrade_without_backup, s3_trial_ending)
