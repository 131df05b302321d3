"""Rules that follow from catalogue data, and so hold for a new service too."""

import ipaddress
import re
from collections.abc import Iterator
from typing import Any

from nubes.catalog.model import Param
from nubes.emulator import services
from nubes.emulator.account import DAY, Instance, dig
from nubes.emulator.rules.registry import Change, rule

# A suspended dependant keeps its machines, networks and addresses in these.
_HOLD_SUSPENDED = (services.ORG, services.VDC, services.EDGE, services.VDC_GROUP)
_ACCESS_LISTS = ("masterAccessList", "slaveAccessList", "accessIpList", "accessIpListAPI", "accessIpListIngress")


def _sent(change: Change) -> Iterator[tuple[str, Param, Any]]:
    """The values of this operation; for modify and redeploy, only those that change."""
    for path, param in change.spec.walk():
        value = dig(change.values, path)
        unchanged = change.spec.name in ("modify", "redeploy") and _same(value, change.instance.get(path))
        if value not in (None, "") and not unchanged:
            yield path, param, value


def _same(one: object, other: object) -> bool:
    return str(one).casefold() == str(other).casefold()


def _names(instances: list[Instance]) -> str:
    return ", ".join(instance.name for instance in instances[:10])


@rule("A reference must name a running instance of the right service.")
def reference_target(change: Change) -> str | None:
    for path, param, uid in _sent(change):
        if param.ref is None:
            continue
        target = change.account.find(uid)
        if not target or not target.exists:
            return f"{path}: instance {uid} не найден (not found)"
        if target.service_id != param.ref:
            return f"{path}: '{target.name}' belongs to service {target.service_id}, not {param.ref}"
        if target.status == "suspended":
            return f"{path}: '{target.name}' is suspended"
    return None


@rule("The realm must be one that the account is offered.")
def realm_offered(change: Change) -> str | None:
    offered = change.account.offered_realms(change.instance.service_id)
    # A new service may name no realm that could be offered.
    if not offered and change.instance.service_id not in change.account.realms:
        return None
    for path, param, realm in _sent(change):
        if param.realm and realm not in offered:
            return f"{path}: realm '{realm}' is not available. Available: {', '.join(offered)}"
    return None


@rule("A domain is used by one instance, over all services.", on="create modify")
def domain_in_use(change: Change) -> str | None:
    account = change.account
    for path, param in account.params_by_path(change.instance.service_id).items():
        if param.unique_scope != "provider" or not change.get(path) or not change.changed(path):
            continue
        for service_id in account.catalog.services:
            for other_path, other_param in account.params_by_path(service_id).items():
                if other_param.unique_scope != "provider":
                    continue
                others = change.others(service_id)
                if holder := next((each for each in others if _same(each.get(other_path), change.get(path))), None):
                    return f"{path}: '{change.get(path)}' уже существует (already exists): '{holder.name}' uses it"
    return None


@rule("A value such as a DNS record's name is used once under its parent.", on="create")
def unique_in_parent(change: Change) -> str | None:
    params_by_path = change.account.params_by_path(change.instance.service_id)
    parent = next((change.follow(path) for path, param in params_by_path.items() if param.ref), None)
    for path, param in params_by_path.items():
        if parent and param.unique_scope == "parent":
            siblings = change.account.dependants(parent, change.instance.service_id)
            if any(_same(sibling.get(path), change.get(path)) for sibling in siblings):
                return f"{path}: '{change.get(path)}' уже существует (already exists) in '{parent.name}'"
    return None


def _magnitude(value: object) -> list[int]:
    return [int(part) for part in re.findall(r"[0-9]{1,18}", str(value))]


@rule("A disk, a version or a count that the catalogue marks grow-only cannot shrink.", on="modify")
def grow_only(change: Change) -> str | None:
    for path, param in change.account.params_by_path(change.instance.service_id).items():
        old, new = change.instance.get(path), change.get(path)
        if param.grow_only and old and new and _magnitude(new) < _magnitude(old):
            return f"{path} can only grow: it is {old}, and {new} was asked for"
    return None


@rule("A field that the catalogue marks immutable must be sent unchanged.", on="modify")
def immutable(change: Change) -> str | None:
    for path, param in change.account.params_by_path(change.instance.service_id).items():
        if param.immutable and change.instance.get(path) is not None and change.changed(path):
            return f"{path} cannot be changed"
    return None


def _is_network(entry: str) -> bool:
    try:
        ipaddress.ip_interface(entry.strip())
    except ValueError:
        return False
    return True


@rule("An access list holds addresses and networks.", on="create modify")
def access_lists(change: Change) -> str | None:
    for path, param, value in _sent(change):
        if param.code in _ACCESS_LISTS and isinstance(value, list):
            for entry in value:
                if isinstance(entry, str) and not _is_network(entry):
                    return f"{path}: '{entry}' is not an IP address or a subnet"
    return None


@rule("An instance is not deleted while others refer to it. A vApp takes its VMs with it.", on="delete")
def live_dependants(change: Change) -> str | None:
    instance = change.instance
    if instance.service_id == services.VAPP:
        return None
    users = change.account.dependants(instance)
    if instance.service_id == services.VDC:
        users += [group for group in change.others(services.VDC_GROUP) if instance.uid in group.items("vdc")]
    if instance.service_id not in _HOLD_SUSPENDED:
        users = [user for user in users if user.status != "suspended"]
    return f"Cannot delete '{instance.name}': it is in use by {_names(users)}" if users else None


@rule("Some services are deleted only when suspended; a vDC and three others, only 14 days later.", on="delete")
def suspend_before_delete(change: Change) -> str | None:
    info, since = change.account.service(change.instance).service, change.instance.suspended_at
    if not info.delete_needs_suspend or change.account.switches["delete_when"] == "running":
        return None
    wait = f" and wait {info.delete_wait_days} days" if info.delete_wait_days else ""
    if since is None:
        return f"Cannot delete '{change.instance.name}': suspend it first{wait}"
    if change.account.now() - since < (info.delete_wait_days or 0) * DAY:
        return f"Cannot delete '{change.instance.name}' until {info.delete_wait_days} days after its suspend"
    return None


@rule("RabbitMQ lists suspend, but it fails.", on="suspend")
def suspend_broken(change: Change) -> str | None:
    broken = change.account.service(change.instance).service.suspend_broken
    return "suspend is not implemented: the cluster cannot scale to zero" if broken else None
