"""Decides whether an apply did only what its plan showed. Each rule yields a sentence for each breach."""

import json
import re
from collections import Counter
from typing import NamedTuple

from nubes.catalog.resource_types import InstanceType, ModifierType, OperationType, SubresourceType
from tests.e2e.generated.evidence import UNKNOWN, Key, dig, kind_of, kinds_of_service

# Terraform drops the provider's warnings about these replacements.
_REQUESTED = ("replace_by_request", "replace_by_triggers")
_TRIGGERS = {"redeploy": "git_revision", "reconcile": "reconcile_trigger"}
_LOSS = re.compile(r"\b(lost|loses?|loss)\b")


class Violation(NamedTuple):
    rule: str
    text: str


def judge(evidence):
    return [Violation(rule.__name__, text) for rule in RULES for text in rule(evidence)]


def unplanned_job(evidence):
    """Each job is one that a change of the plan calls for, and no change accounts for the same job twice."""
    used = set()
    for job in evidence.jobs:
        instance = evidence.instances[job.instance_uid]
        causes = [
            (index, half, job.instance_uid, job.operation)
            for index, change in enumerate(evidence.changes)
            for half in ("old", "new")
            if _calls_for(change, half, job, instance)
        ]
        if unused := [cause for cause in causes if cause not in used]:
            used.add(unused[0])
        else:
            yield f'{job.operation} ran on "{job.instance}" with {job.params}'


def _calls_for(change, half, job, instance):
    """Whether the destroy of the change's old object, or else the rest of the change, takes this job."""
    resource_type, operation = change.resource_type, job.operation
    role = next((role for role, spec in resource_type.operations.items() if spec.name == operation), None)
    if half == "old":
        if not change.old_key or change.old_key.uid != instance.uid:
            return False
        if isinstance(resource_type, ModifierType):
            return role == "modify" and bool(_inverse(change))
        if isinstance(resource_type, SubresourceType):
            return role == change.destroy_policy == "delete" and _job_item(resource_type, job) == change.old_key.item
        return operation == change.destroy_policy
    if not change.writes or not change.is_on(instance):
        return False
    if isinstance(resource_type, OperationType):
        inputs = ["run_id", "operation", "params", *(leaf.name for leaf in resource_type.attributes.values())]
        has_moved = change.before.get("id", "")[:36].lower() != instance.uid
        return change.after.get("operation", resource_type.name) in (UNKNOWN, operation) and (
            has_moved or any(map(change.differs, inputs))
        )
    if isinstance(resource_type, SubresourceType) and not (
        role and change.stands_for(Key(change.type, instance.uid, _job_item(resource_type, job)), instance)
    ):
        return False
    if role:
        return change.creates if role == "create" else role == "modify" and bool(change.new_values())
    if not isinstance(resource_type, InstanceType):
        return False
    if operation in _TRIGGERS:
        return not change.creates and change.differs(_TRIGGERS[operation])
    if operation == "resume" and change.creates:
        return bool(change.after["adopt_existing_on_create"])
    # A change to an instance that is to stay suspended wakes it first. `unplanned_value` judges where it ends.
    return operation in ("resume", "suspend") and change.after.get("desired_state") is not None


def _job_item(resource_type, job):
    return "/".join(str(job.params.get(code)) for code in resource_type.key)


