"""Works out which cloud objects the folder already manages, from its state and its files."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from nubes.api.listing import Listing
from nubes.catalog.catalog import Catalog
from nubes.catalog.model import ValuePath
from nubes.catalog.resource_types import (
    AttributeSpec,
    ChildType,
    InstanceType,
    ModifierType,
    ResourceType,
    SubresourceType,
)
from nubes.common.json_values import UUID, is_empty, is_uuid
from nubes.engine.plan.subresource_lookup import values_of_key
from nubes.hcl.addresses import address_text, parse_address
from nubes.hcl.writing import Expression
from nubes.tools.export.folder import Folder
from nubes.tools.state.addresses import Address, after_moves, without_indexes
from nubes.tools.state.reader import StateEntry
from nubes.values.attributes import from_attributes
from nubes.values.basics import Values
from nubes.values.codec import parse

_CHILD_ID = re.compile(rf"({UUID.pattern}):\w+(?::(.*))?", re.IGNORECASE | re.DOTALL)
_LONGEST_CHAIN = 8


@dataclass(frozen=True)
class Owner:
    """A resource of the folder that stands for a cloud object."""

    address: Address
    key: Values = field(default_factory=dict)  # of a subresource
    is_declared: bool = True  # it has a block, and belongs to the selected workspace
    is_bound: bool = True  # the state or an import ties it to the object, so that its id is known at plan
    arguments: dict[str, Any] | None = None  # None where its block cannot be read
    other_workspace: str | None = None

    @property
    def is_in_root(self) -> bool:
        return len(self.address) == 2

    @property
    def reference(self) -> str | None:
        """The address to read attributes from, if their values are known. An unknown one would plan a change."""
        return address_text(self.address) if self.is_declared and self.is_bound and self.is_in_root else None

    @property
    def dependency(self) -> str | None:
        """What a new block can name in depends_on: the resource, or the module that holds it."""
        return address_text(without_indexes(self.address[:2])) if self.is_declared else None

    def sets(self, spec: AttributeSpec) -> bool:
        """Whether its block manages this value, or may do so."""
        if self.arguments is None:
            return self.is_declared
        value = self.arguments.get(spec.attribute[0])
        if spec.param.unmanaged_when_empty and not isinstance(value, Expression | None):
            return not is_empty(parse(spec.param, value))
        return value is not None


class Owners:
    """An index of the folder's resources, by the cloud object that each one manages."""

    def __init__(self, catalog: Catalog, listing: Listing, folder: Folder, state: Sequence[StateEntry] = ()) -> None:
        self.unidentified: list[Address] = []  # blocks whose cloud object is in neither the state nor the files
        self.undeclared: list[Address] = []  # in the state, with no block
        self._resource_types = catalog.resource_types
        self._folder = folder
        self._state = [entry for entry in state if entry.address[-2].name in self._resource_types]
        self._remote_types = {summary.uid: catalog.instances.get(summary.service_id or 0) for summary in listing}
        self._listing = listing
        self._owners: dict[tuple[str, str], list[Owner]] = defaultdict(list)
        self._instance_uids: dict[Address, list[str]] = {}
        self._identified: set[Address] = set()
        self._in_state: set[Address] = set()
        self._here = {entry.provider_block for entry in self._state if entry.instance_uid in self._remote_types}
        self._elsewhere: set[Address] = set()  # the blocks whose objects are in another provider block's account
        self._add_state()
        self._add_imports()
        self._add_blocks()

    @property
    def is_another_account(self) -> bool:
        """Whether the selected workspace has instances, and the account has none of them."""
        uids = {entry.instance_uid for entry in self._state if not entry.other_workspace}
        return bool(uids) and uids.isdisjoint(self._remote_types)

    def of(self, type_name: str, uid: str) -> list[Owner]:
        """The resources of this type that stand for the instance, or live on it. The most usable comes first."""
        found = self._owners.get((type_name, uid), [])
        return sorted(found, key=lambda owner: (not owner.reference, not owner.is_declared))

    def of_instance(self, uid: str) -> Owner | None:
        resource_type = self._remote_types.get(uid)
        return next(iter(self.of(resource_type.type_name, uid)), None) if resource_type else None

    def labels_in_use(self) -> set[tuple[str, str]]:
        """Lists the root module's types and labels. A new block with one would inherit its state, move or removal."""
        folder = self._folder
        addresses = [*folder.resources, *folder.removals, *(entry.address for entry in self._state)]
        addresses += [target for target, _ in folder.imports] + [end for move in folder.moves for end in move]
        return {(address[0].name, address[1].name) for address in addresses if len(address) == 2}

    def _add_state(self) -> None:
        for entry in self._state:
            resource_type, attributes = self._resource_types[entry.address[-2].name], entry.attributes
            address = after_moves(entry.address, self._folder.moves)
            owner = self._owner(address, _key_in_state(resource_type, attributes), entry)
            self._add(resource_type, self._uids_in_state(resource_type, entry), owner)
            if not entry.other_workspace:
                self._in_state.add(address)
            block = without_indexes(address)
            if self._is_in_other_account(entry) and not entry.other_workspace:
                self._elsewhere.add(block)
            is_removed = any(block[: len(removal)] == removal for removal in self._folder.removals)
            if not (owner.is_declared or entry.other_workspace or is_removed):
                self.undeclared.append(address)

    def _is_in_other_account(self, entry: StateEntry) -> bool:
        """Whether it belongs to a further provider block, none of whose instances is in this account."""
        return entry.provider_block is not None and entry.provider_block not in self._here

    def _uids_in_state(self, resource_type: ResourceType, entry: StateEntry) -> list[str]:
        # Another workspace or provider block may use the same names in another account.
        if entry.instance_uid in self._remote_types or entry.other_workspace or self._is_in_other_account(entry):
            return [entry.instance_uid]
        # If the instance was created again in the personal cabinet, the resource still claims its name.
        name = resource_type.parent_attribute if isinstance(resource_type, ChildType) else "resource_name"
        return self._uids(resource_type, entry.attributes.get(name))

    def _add_imports(self) -> None:
        blocks_in_state = set(self._identified)
        for address, import_id in self._folder.imports:
            resource_type = self._resource_types.get(address[-2].name) if len(address) > 1 else None
            if resource_type and isinstance(import_id, str):
                target, key = _split_import_id(resource_type, import_id)
                owner = self._owner(address, key)
                if address in self._in_state:
                    # Terraform ignores this import, so the address may stand for another object.
                    owner = replace(owner, is_bound=False)
                self._add(resource_type, self._uids(resource_type, target), owner)
            elif resource_type and without_indexes(address) not in blocks_in_state:
                self.unidentified.append(address)

    def _add_blocks(self) -> None:
        blocks = [(address, self._resource_types.get(address[-2].name)) for address in self._folder.resources]
        # Instances come first, since the others name them as their parents.
        for address, resource_type in sorted(blocks, key=lambda block: not isinstance(block[1], InstanceType)):
            if (
                isinstance(resource_type, InstanceType | ModifierType | SubresourceType)
                and address not in self._elsewhere
            ):
                self._add_block(address, resource_type)

    def _add_block(self, address: Address, resource_type: ResourceType) -> None:
        """Adds a block that may have no state yet. An apply would adopt the object that it names, or fail."""
        if isinstance(resource_type, InstanceType) and self._instance_uids.get(address):
            return  # its name may be that of several instances, and which one it means is known
        target = self._argument(
            address, resource_type.parent_attribute if isinstance(resource_type, ChildType) else "resource_name"
        )
        written = {
            path: self._argument(address, resource_type.attributes[path].name) for path in _key_paths(resource_type)
        }
        if target is None or None in written.values():
            if address not in self._identified and address not in self.unidentified:
                self.unidentified.append(address)
            return
        key = {path: parse(resource_type.attributes[path].param, value) for path, value in written.items()}
        owner = Owner(address, key, is_bound=False, arguments=self._folder.resources[address])
        self._add(resource_type, self._uids(resource_type, target), owner)

    def _argument(self, address: Address, name: str, steps_left: int = _LONGEST_CHAIN) -> Any:
        """The constant that an argument has, through references to other resources too. None if it is not known."""
        value = self._folder.resources.get(address, {}).get(name)
        if not isinstance(value, Expression):
            return None if _is_computed(value) else value
        reference = parse_address(value.text)
        if len(reference) != 3 or not steps_left:
            return None
        other, attribute = address[:-2] + reference[:2], reference[2].name
        if attribute != "id":
            return self._argument(other, attribute, steps_left - 1)
        uids = self._instance_uids.get(other, [])
        return uids[0] if len(uids) == 1 else self._argument(other, "resource_name", steps_left - 1)

    def _uids(self, resource_type: ResourceType, target: object) -> list[str]:
        if not isinstance(target, str):
            return []
        named = [summary.uid for summary in self._listing.named(resource_type.service.id, target)]
        return [target.strip().lower()] if is_uuid(target) and not named else named

    def _name_to_uid(self, spec: AttributeSpec, value: Any) -> Any:
        """Turns an instance's name in a key into its UUID, which is what the parent lists."""
        if not spec.param.ref or not isinstance(value, str):
            return value
        named = self._listing.named(spec.param.ref, value)
        return named[0].uid if named else value

    def _owner(self, address: Address, key: Values, entry: StateEntry | None = None) -> Owner:
        block, workspace = without_indexes(address), entry.other_workspace if entry else None
        arguments = self._folder.resources.get(block)
        is_unread = any(block[: len(module)] == module for module in self._folder.unread_modules)
        is_declared = (arguments is not None or is_unread) and not workspace
        is_bound = arguments is not None and _fits_repetition(address, arguments)
        if entry:
            is_bound = is_bound and entry.instance_uid in self._remote_types and not entry.is_tainted_or_deposed
        return Owner(address, key, is_declared, is_bound, arguments, workspace)

    def _add(self, resource_type: ResourceType, uids: list[str], owner: Owner) -> None:
        owner = replace(
            owner,
            key={path: self._name_to_uid(resource_type.attributes[path], each) for path, each in owner.key.items()},
        )
        for uid in uids:
            self._owners[resource_type.type_name, uid].append(owner)
        if not owner.other_workspace:
            self._identified.add(without_indexes(owner.address))
            if isinstance(resource_type, InstanceType):
                self._instance_uids.setdefault(owner.address, uids)


