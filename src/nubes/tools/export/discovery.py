"""Decides which resources a live account amounts to, and which of them holds each value."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from nubes.api.account import Account
from nubes.api.models import Instance, Status
from nubes.catalog.catalog import Catalog
from nubes.catalog.model import DeleteParam, Param
from nubes.catalog.resource_types import AttributeSpec, InstanceType, ModifierType, ResourceType, SubresourceType
from nubes.common.json_values import as_text, is_empty
from nubes.common.secrets import holds_credential, masked
from nubes.common.sentinels import is_masked
from nubes.engine.plan.subresource_lookup import comparable_key, import_key, items_of
from nubes.tools.export.labels import distinct, slug, unused
from nubes.tools.export.owners import Owner, Owners
from nubes.values.attributes import from_params
from nubes.values.basics import Values, name_key
from nubes.values.codec import parse, writable
from nubes.values.equality import same
from nubes.values.validation import problems_in_any_role

_NOT_THERE_YET = {Status.NOT_CREATED: "it is a draft that was never created", Status.CREATING: "it is being created"}
_SYNC = "Run `nubes catalog sync`, then export again"


@dataclass
class Found:
    resource_type: ResourceType
    instance: Instance  # itself, or its parent
    import_id: str
    label: str
    values: Values  # as the platform returned them, masks included
    ceded: set[str] = field(default_factory=set)  # paths that this resource must not set
    remarks: list[str] = field(default_factory=list)
    owner: Owner | None = None  # the resource of the folder that already manages it

    @property
    def address(self) -> str:
        return f"{self.resource_type.type_name}.{self.label}"


@dataclass
class Discovery:
    found: list[Found] = field(default_factory=list)  # to be added
    managed: list[Found] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # what, and why


def discover(catalog: Catalog, account: Account, owners: Owners) -> Discovery:
    discovery = Discovery()
    labels = _instance_labels(account)
    children: dict[int, list[ResourceType]] = defaultdict(list)
    for resource_type in catalog.resource_types.values():
        children[resource_type.service.id].append(resource_type)
    listed_under = {row.uid: row.service_id for row in account.rows}
    for uid, instance in account.instances.items():
        service_id = instance.service_id or listed_under[uid] or 0
        if own_kind := _kind_of(catalog, service_id, instance, discovery.left_out):
            family = _Family(own_kind, instance, labels[uid], owners, discovery.left_out)
            for member in family.members(children[service_id]):
                (discovery.managed if member.owner else discovery.found).append(member)
    _make_labels_distinct(discovery.found, owners)
    return discovery


def is_secret(spec: AttributeSpec, value: Any) -> bool:
    """Whether the value must stay out of the files, and out of messages."""
    if spec.sensitive or is_masked(value) or holds_credential(as_text(value)):
        return True
    return bool(masked(value, name=spec.param.code) != value)


def _kind_of(catalog: Catalog, service_id: int, instance: Instance, left_out: list[str]) -> InstanceType | None:
    resource_type = catalog.instances.get(service_id)
    if resource_type is None:
        reason = f"service {service_id} is not in the catalogue. {_SYNC}"
    elif not instance.name.strip():
        reason = "it has no name, and resource_name needs one"
    elif instance.status in _NOT_THERE_YET:
        reason = _NOT_THERE_YET[instance.status]
    else:
        return resource_type
    left_out.append(f'"{instance.name}" ({instance.uid}): {reason}.')
    return None


def _instance_labels(account: Account) -> dict[str, str]:
    """From the whole listing, so that a filter does not change a label."""
    wishes: dict[int | None, dict[str, str]] = defaultdict(dict)
    for row in account.rows:
        wishes[row.service_id][row.uid] = slug(row.name)
    return {uid: label for of_service in wishes.values() for uid, label in distinct(of_service).items()}


def _make_labels_distinct(found: list[Found], owners: Owners) -> None:
    wishes: dict[str, dict[str, str]] = defaultdict(dict)
    for each in found:
        wishes[each.resource_type.type_name][each.import_id] = each.label
    labels = {type_name: distinct(of_type) for type_name, of_type in wishes.items()}
    in_use: dict[str, set[str]] = defaultdict(set)
    for type_name, label in owners.labels_in_use():
        in_use[type_name].add(label)
    for each in found:
        type_name = each.resource_type.type_name
        each.label = unused(labels[type_name][each.import_id], each.import_id, in_use[type_name])
        in_use[type_name].add(each.label)


class _Family:
    """An instance with its modifiers and subresources."""

    def __init__(
        self, resource_type: InstanceType, instance: Instance, label: str, owners: Owners, left_out: list[str]
    ) -> None:
        self._instance = instance
        self._owners = owners
        self._left_out = left_out
        owner = self._owner(resource_type)
        if owner and owner.reference and owner.address[-1].key is None:
            label = slug(owner.address[-1].name)
        self._head = Found(
            resource_type, instance, instance.uid, label, from_params(resource_type, instance.params), owner=owner
        )

    def members(self, kinds: list[ResourceType]) -> list[Found]:
        head, instance = self._head, self._instance
        description = f'{head.resource_type.type_name} "{instance.name}" ({instance.uid})'
        if head.owner and head.owner.other_workspace:
            workspace = head.owner.other_workspace
            self._left_out.append(f'{description}, with its subresources: the workspace "{workspace}" manages it.')
            return []
        if not self._accept(head, description):
            return []
        if instance.status is not Status.RUNNING:
            head.remarks.append(f"Its status was {instance.status} at the time of the export.")
        if instance.at_rest().status is Status.SUSPENDED and any(
            isinstance(resource_type, SubresourceType) for resource_type in kinds
        ):
            remedy = "they cannot be read while it is suspended. Resume it, then export again"
            self._left_out.append(f'the subresources of "{instance.name}" ({instance.uid}): {remedy}.')
        members = [head]
        for resource_type in kinds:
            if isinstance(resource_type, ModifierType):
                members += self._modifier(resource_type)
            elif isinstance(resource_type, SubresourceType):
                members += self._subresources(resource_type)
        return members

    def _modifier(self, resource_type: ModifierType) -> Iterator[Found]:
        head, owner = self._head, self._owner(resource_type)
        values = from_params(resource_type, self._instance.params)
        found = Found(resource_type, self._instance, head.import_id, head.label, values, owner=owner)
        if not owner and (self._parent_sets(resource_type.attributes) or not _is_in_effect(resource_type, values)):
            return
        if self._accept(found, self._describe(resource_type)):
            head.ceded |= {
                path
                for path, spec in head.resource_type.attributes.items()
                if path in resource_type.attributes and not spec.required
            }
            yield found

    def _subresources(self, resource_type: SubresourceType) -> list[Found]:
        head, owners = self._head, self._owners_by_key(resource_type)
        if owners:
            head.ceded.add(resource_type.collection)
        # Without a key nothing tells items apart, and nothing can change or delete them.
        if not resource_type.key or self._parent_sets([resource_type.collection]):
            return []
        items = items_of(resource_type, self._instance)
        if items is None:
            if self._instance.at_rest().status is not Status.SUSPENDED:
                head.remarks.append(
                    f"The platform did not list its {resource_type.type_name} items, so none is exported."
                )
            return []
        found = [self._subresource(resource_type, item, owners) for item in items]
        keys = [import_key(resource_type, item) for item in items]
        shared = {key for key, times in Counter(keys).items() if times > 1}
        if resource_type.collection in head.values and not (owners or head.owner):
            # The parent holds the same items as one value, which is the only way to write some of them.
            if shared or any(_refusal(each) for each in found):
                head.remarks.append(
                    f"Some of its {resource_type.collection} do not fit {resource_type.type_name}, so all are here."
                )
                return []
            head.ceded.add(resource_type.collection)
        self._left_out += [
            f"{self._describe(resource_type, key)}: several items have this key." for key in sorted(shared)
        ]
        pairs = zip(keys, found, strict=True)
        return [
            each for key, each in pairs if key not in shared and self._accept(each, self._describe(resource_type, key))
        ]

    def _subresource(self, resource_type: SubresourceType, item: Values, owners: dict[tuple[str, ...], Owner]) -> Found:
        head, key = self._head, import_key(resource_type, item)
        owner = next((owners[each] for each in self._keys(resource_type, item) if each in owners), None)
        label = f"{head.label}_{slug(key).lstrip('_')}"
        return Found(resource_type, self._instance, f"{head.import_id}/{key}", label, item, owner=owner)

    def _owner(self, resource_type: ResourceType) -> Owner | None:
        return next(iter(self._owners.of(resource_type.type_name, self._instance.uid)), None)

    def _owners_by_key(self, resource_type: SubresourceType) -> dict[tuple[str, ...], Owner]:
        owners = self._owners.of(resource_type.type_name, self._instance.uid) if resource_type.key else []
        return {key: owner for owner in reversed(owners) for key in self._keys(resource_type, owner.key)}

    def _keys(self, resource_type: SubresourceType, values: Values) -> list[tuple[str, ...]]:
        """The keys of the items that a resource stands for. One with a list of administrators has several."""
        first = resource_type.key[0]
        if isinstance(entries := values.get(first), list):
            return [(name_key(import_key(resource_type, {first: [entry]})),) for entry in entries]
        return [tuple(comparable_key(resource_type, self._instance, values))]

    def _parent_sets(self, paths: Iterable[str]) -> bool:
        """Whether the parent's block in the folder manages one of these. A second owner would fight with it."""
        owner, specs = self._head.owner, self._head.resource_type.attributes
        return owner is not None and any(owner.sets(specs[path]) for path in paths if path in specs)

    def _accept(self, found: Found, description: str) -> bool:
        """A live value that our catalogue refuses would fail `terraform validate`, and the whole folder with it."""
        if found.owner:
            return True
        if holds_credential(found.import_id):
            self._left_out.append(f"an item of {self._describe(found.resource_type)}: its key holds a credential.")
            return False
        if refusal := _refusal(found):
            self._left_out.append(f"{description}: the catalogue refuses its live {refusal} {_SYNC}.")
            return False
        for spec, _ in _refused(found):
            found.ceded.add(spec.path)
            found.remarks.append(
                f"{spec.name} is left out, since the catalogue refuses its live value. It stays as it is."
            )
        return True

    def _describe(self, resource_type: ResourceType, key: str | None = None) -> str:
        item = resource_type.type_name if key is None else f'{resource_type.type_name} "{key}"'
        return f'{item} of "{self._instance.name}"'


