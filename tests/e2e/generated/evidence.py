"""What the judge is given: the plan, the state and the account, each read as objects that can be matched.

Only the catalogue is shared with the provider, so that one mistake cannot be in both.
"""

import functools
import json
from dataclasses import dataclass, field
from typing import NamedTuple

from nubes.catalog.catalog import load_catalog
from nubes.catalog.resource_types import InstanceType, ModifierType, OperationType, SubresourceType

UNKNOWN = ...
_catalog = functools.cache(load_catalog)


def kind_of(type_name):
    if type_name == "nubes_service_operation":
        return OperationType(
            type_name=type_name, service=None, operations={}, attributes={}, name="", parent_attribute="instance_uid"
        )
    return _catalog().resource_types[type_name]


@functools.cache
def kinds_of_service(service_id):
    return [
        resource_type for resource_type in _catalog().resource_types.values() if resource_type.service.id == service_id
    ]


class Key(NamedTuple):
    """Identifies a cloud object. `uid` is the instance's own, or the parent's."""

    type: str
    uid: str
    item: str = ""


def key_of(type_name, attributes):
    """The object that a resource stands for. A one-shot operation stands for none."""
    resource_type = kind_of(type_name)
    if isinstance(resource_type, OperationType) or not isinstance(attributes.get("id"), str):
        return None
    return Key(type_name, attributes["id"][:36].lower(), _item(resource_type, attributes))


def _item(resource_type, attributes):
    parts = (
        [attributes.get(resource_type.attributes[code].name) for code in resource_type.key]
        if isinstance(resource_type, SubresourceType)
        else []
    )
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
        for resource_type in kinds_of_service(instance.service_id):
            key = Key(resource_type.type_name, instance.uid)
            if isinstance(resource_type, InstanceType):
                found.append(CloudObject(key, instance.name, instance, _flattened(resource_type, instance.params)))
            elif isinstance(resource_type, ModifierType):
                found.append(CloudObject(key, instance.name, instance, {}))
            elif isinstance(resource_type, SubresourceType):
                items = (
                    _records(instance)
                    if resource_type.collection == "records"
                    else instance.subresources[resource_type.name]
                )
                found += [CloudObject(key._replace(item=name), name, instance, item) for name, item in items.items()]
    return {each.key: each for each in found}


def _flattened(resource_type, params):
    values = {}
    for code, value in params.items():
        if code in resource_type.objects:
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
    def resource_type(self):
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
        specs = [spec for spec in self.resource_type.attributes.values() if self.differs(*spec.attribute)]
        values = {spec.path: dig(self.after, spec.attribute) for spec in specs}
        return {path: value for path, value in values.items() if value is not None}

    def is_on(self, instance):
        """Whether the planned resource is this instance, or lives on it."""
        resource_type = self.resource_type
        if not self.after or (resource_type.service and resource_type.service.id != instance.service_id):
            return False
        if not isinstance(resource_type, InstanceType):
            return self.after[resource_type.parent_attribute] in (
                UNKNOWN,
                instance.uid,
                instance.uid.upper(),
                instance.name,
            )
        if self.creates:
            return self.after["resource_name"] in (UNKNOWN, instance.name)
        return self.old_key.uid == instance.uid

    def stands_for(self, key, instance):
        return (
            self.type == key.type
            and self.is_on(instance)
            and _item(self.resource_type, self.after) in (UNKNOWN, key.item)
        )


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
    apply_warnings: list = field(default_factory=list)
    options: list = field(default_factory=list)
    # By the address of a block, then by the name of the secret.
    write_only_values: dict = field(default_factory=dict)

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
        before = dict(change["before"] or {})
        for name, value in self.write_only_values.get(address.partition("[")[0], {}).items():
            # A new version is how a plan shows a new value. Without one, the written value is no change.
            version = after.get(f"{name}_wo_version")
            if version is not None and ("create" in change["actions"] or version != before[f"{name}_wo_version"]):
                after[name] = UNKNOWN if version is UNKNOWN else value
                if before.get(f"{name}_wo_version") is not None or _is_sent_on_move(planned["type"], name, before):
                    before[name] = "(an earlier value)"
        return Change(
            address,
            planned["type"],
            change["actions"],
            before,
            shown,
            after,
            planned.get("action_reason"),
            change.get("replace_paths", []),
            deposed="deposed" in planned,
            imported="importing" in change,
        )


def _is_sent_on_move(type_name, name, before):
    """Whether the first version of a secret in the state is a change. A create-only one is compared instead."""
    spec = next(spec for spec in kind_of(type_name).attributes.values() if spec.name == name)
    return before.get(name) is not None and not spec.create_only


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