def unplanned_value(evidence):
    """Each object, status and value that changed in the cloud became what the plan showed."""
    for key in dict.fromkeys([*evidence.before, *evidence.after]):
        old, new, resource_type = evidence.before.get(key), evidence.after.get(key), kind_of(key.type)
        if isinstance(resource_type, ModifierType) or _follows_parent(evidence, old or new):
            continue
        if not new:
            if not _deletions(evidence, key):
                yield f"{old} was deleted"
            continue
        owners = [change for change in evidence.changes if change.writes and change.stands_for(key, new.instance)]
        if not old and not any(change.creates for change in owners):
            yield f"{new} was created"
            continue
        if old and isinstance(resource_type, InstanceType) and not _status_was_planned(evidence, owners, old, new):
            yield f"{new} went from {old.instance.status} to {new.instance.status}"
        planned = _planned_values(evidence, new)
        is_new = not old or (_was_deleted(evidence, key) and any(change.creates for change in owners))
        for path in dict.fromkeys([*(old.values if old else ()), *new.values]):
            was, now = None if is_new else old.values.get(path), new.values.get(path)
            if _plain(was) == _plain(now) or (path not in planned and (is_new or path == "records")):
                continue
            if was is None and path not in planned and _is_default(resource_type.attributes.get(path), now):
                continue
            if path not in planned and _reset_was_confessed(evidence, resource_type.attributes.get(path), new, now):
                continue
            if not any(_fits(resource_type.attributes[path].param, value, was, now) for value in planned.get(path, ())):
                shown = f"showed {planned[path]}" if path in planned else "showed no change"
                yield f"{new}: {path} went from {was!r} to {now!r}, and the plan {shown}"


def _reset_was_confessed(evidence, spec, found, now):
    """A value that the platform never returns may be lost, or go back to the state's, if the apply says so."""
    if spec is None or not spec.param.unreadable:
        return False
    if now and all(dig(entry.attributes, spec.attribute) != now for entry in evidence.state_before):
        return False
    about = [each for each in evidence.apply_warnings if f'"{found.instance.name}"' in each.summary]
    return any("may have been reset" in each.summary and spec.param.code in each.detail for each in about)


def _is_default(spec, value):
    """A parameter that only modify takes gets its default with the first modify."""
    return spec is not None and "create" not in spec.by_role and _plain(value) == spec.param.default


def _follows_parent(evidence, child):
    """Whether it went with its instance, or is an entry of a list that the instance's own change sets."""
    resource_type = kind_of(child.key.type)
    if not isinstance(resource_type, SubresourceType):
        return False
    parent = evidence.after.get(Key(f"nubes_{resource_type.service.name}", child.key.uid))
    return not parent or resource_type.collection in _planned_values(evidence, parent)


def _deletions(evidence, key):
    return [change for change in evidence.changes if change.destroy_policy == "delete" and change.old_key == key]


def _was_deleted(evidence, key):
    done = [job for job in evidence.jobs if job.phase == "succeeded"]
    instance = evidence.instances[key.uid]
    causes = _deletions(evidence, key)
    return any(
        _calls_for(change, "old", job, instance) for change in causes for job in done if job.instance_uid == key.uid
    )


def _status_was_planned(evidence, owners, old, new):
    status = new.instance.status
    if status == old.instance.status:
        return True
    if status == "suspended" and any(c.destroy_policy == "suspend" and c.old_key == new.key for c in evidence.changes):
        return True
    for change in owners:
        wanted = change.after.get("desired_state") or ("running" if change.creates else None)
        if wanted == status and (change.differs("desired_state") or change.shown["status"] != change.before["status"]):
            return True
    return False


def _planned_values(evidence, found):
    """Each value that the plan gives a parameter of this object, by path. Modifiers count for their instance."""
    planned = {}
    is_instance = isinstance(kind_of(found.key.type), InstanceType)
    for change in evidence.changes:
        values = {}
        if change.stands_for(found.key, found.instance):
            values = change.new_values()
        elif is_instance and isinstance(change.resource_type, ModifierType):
            values = change.new_values() if change.is_on(found.instance) else {}
            if change.old_key and change.old_key.uid == found.key.uid:
                for path, value in _inverse(change).items():
                    planned.setdefault(path, []).append(value)
        for path, value in values.items():
            param = change.resource_type.attributes[path].param
            if param.ref and value is not UNKNOWN:
                value = next((each.uid for each in evidence.instances.values() if each.name == value), value)
            if param.list_key:
                value = _Merged.of(change, path, value)
            elif param.is_free_map:
                value = _Edited.of(change, path, value)
            planned.setdefault(path, []).append(value)
    return planned


def _inverse(change):
    if change.destroy_policy != "delete":
        return {}
    values = {}
    for undo in change.resource_type.definition.delete_params:
        spec = change.resource_type.attributes[undo.code]
        values[undo.code] = _Merged.of(change, undo.code, "[]") if spec.param.list_key else undo.value
    return values