def _refused(found: Found) -> Iterator[tuple[AttributeSpec, str]]:
    for path, value in found.values.items():
        spec = found.resource_type.attributes[path]
        if not (is_secret(spec, value) or (is_empty(value) and not spec.required)):
            for problem in problems_in_any_role(spec, writable(spec.param, value))[:1]:
                yield spec, f"{problem.where}: {problem.text}"


def _refusal(found: Found) -> str | None:
    """Why the resource cannot be written at all."""
    key = found.resource_type.key if isinstance(found.resource_type, SubresourceType) else ()
    return next((text for spec, text in _refused(found) if spec.required or spec.path in key), None)


def _is_in_effect(resource_type: ModifierType, values: Values) -> bool:
    """Whether the parent differs from what it would be without the modifier."""
    if undone := resource_type.definition.delete_params:
        return not all(
            _is_undone(resource_type.attributes[each.code].param, each, values.get(each.code)) for each in undone
        )
    return not all(map(is_empty, values.values()))


def _is_undone(param: Param, inverse: DeleteParam, value: Any) -> bool:
    if is_empty(value):
        return True
    if inverse.each is None or not isinstance(value, list):
        return same(parse(param, inverse.value), value)
    entries = [entry for entry in value if isinstance(entry, dict)]
    return all(same(text, entry.get(code)) for entry in entries for code, text in inverse.each.items())
