"""What the resources of one apply know of each other. An apply is a process of its own, and sees only what changes."""

from collections import defaultdict
from collections.abc import Collection

from nubes.engine.plan.modifiers import Claim
from nubes.plugin.schema import Object


class ApplyTracker:
    def __init__(self) -> None:
        self._has_started = False
        self._owned: set[str] = set()
        self._unfinished: dict[str, Object] = {}
        self._left_behind: set[str] = set()
        self._replaced: set[str] = set()
        self._created: set[str] = set()
        self._fields: defaultdict[str, set[Claim]] = defaultdict(set)

    def start(self) -> None:
        self._has_started = True

    @property
    def has_started(self) -> bool:
        """Whether this process is known to be an apply. Terraform plans each change again before it applies it."""
        return self._has_started

    def own(self, keys: Collection[str]) -> None:
        """Notes that a resource has created, adopted or taken up the object with these keys."""
        self._owned.update(keys)

    def is_owned(self, keys: Collection[str]) -> bool:
        return not self._owned.isdisjoint(keys)

    def hand_over(self, identity: str, state: Object) -> None:
        """Keeps an unfinished create for the create that replaces it."""
        self._unfinished[identity] = state

    def unfinished(self, identity: str | None) -> Object | None:
        return self._unfinished.get(identity or "")

    def take_unfinished(self, identity: str | None) -> Object | None:
        return self._unfinished.pop(identity or "", None)

    def leave_behind(self, identity: str) -> None:
        """Notes that a replacement has left its predecessor in the cloud."""
        self._left_behind.add(identity)

    def is_left_behind(self, identity: str | None) -> bool:
        return identity in self._left_behind

    def note_replaced(self, type_name: str, parent_uid: str) -> None:
        self._replaced.add(f"{type_name}/{parent_uid}")

    def was_replaced(self, type_name: str, parent_uid: str) -> bool:
        """Whether the old half of a replacement, of this type and under this parent, has been destroyed."""
        return f"{type_name}/{parent_uid}" in self._replaced

    def note_created(self, type_name: str, key: str | None) -> None:
        self._created.add(f"{type_name}/{key}")

    def was_created(self, type_name: str, key: str | None) -> bool:
        """Whether a child of this type and key has been created under any parent."""
        return f"{type_name}/{key}" in self._created

    def set_fields(self, parent_uid: str, fields: Collection[Claim]) -> None:
        """Notes the fields and list entries that a modifier has set, so that no other undoes them."""
        self._fields[parent_uid].update(fields)

    def fields_set(self, parent_uid: str) -> frozenset[Claim]:
        return frozenset(self._fields[parent_uid])
