"""An app against the databases that it uses."""

from collections.abc import AsyncIterator
from typing import NamedTuple

from nubes.advisor.findings import NotChecked, Severity
from nubes.advisor.fixes import Fix
from nubes.advisor.resources import Resource, listed
from nubes.advisor.rule import NEW, Problem, rule
from nubes.advisor.rules.exposure import exposed_endpoints
from nubes.advisor.rules.readers import networks
from nubes.advisor.rules.services import DATABASES, NEXTCLOUD, POSTGRES, S3, VM, instances, realm_path
from nubes.advisor.rules.topology import dependants
from nubes.advisor.snapshot import Setting, Snapshot
from nubes.catalog.model import ValuePath
from nubes.catalog.resource_types import InstanceType, ResourceType, SubresourceType
from nubes.common.json_values import UUID, as_text
from nubes.common.messages import Message, Text, tr
from nubes.common.sentinels import UNKNOWN
from nubes.common.terminal import quoted
from nubes.engine.plan.subresource_lookup import items_of

ENVIRONMENT = ValuePath("jsonEnv")
_CLOUD_INIT = ValuePath("cloudInit")
_POSTGRES_OF_NEXTCLOUD = ValuePath("startupConfiguration.psqlUid")
_SSL = ValuePath("postgresConfiguration.sslRequired")
_NEXTCLOUD_ITEMS = {"nubes_postgres_user": ValuePath("username"), "nubes_postgres_database": ValuePath("dbName")}
_GUESS = 60
_MACHINE_CONFIDENCE = 70


class Use(NamedTuple):
    """A database that an app uses, and how that is known."""

    database: Resource
    evidence: Text
    confidence: int | None = None


def _database_paths(resource_type: ResourceType) -> list[ValuePath]:
    return [path for path, spec in resource_type.attributes.items() if spec.param.ref in DATABASES]


def _is_app(resource_type: ResourceType) -> bool:
    return isinstance(resource_type, InstanceType) and (
        ENVIRONMENT in resource_type.attributes or bool(_database_paths(resource_type))
    )


async def _databases_of(snapshot: Snapshot, app: Resource) -> list[Use]:
    """Returns the databases that an app names, by a reference or by a host in its environment."""
    uses = []
    for path in _database_paths(app.resource_type):
        if database := await snapshot.follow(app, path):
            uses.append(
                Use(
                    database,
                    tr(
                        "{attribute} refers to {database}.",
                        attribute=app.resource_type.attributes[path].name,
                        database=database.label,
                    ),
                )
            )
    if ENVIRONMENT in app.resource_type.attributes:
        uses += await databases_in_environment(snapshot, app, guess=True)
    return uses


def text_path(resource_type: ResourceType) -> ValuePath | None:
    """Returns the free text that can hold a database's host: an app's environment, or a machine's cloud-init."""
    return next((path for path in (ENVIRONMENT, _CLOUD_INIT) if path in resource_type.attributes), None)


async def databases_in_text(snapshot: Snapshot, app: Resource) -> list[Use]:
    """Returns the databases that an app's environment or a machine's cloud-init is known to name."""
    path = text_path(app.resource_type)
    assert path
    name = app.resource_type.attributes[path].name
    linked = [
        await snapshot.instance_of(one) for one in app.links.get(name, ()) if one.resource_type.service.id in DATABASES
    ]
    if any(linked):
        return [
            Use(one, tr("{attribute} is built from {database}.", attribute=name, database=one.label))
            for one in dict.fromkeys(linked)
            if one
        ]
    value = (await snapshot.remote_values(app) if app.change_type == "remote" else app.values).get(path)
    # [UNCERTAINTY] A database's host name holds its namespace, which seems to be the UUID of the instance.
    uids = dict.fromkeys(uid.lower() for uid in UUID.findall("" if value is UNKNOWN else as_text(value)))
    rows = [(await snapshot.cloud.listing()).by_uid.get(uid) for uid in uids]
    found = [snapshot.resource_for(row) for row in rows if row and row.service_id in DATABASES]
    return [
        Use(one, tr("{attribute} holds the id of {database}.", attribute=name, database=one.label)) for one in found
    ]


async def databases_in_environment(snapshot: Snapshot, app: Resource, *, guess: bool) -> list[Use]:
    """Returns the databases that an app's environment names.

    With `guess`, one that is unknown while Terraform plans is taken to name a new database, where that is likely.
    """
    uses = await databases_in_text(snapshot, app)
    if uses or app.values.get(ENVIRONMENT) is not UNKNOWN or not app.sets(ENVIRONMENT):
        return uses
    name, has_graph = app.resource_type.attributes[ENVIRONMENT].name, snapshot.complete or app.address is not None
    if not guess and has_graph:
        raise NotChecked(tr("{attribute} is unknown until apply. It names no database directly.", attribute=name))
    if not guess:
        raise NotChecked(tr("{attribute} is unknown until apply.", attribute=name), is_for_advise=True)
    if has_graph or (database := snapshot.assume_one(app, name, await _likely_sources(snapshot, app))) is None:
        return []
    evidence = tr(
        "{attribute} is unknown until apply, and probably names {database}.", attribute=name, database=database.label
    )
    return [Use(database, evidence, _GUESS)]