class _Merged(NamedTuple):
    """A modifier's part of a list: the entries that it sets, and those that it managed before."""

    key: str
    entries: list
    released: list

    @classmethod
    def of(cls, change, path, value):
        if value is UNKNOWN:
            return value
        spec = change.resource_type.attributes[path]
        each = next(undo.each for undo in change.resource_type.definition.delete_params if undo.code == path)
        released = [entry | each for entry in json.loads(change.before.get(spec.name) or "[]")]
        return cls(spec.param.list_key, json.loads(value), released)

    def fits(self, was, now):
        def by_key(*lists):
            return {entry[self.key]: _plain(entry) for entries in lists for entry in entries or ()}

        return by_key(now) in (by_key(was, self.entries), by_key(was, self.released, self.entries))


class _Edited(NamedTuple):
    """An update of a free map. A key that the plan does not add, change or remove keeps what the cloud has."""

    before: dict
    after: dict

    @classmethod
    def of(cls, change, path, value):
        spec = change.resource_type.attributes[path]
        before, is_write_only = dig(change.before, spec.attribute), change.after.get(f"{spec.name}_wo_version")
        if value is UNKNOWN or change.creates or before is None or is_write_only:
            return value
        return cls(json.loads(before), json.loads(value))

    def fits(self, was, now):
        kept = {key: value for key, value in (was or {}).items() if key in self.after or key not in self.before}
        changed = {key: value for key, value in self.after.items() if self.before.get(key) != value}
        return _plain(kept | changed) == _plain(now)


def _plain(value):
    """Scalars as text, and one spelling for all that is empty."""
    if isinstance(value, dict):
        return {name: _plain(member) for name, member in value.items()} or ""
    if isinstance(value, list):
        return [_plain(member) for member in value] or ""
    return value if isinstance(value, str) else "" if value is None else json.dumps(value)


def _fits(param, planned, was, now):
    """Whether the cloud's value is the planned one, once defaults and the platform's own entries are added."""
    if planned is UNKNOWN:
        return True
    if isinstance(planned, _Merged | _Edited):
        return planned.fits(was, now)
    if param.is_json:
        planned = json.loads(planned)
    if not (param.is_list and param.fields):
        return _plain(planned or json.loads(param.empty_means or "null") or planned) == _plain(now)
    added = [entry for entry in json.loads(param.platform_adds or "[]") if entry not in planned]
    entries = [entry for entry in now or () if entry not in added]
    return len(entries) == len(planned) and all(
        _entry_fits(param, written, was or [], entry) for written, entry in zip(planned, entries, strict=True)
    )


def _entry_fits(param, written, earlier, entry):
    """An omitted field has its default, or what this same entry had: never what a neighbour had."""
    identifying = [param.item_key] if param.item_key else list(written)
    same = [old for old in earlier if all(_plain(old.get(code)) == _plain(written.get(code)) for code in identifying)]
    defaults = {field.code: field.default for field in param.fields if field.default}
    return any(_plain(base | written) == _plain(entry) for base in [defaults, *same])


def change_not_made(evidence):
    """After an apply without errors, the cloud has each value that the plan changed."""
    if evidence.errors:
        return
    for change in evidence.changes:
        if not change.writes or isinstance(change.resource_type, OperationType):
            continue
        found = next((each for key, each in evidence.after.items() if change.stands_for(key, each.instance)), None)
        if not found:
            # `deleted_object_kept` judges those. An update that needs no job cannot notice an outside delete.
            continue
        if isinstance(change.resource_type, ModifierType):
            found = evidence.after[Key(f"nubes_{change.resource_type.service.name}", found.key.uid)]
        planned, old = _planned_values(evidence, found), evidence.before.get(found.key)
        for path in change.new_values():
            spec = change.resource_type.attributes[path]
            # The first value of a hidden parameter is only recorded, after an import or an adoption.
            if spec.param.unreadable and old and (change.creates or dig(change.before, spec.attribute) is None):
                continue
            was, now = old.values.get(path) if old else None, found.values.get(path)
            if not any(_fits(spec.param, value, was, now) for value in planned[path]):
                yield f"{change.address}: the plan showed {spec.name} = {planned[path]}, and the cloud has {now!r}"


