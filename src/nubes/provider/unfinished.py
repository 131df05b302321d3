"""The mark of a create whose end was not seen.

It is an attribute, because under -refresh=false Terraform never shows us a tainted resource's private state.
"""

import re

from nubes.common.json_values import UUID, is_uuid
from nubes.engine.plan.deletion_policy import UNFINISHED_MARK
from nubes.plugin.schema import Object

ATTRIBUTE = UNFINISHED_MARK
_NO_OPERATION = "unknown"
_OLD_MARK = re.compile(rf"(?:^| )unfinished create(?: \(operation ({UUID.pattern})\))?\Z")


def is_unfinished(state: Object | None) -> bool:
    return state is not None and state.get(ATTRIBUTE) is not None


def operation_of(state: Object) -> str | None:
    """The UUID of the unfinished create's operation, if it got as far as having one."""
    return state[ATTRIBUTE] if is_uuid(state[ATTRIBUTE]) else None


def marked(state: Object, operation_uid: str | None) -> Object:
    """The state as an unfinished create. An instance also says so in its `status`."""
    words = f"unfinished create (operation {operation_uid})" if operation_uid else "unfinished create"
    status = {"status": words} if "resource_name" in state else {}
    return state | status | {ATTRIBUTE: operation_uid or _NO_OPERATION}


def from_version_1(state: Object) -> Object:
    """Version 1 of the state had the mark in an instance's `status`, and after the `id` of any other resource."""
    if "resource_name" in state:
        found = _OLD_MARK.search(state.get("status") or "")
        return marked(state, found[1]) if found else state
    id_ = state.get("id") or ""
    found = _OLD_MARK.search(id_)
    # A run_id or a key may itself end in those words.
    if found is None or found[1] is None or id_.endswith(f":{state.get('run_id')}"):
        return state
    return marked(state | {"id": id_[: found.start()]}, found[1])