async def _likely_sources(snapshot: Snapshot, app: Resource) -> list[Resource | None]:
    """Returns the new databases that an unknown environment can come from, with None if it can come from elsewhere."""
    databases = [one for service_id in DATABASES for one in snapshot.candidates(app, service_id)]
    # A new S3 account is most likely there for a database's backups.
    others = (service_id for service_id in snapshot.catalog.instances if service_id not in (*DATABASES, S3))
    if databases and not any(snapshot.candidates(app, service_id) for service_id in others):
        return [*databases]
    # Beside a new bucket or the like, only a new user or database on it suggests that the app uses it.
    return [*[one for one in databases if await _has_subresources(snapshot, one)], None]


async def _has_subresources(snapshot: Snapshot, database: Resource) -> bool:
    for resource_type in snapshot.catalog.resource_types.values():
        is_own = resource_type.service.id == database.resource_type.service.id
        if is_own and isinstance(resource_type, SubresourceType) and await snapshot.children(database, resource_type):
            return True
    return False


async def _in_other_realms(snapshot: Snapshot, app: Resource) -> AsyncIterator[tuple[Use, Setting, Setting]]:
    """Yields the databases in another realm than the app, each with the app's realm and its own."""
    if not snapshot.concerns(app, ENVIRONMENT, *_database_paths(app.resource_type)):
        return
    for use in await _databases_of(snapshot, app):
        here = await snapshot.setting(app, realm_path(app.resource_type) or ValuePath(""))
        there = await snapshot.setting(use.database, realm_path(use.database.resource_type) or ValuePath(""))
        if here.value and there.value and as_text(here.value).casefold() != as_text(there.value).casefold():
            yield use, here, there


def _is_placed_app(resource_type: ResourceType) -> bool:
    return _is_app(resource_type) and realm_path(resource_type) is not None


async def _machine_far_from_databases(snapshot: Snapshot, machine: Resource) -> AsyncIterator[Problem]:
    """A machine runs in a vDC, so it is never in the realm of a database."""
    if not snapshot.concerns(machine, _CLOUD_INIT):
        return
    for use in await databases_in_text(snapshot, machine):
        database = use.database
        realm = await snapshot.value(database, realm_path(database.resource_type) or ValuePath(""))
        text, host = machine.values.get(_CLOUD_INIT), database.attributes.get("host")
        severity: Severity = "warning"
        if not await exposed_endpoints(snapshot, database):
            effect = tr("The database has no external address, and its host name works only inside its realm.")
            remedy = tr("Give the database an external address with an access list, and use its external_host.")
        elif isinstance(text, str) and isinstance(host, str) and host and host in text:
            effect = tr("The machine is given the database's internal host name, which works only inside its realm.")
            remedy = tr("Use the database's external_host in place of its host.")
        else:
            effect, severity = tr("Every query crosses realms, which is slow."), "info"
            remedy = tr("If that is too slow, run the program as an app in the realm of the database.")
        yield Problem(
            Message(
                tr("it is in another realm than {database}", database=database.label),
                use.evidence,
                tr("The database is in {realm}, and the machine is in a vDC outside of it.", realm=quoted(realm)),
                effect,
            ),
            remedy,
            machine.resource_type.attributes[_CLOUD_INIT].attribute,
            (database,),
            severity=severity,
            confidence=_MACHINE_CONFIDENCE,
        )