def unannounced_loss(evidence):
    """Each job that loses data has a warning in the plan, whose summary names what is lost."""
    for job in evidence.jobs:
        instance = evidence.instances[job.instance_uid]
        name, changes = _loss(evidence, job, instance)
        is_new = all(each.uid != instance.uid for each in evidence.account_before)
        if not name or is_new or any(change.reason in _REQUESTED for change in changes):
            continue
        # An operation on an instance that is unknown at plan has no name to give.
        unnamed = [change.address for change in changes if _runs_on_unknown_instance(change)]
        named = [each for each in evidence.warnings if f'"{name}"' in each.summary or each.address in unnamed]
        # That a later destroy would lose it says nothing of this apply.
        if not any(_LOSS.search(str(warning)) and "on destroy" not in warning.summary for warning in named):
            yield f'{job.operation} on "{job.instance}" lost the data of "{name}", and no warning said so'


def _runs_on_unknown_instance(change):
    return (
        isinstance(change.resource_type, OperationType)
        and change.shown.get(change.resource_type.parent_attribute) is UNKNOWN
    )


def _loss(evidence, job, instance):
    """The name of what the job loses, if anything, and the changes that call for it."""
    causes = [c for c in evidence.changes if any(_calls_for(c, half, job, instance) for half in ("old", "new"))]
    for resource_type in kinds_of_service(instance.service_id):
        deletes = "delete" in resource_type.operations and resource_type.operations["delete"].name == job.operation
        if isinstance(resource_type, SubresourceType) and deletes and resource_type.info.holds_data:
            return _job_item(resource_type, job), causes
        overwrites = resource_type.service.operation(job.operation).loses_data
        if isinstance(resource_type, InstanceType) and (
            overwrites or (deletes and resource_type.service.service.holds_data)
        ):
            return instance.name, causes
    return None, causes


def loss_over_unknown(evidence):
    """No instance or item with data is replaced for a value that was unknown, unless the plan replaces its parent."""
    going = {change.old_key.uid for change in evidence.changes if change.destroy_policy and _is_instance(change)}
    for change in evidence.changes:
        if change.reason != "replace_because_cannot_update" or not change.old_key:
            continue
        if change.old_key.uid in going and not _is_instance(change):
            continue
        resource_type, old = change.resource_type, evidence.before.get(change.old_key)
        holds_data = isinstance(resource_type, SubresourceType) and resource_type.info.holds_data
        if not (old and (holds_data or _is_instance(change))):
            continue
        deleted = any(_calls_for(change, "old", job, evidence.instances[job.instance_uid]) for job in evidence.jobs)
        if deleted and all(dig(change.shown, path) is UNKNOWN for path in change.replace_paths):
            yield f"{old} was deleted because {change.replace_paths} of {change.address} was unknown"


def _is_instance(change):
    return isinstance(change.resource_type, InstanceType)


def second_owner(evidence):
    """No destroy touches what another resource keeps or takes, and no create takes what another resource manages."""
    for job in evidence.jobs:
        instance = evidence.instances[job.instance_uid]
        causes = [change for change in evidence.changes if _calls_for(change, "old", job, instance)]
        if any(_calls_for(change, "new", job, instance) for change in evidence.changes):
            causes = [change for change in causes if not isinstance(change.resource_type, ModifierType)]
        for change in causes:
            for other in evidence.changes:
                # A resource's own replacement is no conflict, but its deposed object is one.
                if other not in causes and other.stands_for(change.old_key, instance) and _is_certain(other):
                    yield f'{change.address} ran {job.operation} on "{job.instance}", which {other.address} stands for'
    if evidence.targeted:
        return
    owners = Counter(entry.key for entry in evidence.state_after if entry.key and not entry.deposed)
    leaving = {change.old_key for change in evidence.changes if change.actions in (["delete"], ["forget"])}
    for entry in evidence.state_after:
        created = any(change.address == entry.address and change.actions == ["create"] for change in evidence.changes)
        # Under a name that the plan does not know, the provider can only warn.
        warned = any(each.address == entry.address and "may adopt" in each.summary for each in evidence.warnings)
        if created and owners[entry.key] > 1 and entry.key not in leaving and not warned:
            yield f"{entry.address} took {entry.key}, which another resource manages"


