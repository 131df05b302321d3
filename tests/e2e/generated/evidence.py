"""What the judge is given: the plan, the state and the account, each read as objects that can be matched.

Only the catalogue is shared with the provider, so that one mistake cannot be in both.
"""

import functools
import json
from dataclasses import dataclass, field
from typing import NamedTuple

from nubes.catalog.catalog import load_catalog
from nubes.catalog.resource_types import ActionKind, InstanceKind, ModifierKind, SubresourceKind

UNKNOWN = ...
_catalog = functools.cache(load_catalog)


def kind_of(type_name):
    if type_name == "nubes_service_operation":
        return ActionKind(
            type_name=type_name, service=None, operations={}, leaves={}, name="", parent_attribute="instance_uid"
        )
    return _catalog().kinds[type_name]


@functools.cache
def kinds_of_service(service_id):
    return [kind for kind in _catalog().kinds.values() if kind.service.id == service_id]


class Key(NamedTuple):
    """Identifies a cloud object. `uid` is the instance's own, or the parent's."""

    type: str
    uid: str
    item: str = ""


def key_of(type_name, attributes):
    """The object that a resource stands for. A one-shot operation stands for none."""
    kind = kind_of(type_name)
    if isinstance(kind, ActionKind) or not isinstance(attributes.get("id"), str):
        return None
    return Key(type_name, attributes["id"][:36].lower(), _item(kind, attributes))


def _item(kind, attributes):
    parts = [attributes.get(kind.leaves[code].name) for code in kind.key] if isinstance(kind, SubresourceKind) else []
    return UNKNOWN if UNKNOWN in parts else "/".join(map(str, parts))


@dataclass(frozen=True)
class CloudObject:
    key: Key
    name: str
    # The instance that it is, or is on.
    instance: object
    # By the catalogue's dotted path, with nothing masked.
    values: dict

    def __str__(self):
        return f'{self.key.type} "{self.name}"'


def cloud_objects(instances):
    """Every live instance and subresource by its key, and each modifier that an instance could have."""
    found = []
    for instance in instances:
        if instance.status in ("deleted", "draft"):
            continue
        for kind in kinds_of_service(instance.service_id):
            key = Key(kind.type_name, instance.uid)
            if isinstance(kind, InstanceKind):
                found.append(CloudObject(key, instance.name, instance, _flattened(kind, instance.params)))
            elif isinstance(kind, ModifierKind):
                found.append(CloudObject(key, instance.name, instance, {}))
            elif isinstance(kind, SubresourceKind):
                items = _records(instance) if kind.collection == "records" else instance.subresources[kind.name]
                found += [CloudObject(key._replace(item=name), name, instance, item) for name, item in items.items()]
    return {each.key: each for each in found}


def _flattened(kind, params):
    values = {}
    for code, value in params.items():
        if code in kind.groups:
            values |= {f"{code}.{name}": member for name, member in value.items()}
        else:
            values[code] = value
    return values


def _records(zone):
    """A zone has one entry for each value, and a record resource stands for all those of a name."""
    items = {}
    for record in zone.params.get("records", []):
        item = items.setdefault(record["recordName"], record | {"recordInput": []})
        item["recordInput"].append({"record": record["recordInput"]})
    return items


@dataclass(frozen=True)
class Entry:
    """One object of a state file."""

    address: str
    type: str
    attributes: dict
    deposed: bool = False

    @property
    def key(self):
        return key_of(self.type, self.attributes)


def state_entries(state):
    entries = []
    for resource in state.get("resources", []):
        if resource["mode"] == "managed" and resource["type"].startswith("nubes_"):
            for instance in resource["instances"]:
                index = f"[{json.dumps(instance['index_key'])}]" if "index_key" in instance else ""
                address = f"{resource['type']}.{resource['name']}{index}"
                entries.append(Entry(address, resource["type"], instance["attributes"], "deposed" in instance))
    return entries


