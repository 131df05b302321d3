"""The instances of blocks as a plan lists them, for a count or for_each that cannot be evaluated."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Self

from nubes.hcl.addresses import Address, Key


@dataclass(frozen=True)
class PlannedKeys:
    """The keys of each resource block and each module call."""

    of_block: Mapping[Address, Collection[Key]] = field(default_factory=dict)
    is_complete: bool = False  # a plan with an error, or with -target, does not list all

    @classmethod
    def of(cls, resources: Iterable[Address], *, is_complete: bool) -> Self:
        keys: dict[Address, dict[Key, None]] = {}
        for address in resources:
            keys.setdefault(address._replace(key=None), {})[address.key] = None
            for depth, (name, key) in enumerate(address.module):
                keys.setdefault(Address(address.module[:depth], ("module", name)), {})[key] = None
        return cls(keys, is_complete)