def unidentified_in(catalog: Catalog, folder: Folder) -> Iterator[Address]:
    """The blocks and modules whose objects only the state can tell."""
    yield from Owners(catalog, Listing(), folder).unidentified
    yield from folder.unread_modules


def _key_paths(resource_type: ResourceType) -> tuple[ValuePath, ...]:
    return resource_type.key if isinstance(resource_type, SubresourceType) else ()


def _key_in_state(resource_type: ResourceType, attributes: dict[str, Any]) -> Values:
    """Reads a subresource's key from its attributes, since the Go provider's ids hold only a hash."""
    paths = _key_paths(resource_type)
    if not paths:
        return {}
    values = from_attributes(resource_type, attributes)
    return {path: values.get(path) for path in paths}


def _split_import_id(resource_type: ResourceType, import_id: str) -> tuple[str, Values]:
    """Splits an import id into the instance's UUID or name, and a subresource's key."""
    if isinstance(resource_type, ModifierType):
        return import_id.removesuffix(f":{resource_type.name}"), {}
    if not isinstance(resource_type, SubresourceType):
        return import_id, {}
    parent, _, key = import_id.partition("/")
    if own_id := _CHILD_ID.fullmatch(import_id):
        parent, key = own_id[1], own_id[2] or ""
    return parent, values_of_key(resource_type, key) or {}


def _fits_repetition(address: Address, arguments: dict[str, Any]) -> bool:
    """Whether the address is still valid. It is not if the block has gained or lost count or for_each."""
    index = address[-1].key
    if "for_each" in arguments:
        return isinstance(index, str)
    return isinstance(index, int) if "count" in arguments else index is None


def _is_computed(value: Any) -> bool:
    if isinstance(value, dict):
        return any(map(_is_computed, value.values()))
    if isinstance(value, list):
        return any(map(_is_computed, value))
    return isinstance(value, Expression)