@dataclass(frozen=True)
class Change:
    """What the plan showed for one resource."""

    address: str
    type: str
    actions: list
    before: dict
    # As planned, with UNKNOWN where it was.
    shown: dict
    # The same, with what the written unknown values turned out to be. They stay unknown if its apply failed.
    after: dict
    reason: str | None
    replace_paths: list
    deposed: bool
    imported: bool

    @property
    def kind(self):
        return kind_of(self.type)

    @property
    def old_key(self):
        return key_of(self.type, self.before)

    @property
    def creates(self):
        return "create" in self.actions

    @property
    def writes(self):
        return self.creates or "update" in self.actions

    @property
    def destroy_policy(self):
        """What the flags in state make of a planned destroy: "keep", "suspend" or "delete"."""
        if "delete" not in self.actions:
            return None
        if self.before.get("keep_on_destroy"):
            return "keep"
        return "suspend" if self.before.get("suspend_on_destroy") else "delete"

    def differs(self, *attribute):
        return self.writes and (self.creates or dig(self.before, attribute) != dig(self.after, attribute))

    def new_values(self):
        """The parameters that it sets, by the catalogue's path."""
        leaves = [leaf for leaf in self.kind.leaves.values() if self.differs(*leaf.attribute)]
        values = {leaf.path: dig(self.after, leaf.attribute) for leaf in leaves}
        return {path: value for path, value in values.items() if value is not None}

    def is_on(self, instance):
        """Whether the planned resource is this instance, or lives on it."""
        kind = self.kind
        if not self.after or (kind.service and kind.service.id != instance.service_id):
            return False
        if not isinstance(kind, InstanceKind):
            return self.after[kind.parent_attribute] in (UNKNOWN, instance.uid, instance.uid.upper(), instance.name)
        if self.creates:
            return self.after["resource_name"] in (UNKNOWN, instance.name)
        return self.old_key.uid == instance.uid

    def stands_for(self, key, instance):
        return self.type == key.type and self.is_on(instance) and _item(self.kind, self.after) in (UNKNOWN, key.item)


def dig(value, path):
    for name in path:
        if not isinstance(value, dict):
            break
        value = value.get(name)
    return value


@dataclass
class Evidence:
    """One saved plan and its apply. The accounts are lists of the emulator's instance records."""

    plan: dict
    warnings: list
    state_before: list
    state_after: list
    account_at_plan: list
    account_before: list
    account_after: list
    jobs: list
    errors: list = field(default_factory=list)
    options: list = field(default_factory=list)

    def __post_init__(self):
        self.at_plan = cloud_objects(self.account_at_plan)
        self.before = cloud_objects(self.account_before)
        self.after = cloud_objects(self.account_after)
        self.instances = {each.uid: each for each in [*self.account_before, *self.account_after]}
        planned = [each for each in self.plan.get("resource_changes", []) if each["mode"] == "managed"]
        self.changes = [self._change(each) for each in planned if each["type"].startswith("nubes_")]

    @property
    def targeted(self):
        return any(option.startswith("-target") for option in self.options)

    def _change(self, planned):
        address, change = planned["address"], planned["change"]
        shown = _with_unknowns(change["after"], change.get("after_unknown")) or {}
        results = [entry.attributes for entry in self.state_after if entry.address == address and not entry.deposed]
        # Terraform gives no address with some errors, such as an inconsistent final plan.
        failed = any(error.address == address or address in error.detail for error in self.errors)
        result = results[0] if results and not failed else UNKNOWN
        blocks = self.plan["configuration"]["root_module"].get("resources", [])
        written = next((each["expressions"] for each in blocks if each["address"] == address.partition("[")[0]), {})
        after = {}
        for name, value in shown.items():
            # An omitted value keeps what the cloud has. That the plan calls it unknown allows no change.
            if name in written:
                after[name] = _resolved(value, dig(result, [name]), written[name].get("constant_value", UNKNOWN))
            else:
                after[name] = _resolved(value, None, None)
        return Change(
            address,
            planned["type"],
            change["actions"],
            change["before"] or {},
            shown,
            after,
            planned.get("action_reason"),
            change.get("replace_paths", []),
            deposed="deposed" in planned,
            imported="importing" in change,
        )


def _with_unknowns(value, unknown):
    if unknown is True:
        return UNKNOWN
    if isinstance(value, dict) and isinstance(unknown, dict):
        return {name: _with_unknowns(value.get(name), unknown.get(name)) for name in [*value, *unknown]}
    return value


def _resolved(value, result, written):
    if isinstance(value, dict):
        return {name: _resolved(member, dig(result, [name]), dig(written, [name])) for name, member in value.items()}
    if value is UNKNOWN:
        return None if written is None else result
    return value