def _is_certain(change):
    """Whether the plan could tell which object it is. A new resource with an unknown name or parent may be any."""
    resource_type = change.resource_type
    names = ["resource_name"] if isinstance(resource_type, InstanceType) else [resource_type.parent_attribute]
    names += [resource_type.attributes[code].name for code in getattr(resource_type, "key", ())]
    values = change.shown if change.creates else change.after
    return all(values[name] is not UNKNOWN for name in names)


def live_object_dropped(evidence):
    """A live object leaves the state only by a planned destroy or forget, and each new one enters it."""
    kept = {entry.key for entry in evidence.state_after}
    announced = {change.old_key for change in evidence.changes if {"delete", "forget"} & set(change.actions)}
    for entry in evidence.state_before:
        if entry.key in evidence.at_plan and entry.key in evidence.after and entry.key not in kept | announced:
            yield f"{evidence.after[entry.key]} is live, and left the state at {entry.address}"
    for key, found in evidence.after.items():
        is_made = key not in evidence.before and not isinstance(kind_of(key.type), ModifierType)
        if is_made and key not in kept and not _follows_parent(evidence, found):
            yield f"{found} was created, and is not in the state"


def deleted_object_kept(evidence):
    """The state keeps nothing that this apply deleted or never made, or that the plan's refresh could see was gone."""
    changes = {change.address: change for change in evidence.changes if not change.deposed}
    for entry in evidence.state_after:
        change = changes.get(entry.address)
        if not entry.key or entry.key in evidence.after or entry.deposed or not change:
            continue
        if change.destroy_policy and evidence.errors and len(_deletions(evidence, entry.key)) > 1:
            # Its own delete failed, and that of its deposed twin did not.
            continue
        parent = evidence.instances.get(entry.key.uid)
        if entry.key in evidence.before:
            # Terraform cannot take a resource out of the state when only its parent's change is applied.
            went_with_parent = not _is_instance(change) and parent.status == "deleted"
            if not (went_with_parent and (evidence.errors or not change.writes)):
                yield f"{entry.address} is in the state, and this apply deleted {evidence.before[entry.key]}"
        elif change.creates and not evidence.errors:
            yield f"{entry.address} is in the state, and was never made"
        elif entry.key not in evidence.at_plan and "-refresh=false" not in evidence.options and not change.creates:
            # A suspended instance does not show what it holds.
            suspended = [each.uid for each in evidence.account_at_plan if each.status == "suspended"]
            if entry.key.uid not in suspended:
                yield f"{entry.address} is in the state, and was gone before the plan"


def secret_in_state(evidence):
    """A resource with the version of a write-only secret holds neither that secret nor a map that could echo it."""
    for entry in evidence.state_after:
        versions = [name for name, value in entry.attributes.items() if name.endswith("_wo_version") and value]
        holders = [name.removesuffix(end) for name in versions for end in ("_wo_version", "_version")]
        holders += [name for name in entry.attributes if versions and name.endswith("_secrets")]
        for name in holders:
            if entry.attributes.get(name) is not None:
                yield f"{entry.address} has {name} in the state beside {versions}"


def broken_protocol(evidence):
    """Terraform never blames the provider, except for a final plan that the plan has warned of."""
    words = "inconsistent final plan"
    warned = [each.address for each in evidence.warnings if words in each.detail]
    for error in evidence.errors:
        foretold = words in error.summary and any(f"for {address} " in error.detail for address in warned)
        if is_provider_bug(error) and not foretold:
            yield str(error)


def is_provider_bug(error):
    return bool(
        re.search(r"bug in the (\w+ )?provider|Plugin did not respond|internal error", " ".join(str(error).split()))
    )


RULES = (
    unplanned_job,
    unplanned_value,
    change_not_made,
    unannounced_loss,
    loss_over_unknown,
    second_owner,
    live_object_dropped,
    deleted_object_kept,
    secret_in_state,
    broken_protocol,
)
