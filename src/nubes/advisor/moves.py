"""Finds the cloud objects that a plan takes from one address and makes again at another."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from nubes.advisor.resources import Attributes, Resource
from nubes.catalog.resource_types import ChildType, OperationType, SubresourceType
from nubes.common.json_values import as_text
from nubes.common.sentinels import is_known
from nubes.engine.plan.subresource_lookup import import_key
from nubes.hcl.addresses import Step, address_text, steps_of
from nubes.hcl.writing import quoted
from nubes.values.attributes import from_attributes
from nubes.values.basics import name_key


class Identity(NamedTuple):
    """What tells one cloud object from all others."""

    type_name: str
    key: str
    parent: str | None  # by name where the plan has it. Empty for an instance, and None while it is unknown

    def may_be(self, other: "Identity | None") -> bool:
        if other is None or (self.type_name, self.key) != (other.type_name, other.key):
            return False
        return self.parent == other.parent or None in (self.parent, other.parent)


class Move(NamedTuple):
    """One object, at its address in the state and at its address in the configuration."""

    source: Resource
    target: Resource

    @property
    def is_plain(self) -> bool:
        """Whether a `moved` block can say it. Terraform refuses one whose `from` is still in the configuration."""
        return self.source.change_type == "destroy" and self.target.change_type == "create"

    @property
    def counted_block(self) -> tuple[Step, ...] | None:
        """The steps to the resource or module with `count`, if the two addresses differ only in its index."""
        old, new = _steps(self.source), _steps(self.target)
        differing = [at for at, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]]
        if len(old) != len(new) or len(differing) != 1:
            return None
        before, after = old[differing[0]], new[differing[0]]
        if before.name != after.name or not (isinstance(before.key, int) and isinstance(after.key, int)):
            return None
        return (*old[: differing[0]], Step(before.name))


class Moves:
    """The moves among some resources."""

    def __init__(self, resources: Iterable[Resource]) -> None:
        current = [resource for resource in resources if resource.address and not resource.deposed]
        self._names = {
            name_key(one.prior["id"]): name_key(one.prior["resource_name"])
            for one in current
            if one.is_instance and one.prior and one.prior.get("id") and one.prior.get("resource_name")
        }
        self._before = {one: self._identity(one, one.prior, ()) for one in current if one.prior}
        self._after = {
            one: self._identity(one, one.attributes, _linked_parents(one))
            for one in current
            if one.change_type != "destroy"
        }
        self.all = list(self._match())
        self.by_source = {move.source: move for move in self.all}
        self.by_target = {move.target: move for move in self.all}

    def stays(self, resource: Resource) -> bool:
        """Whether the resource stands for the same object after the plan, as far as can be told."""
        before, after = self._before.get(resource), self._after.get(resource)
        return before is not None and resource in self._after and (after is None or before.may_be(after))

    def by_key(self, block: tuple[Step, ...]) -> list[tuple[str, str, Resource]]:
        """Returns the moves that take a block from `count` to `for_each`, each with the resource that names its key."""
        kept: dict[int, Resource] = {}
        depth = len(block) - 1
        # Of the names in a module, the shortest is the most likely to be the element of the list.
        for resource in sorted(self._before, key=lambda one: (not one.is_instance, len(name_of(one)), one.address)):
            steps = _steps(resource)
            if len(steps) <= depth or (*steps[:depth], Step(steps[depth].name)) != block:
                continue
            if isinstance(index := steps[depth].key, int) and (resource in self.by_source or self.stays(resource)):
                kept.setdefault(index, resource)
        names = {index: name_of(resource) for index, resource in kept.items()}
        if "" in names.values() or len(set(names.values())) < len(names):
            names = {index: f"{name or block[-1].name}-{index}" for index, name in names.items()}
        prefix = address_text(block)
        return [(f"{prefix}[{index}]", f"{prefix}[{quoted(names[index])}]", kept[index]) for index in sorted(kept)]

    def _match(self) -> Iterator[Move]:
        leaving = _by_key({one: identity for one, identity in self._before.items() if not self.stays(one)})
        arriving = _by_key({one: identity for one, identity in self._after.items() if not self.stays(one)})
        for key, by_parent in leaving.items():
            for parent, sources in by_parent.items():
                targets = arriving[key][parent]
                if not targets and len(by_parent) == 1:
                    targets = arriving[key][None]
                if len(sources) == len(targets) == 1:
                    yield Move(sources[0], targets[0])

    def _identity(self, resource: Resource, attributes: Attributes, linked: Sequence[Resource]) -> Identity | None:
        resource_type = resource.resource_type
        if (key := _key(resource, attributes)) is None:
            return None
        if not isinstance(resource_type, ChildType):
            return Identity(resource_type.type_name, key, "")
        written, parent = attributes.get(resource_type.parent_attribute), None
        if isinstance(written, str):
            parent = self._names.get(name_key(written), name_key(written))
        elif len(linked) == 1 and linked[0].name:
            parent = name_key(linked[0].name)
        return Identity(resource_type.type_name, key, parent)


def name_of(resource: Resource) -> str:
    """The name that an instance or a subresource has before the plan. It is empty for any other resource."""
    resource_type = resource.resource_type
    if isinstance(resource_type, SubresourceType):
        is_secret = any(resource_type.attributes[path].sensitive for path in resource_type.key)
        return "" if is_secret else import_key(resource_type, resource.prior_values)
    return as_text((resource.prior or {}).get("resource_name"))


def _key(resource: Resource, attributes: Attributes) -> str | None:
    """What tells the object from its siblings. None if that is unknown, or if nothing does."""
    resource_type = resource.resource_type
    values = from_attributes(resource_type, attributes)
    parts: list[Any] = []
    if resource.is_instance:
        parts = [attributes.get("resource_name")]
    elif isinstance(resource_type, SubresourceType):
        parts = [values.get(path) for path in resource_type.key] or [None]
    elif isinstance(resource_type, OperationType):
        parts = [attributes.get("run_id") or "", values]
    if None in parts or not is_known(parts):
        return None
    return "/".join(name_key(as_text(part)) for part in parts)


def _by_key(
    identities: Mapping[Resource, Identity | None],
) -> defaultdict[Hashable, defaultdict[str | None, list[Resource]]]:
    found: defaultdict[Hashable, defaultdict[str | None, list[Resource]]] = defaultdict(lambda: defaultdict(list))
    for resource, identity in identities.items():
        if identity:
            found[identity.type_name, identity.key][identity.parent].append(resource)
    return found


def _linked_parents(resource: Resource) -> list[Resource]:
    resource_type = resource.resource_type
    linked = resource.links.get(resource_type.parent_attribute, ()) if isinstance(resource_type, ChildType) else ()
    return [one for one in linked if one.is_instance and one.resource_type.service.id == resource_type.service.id]


def _steps(resource: Resource) -> tuple[Step, ...]:
    return steps_of(resource.address or "")