@rule(
    "app-realm-differs",
    "error",
    85,
    tr("An app or a virtual machine is in another realm than its database."),
    on=lambda resource_type: _is_placed_app(resource_type) or instances(VM)(resource_type),
)
async def app_realm_differs(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    if resource.resource_type.service.id == VM:
        async for problem in _machine_far_from_databases(snapshot, resource):
            yield problem
        return
    is_required = resource.resource_type.service.id == NEXTCLOUD
    async for use, here, there in _in_other_realms(snapshot, resource):
        effect = (
            tr("Nextcloud needs it in its own realm.")
            if is_required
            else tr("Every query crosses realms, which is slow.")
        )
        # A realm is fixed at create, so only what is not there yet can move.
        can_move = [one for one in (here, there) if one.owner.is_new and not await snapshot.existing_uid(one.owner)]
        remedy = tr("A realm cannot change: create the app again in the realm of its database.")
        fixes: tuple[Fix, ...] = ()
        if can_move:
            realm = as_text((there if can_move[0] is here else here).value)
            remedy = tr(
                "Set {attribute} = {realm} on {resource}.",
                attribute=can_move[0].spec.name,
                realm=quoted(realm),
                resource=can_move[0].owner.label,
            )
            fixes = can_move[0].fix(realm) if len(await _databases_of(snapshot, resource)) == 1 else ()
        yield Problem(
            Message(
                tr("it is in another realm than {database}", database=use.database.label),
                use.evidence,
                tr(
                    "The database is in {database_realm}, and the app is in {app_realm}.",
                    database_realm=quoted(there.value),
                    app_realm=quoted(here.value),
                ),
                effect,
            ),
            remedy,
            here.spec.attribute,
            (use.database,),
            fixes,
            None if is_required else "warning",
            use.confidence,
        )


@rule(
    "app-blocked-by-access-list",
    "warning",
    60,
    tr("An app in another realm cannot connect to its database."),
    on=lambda resource_type: _is_placed_app(resource_type) and resource_type.service.id != NEXTCLOUD,
    uncertain=True,
)
async def app_blocked_by_access_list(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    async for use, _, _ in _in_other_realms(snapshot, resource):
        lists = await exposed_endpoints(snapshot, use.database)
        allowed = [networks(access_list.value) for access_list in lists]
        if any(not entries or any(entry is None or entry.prefixlen == 0 for entry in entries) for entries in allowed):
            continue
        if lists:
            evidence = [tr("From another realm, the app needs that database's external address."), lists[0].describe()]
            remedy = tr(
                "Put both in one realm, or add the outbound address of the app's realm to {attribute}.",
                attribute=lists[0].spec.name,
            )
        else:
            evidence = [tr("From another realm, the app needs that database's external address, and it has none.")]
            remedy = tr("Put both in one realm.")
        # The platform does not publish a realm's outbound address, so a public entry may well be it.
        may_pass = any(entry and not entry.is_private for entries in allowed for entry in entries)
        if may_pass:
            title = tr("it may not reach {database}", database=use.database.label)
        else:
            title = tr("it cannot reach {database}", database=use.database.label)
        yield Problem(
            Message(title, use.evidence, *evidence),
            remedy,
            chain=(use.database,),
            severity="info" if may_pass else None,
        )


@rule(
    "nextcloud-database-unfit",
    "error",
    90,
    tr("Nextcloud's PostgreSQL requires SSL, or has a `nextcloud` already."),
    on=instances(NEXTCLOUD, POSTGRES),
    change_types=(*NEW, "update"),
    watches=(_SSL,),
)
async def nextcloud_database_unfit(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    if resource.resource_type.service.id == POSTGRES:
        if problem := await _ssl_turned_on(snapshot, resource):
            yield problem
        return
    if await snapshot.existing_uid(resource):
        return
    postgres = await snapshot.follow(resource, _POSTGRES_OF_NEXTCLOUD)
    if postgres is None:
        return
    if (ssl := await snapshot.setting(postgres, _SSL)).value is True:
        yield Problem(
            Message(
                tr("its PostgreSQL must not require SSL"),
                tr(
                    "{attribute} is true on {postgres}, and Nextcloud connects without SSL.",
                    attribute=ssl.spec.name,
                    postgres=postgres.label,
                ),
            ),
            tr(
                "Set {attribute} = false on {postgres}, or give Nextcloud a PostgreSQL of its own.",
                attribute=ssl.spec.name,
                postgres=postgres.label,
            ),
            chain=(postgres,),
            fixes=ssl.fix(False),
        )
    uid = await snapshot.existing_uid(postgres)
    for type_name, path in _NEXTCLOUD_ITEMS.items():
        resource_type = snapshot.catalog.resource_types.get(type_name)
        if not isinstance(resource_type, SubresourceType):
            continue
        planned = [
            one for one in await snapshot.children(postgres, resource_type) if one.values.get(path) == "nextcloud"
        ]
        with_cloud = (items_of(resource_type, await snapshot.cloud.instance(uid)) or []) if uid else []
        is_there = any(item.get(path) == "nextcloud" for item in with_cloud)
        if any(one.change_type != "destroy" for one in planned) if planned else is_there:
            yield Problem(
                Message(
                    tr('its PostgreSQL has a {type} named "nextcloud"', type=type_name),
                    tr(
                        "The create makes that {type} itself in {postgres}, and fails if it is there.",
                        type=type_name,
                        postgres=postgres.label,
                    ),
                ),
                tr("Remove the {type}, or give Nextcloud a PostgreSQL of its own.", type=type_name),
                chain=(postgres, *planned),
            )


async def _ssl_turned_on(snapshot: Snapshot, postgres: Resource) -> Problem | None:
    """Warns of a change that the platform accepts, and that cuts off a Nextcloud which is there already."""
    is_turned_on = postgres.prior_values.get(_SSL) is False and postgres.values.get(_SSL) is True
    if postgres.change_type != "update" or not is_turned_on:
        return None
    users, usage = await dependants(snapshot, postgres, NEXTCLOUD)
    apps = [app for app in users.members.values() if await snapshot.existing_uid(app)]
    if not apps:
        usage.require_complete()
        return None
    spec = postgres.resource_type.attributes[_SSL]
    return Problem(
        Message(
            tr("SSL becomes required under a Nextcloud"),
            tr("{apps} uses this database, and connects without SSL.", apps=listed([app.label for app in apps])),
        ),
        tr("Keep {attribute} = false.", attribute=spec.name),
        spec.attribute,
        tuple(apps),
        severity="warning",
    )


RULES = (app_realm_differs, app_blocked_by_access_list, nextcloud_database_unfit)
