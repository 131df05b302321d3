"""Upgrades and backups of Nextcloud."""

from collections.abc import AsyncIterator

from nubes.advisor.resources import Resource
from nubes.advisor.rule import NEW, Problem, rule
from nubes.advisor.rules.items import listed_items
from nubes.advisor.rules.readers import magnitude
from nubes.advisor.rules.services import NEXTCLOUD, instances, realm_path
from nubes.advisor.snapshot import Snapshot
from nubes.catalog.model import ValuePath
from nubes.catalog.resource_types import SubresourceType
from nubes.common.json_values import as_text, lookup
from nubes.common.messages import Message, tr
from nubes.common.terminal import quoted
from nubes.values.basics import Values

_VERSION, _BACKUP_SETTINGS = ValuePath("appConfiguration.version"), ValuePath("startupConfiguration")
_VELERO = 86


def _three_parts(version: object) -> tuple[int, ...]:
    parts = magnitude(version)
    return (*parts, 0, 0)[:3] if parts else ()


@rule(
    "nextcloud-version-step",
    "warning",
    75,
    tr("An upgrade of Nextcloud skips a release."),
    on=instances(NEXTCLOUD),
    change_types=("update",),
    watches=(_VERSION,),
    uncertain=True,
)
async def nextcloud_version_step(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    current = resource.prior_values.get(_VERSION)
    old, new = _three_parts(current), _three_parts(resource.values.get(_VERSION))
    if not old or new <= old:
        return
    setting = await snapshot.own_setting(resource, _VERSION)
    offered = {_three_parts(text): text for text in setting.spec.by_role.get("modify", setting.spec.param).values}
    major, minor, patch = old
    steps = [(major, minor, patch + 1)]
    # Another line can be entered only from the latest release of this one.
    if not any(version[:2] == old[:2] and version > old for version in offered):
        steps += [(major, minor + 1, 0), (major + 1, 0, 0)]
    if new in steps:
        return
    following = next((offered[step] for step in steps if step in offered), None)
    remedy = tr("Upgrade one release at a time, with an apply for each.")
    if following:
        remedy = tr("Upgrade to {version} first, and go on one release at a time.", version=following)
    yield Problem(
        Message(
            tr("the upgrade from {old} to {new} skips a release", old=as_text(current), new=as_text(setting.value)),
            tr("The platform goes one patch up, or from the latest release of a line to the start of the next."),
        ),
        remedy,
        setting.spec.attribute,
    )


async def _velero(snapshot: Snapshot, values: Values) -> Resource | None:
    target = lookup(values.get(_BACKUP_SETTINGS), "veleroUid")
    found = await snapshot.find(_VELERO, target) if isinstance(target, str) and target.strip() else []
    return found[0] if len(found) == 1 else None


@rule(
    "nextcloud-velero-unfit",
    "warning",
    80,
    tr("A backup of Nextcloud names a Velero in another realm, or another Velero than earlier backups."),
    on=lambda resource_type: isinstance(resource_type, SubresourceType) and resource_type.service.id == NEXTCLOUD,
    change_types=NEW,
)
async def nextcloud_velero_unfit(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    backup_type = resource.resource_type
    assert isinstance(backup_type, SubresourceType)
    if not (velero := await _velero(snapshot, resource.values)) or not (app := await snapshot.parent(resource)):
        return
    attribute = backup_type.attributes[_BACKUP_SETTINGS].attribute
    here, there = [await snapshot.setting(one, realm_path(one.resource_type) or ValuePath("")) for one in (app, velero)]
    if here.value and there.value and as_text(here.value).casefold() != as_text(there.value).casefold():
        yield Problem(
            Message(tr("its Velero is in another realm"), here.describe(), there.describe()),
            tr("Name a Velero in the realm {realm}.", realm=quoted(here.value)),
            attribute,
            (app, velero),
        )
        return
    earlier = [one.prior_values for one in await snapshot.children(app, backup_type)]
    earlier += [item.values for item in (await listed_items(snapshot, app, backup_type) or {}).values()]
    for values in earlier:
        other = await _velero(snapshot, values)
        if other and await snapshot.instance_key(other) != await snapshot.instance_key(velero):
            yield Problem(
                Message(
                    tr("it names another Velero than earlier backups"),
                    tr("{app} has been backed up with {other}, and cannot switch.", app=app.label, other=other.label),
                ),
                tr("Name {other} again.", other=other.label),
                attribute,
                (app, other),
            )
            return


RULES = (nextcloud_version_step, nextcloud_velero_unfit)
