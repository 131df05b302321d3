"""What a plan does to each resource, in the platform's terms: a destroy may freeze, leave, undo or delete."""

from collections.abc import Iterator

from nubes.advisor.findings import NotChecked
from nubes.advisor.invocations import SERVICE_OPERATION
from nubes.advisor.plan_file.contents import Plan
from nubes.advisor.plan_file.document import ResourceChange
from nubes.advisor.reports.summary import Action, Change
from nubes.advisor.resources import Resource
from nubes.advisor.rules.renames import moves_of
from nubes.advisor.snapshot import Snapshot
from nubes.api.models import Status
from nubes.catalog.resource_types import ModifierType, OperationType
from nubes.common.messages import Text, catalogue_text, tr
from nubes.common.terminal import one_line
from nubes.engine.plan.deletion_policy import UNFINISHED_MARK, deletion_policy_of

_OLD_ONE: dict[Action, Text] = {
    "deleted": tr("the old one is deleted"),
    "frozen": tr("the old one is frozen, and still billed"),
    "left": tr("the old one is left in the cloud"),
    "undone": tr("the old one is undone"),
}
_OTHER_ACTIONS: dict[frozenset[str], Action] = {
    frozenset({"create"}): "created",
    frozenset({"update"}): "changed",
    frozenset({"delete"}): "deleted",
    frozenset({"forget"}): "left",
    frozenset({"create", "delete"}): "replaced",
    frozenset({"create", "forget"}): "replaced",
}


def removal_of(resource: Resource) -> Action:
    """Returns what a destroy or a replacement does to the old object."""
    action = deletion_policy_of(resource.resource_type, resource.prior or {}).action
    if action == "delete":
        return "undone" if isinstance(resource.resource_type, ModifierType) else "deleted"
    return "frozen" if action == "suspend" else "left"


def continues_create(snapshot: Snapshot, resource: Resource) -> bool:
    """Whether Terraform shows a replacement where the provider only finishes its own create."""
    is_unfinished = (resource.prior or {}).get(UNFINISHED_MARK) is not None
    return resource.change_type == "replace" and is_unfinished and moves_of(snapshot).stays(resource)


def is_being_suspended(resource: Resource) -> bool:
    """Whether an update suspends an instance that stays in the state."""
    is_suspended = (resource.prior or {}).get("status") == Status.SUSPENDED
    is_asked = resource.attributes.get("desired_state") == Status.SUSPENDED
    return resource.change_type == "update" and is_asked and not is_suspended


async def changes_of(snapshot: Snapshot, resource: Resource) -> list[Change]:
    """Lists what the plan does to one resource of the snapshot."""

    def change(action: Action, detail: Text | str = "", attributes: list[str] | None = None) -> Change:
        return Change(action=action, resource=resource.label, attributes=attributes or [], detail=str(detail))

    found = []
    if resource.importing:
        found.append(change("imported"))
    if resource.previous_address and resource.previous_address != resource.address:
        found.append(change("moved", tr("from {address}", address=one_line(resource.previous_address))))
    if resource.is_new and isinstance(resource.resource_type, OperationType):
        found.append(change("run"))
    elif resource.change_type == "create":
        found.append(change(*await _creation(snapshot, resource)))
    elif continues_create(snapshot, resource):
        found.append(change("created", tr("its unfinished create is continued")))
    elif resource.change_type == "replace":
        causes = [".".join(map(str, path)) for path in resource.replace_paths]
        found.append(change("replaced", _OLD_ONE[removal_of(resource)], causes))
    elif resource.change_type == "destroy":
        found.append(change(removal_of(resource), _removal_detail(resource)))
    elif resource.change_type == "update":
        attributes = _changed_attributes(resource)
        if is_being_suspended(resource):
            found.append(change("frozen", _billed_while_frozen(resource), attributes))
        else:
            found.append(change("changed", attributes=attributes))
    return found


def plan_changes(plan: Plan) -> Iterator[Change]:
    """Yields this provider's changes that no snapshot holds as resources."""
    for resource in plan.forgotten:
        yield Change(action="left", resource=resource.label)
    for invocation in plan.invocations:
        yield Change(action="run", resource=invocation.label, detail=one_line(invocation.operation or ""))
    for change in _unreviewed(plan):
        if change.type == SERVICE_OPERATION.type_name:
            # Its destroy only takes it out of the state.
            for one in _as_terraform_shows(change):
                yield Change(action="left", resource=one.resource) if one.action == "deleted" else one


def other_changes(plan: Plan) -> Iterator[Change]:
    """Yields the changes of all that the review does not cover, so that the summary hides nothing."""
    for change in _unreviewed(plan):
        if change.type != SERVICE_OPERATION.type_name:
            yield from _as_terraform_shows(change)
    reviewed = {resource.address for resource in plan.blocks}
    for invocation in plan.document.action_invocations:
        if invocation.address not in reviewed:
            yield Change(action="run", resource=one_line(invocation.address))


def _unreviewed(plan: Plan) -> list[ResourceChange]:
    reviewed = {resource.address for resource in plan.blocks}
    return [one for one in plan.document.resource_changes if one.mode == "managed" and one.address not in reviewed]


def _as_terraform_shows(change: ResourceChange) -> Iterator[Change]:
    address, actions = one_line(change.address), frozenset(change.change.actions)
    if change.change.importing is not None:
        yield Change(action="imported", resource=address)
    if change.previous_address not in (None, change.address):
        yield Change(action="moved", resource=address)
    if actions != {"no-op"}:
        yield Change(action=_OTHER_ACTIONS.get(actions, "changed"), resource=address)


async def _creation(snapshot: Snapshot, resource: Resource) -> tuple[Action, Text | str]:
    if not resource.adopts:
        return "created", ""
    try:
        if not resource.is_instance:
            parent = await snapshot.parent(resource)
            if parent and not await snapshot.existing_uid(parent):
                return "created", ""
        elif existing := await snapshot.existing_with_name(resource):
            return "adopted", tr("it is suspended now") if existing.status is Status.SUSPENDED else ""
        elif resource.name is not None:
            return "created", ""
    except NotChecked:
        pass
    return "created", tr("or adopted, if it exists")


def _removal_detail(resource: Resource) -> Text | str:
    if resource.deposed:
        return tr("the old object of an earlier replacement")
    action = removal_of(resource)
    if action == "frozen":
        return _billed_while_frozen(resource)
    return deletion_policy_of(resource.resource_type, resource.attributes).reason if action == "left" else ""


def _billed_while_frozen(resource: Resource) -> Text | str:
    billed = resource.resource_type.service.service.billed_when_frozen
    return tr("billed: {billed}", billed=catalogue_text(billed)) if billed else ""


def _changed_attributes(resource: Resource) -> list[str]:
    """Names the arguments that an update changes. Their values are never shown, since they may be secret."""
    specs, prior = resource.resource_type.attributes, resource.prior or {}
    names = [spec.name for path, spec in specs.items() if resource.changes(path) and resource.sets(path)]
    parameters = {spec.attribute[0] for spec in specs.values()}
    for name, value in resource.attributes.items():
        # Outputs are unknown or containers, and `status` only follows desired_state.
        is_argument = name not in parameters and name != "status" and isinstance(value, bool | int | float | str)
        if is_argument and value != prior.get(name):
            names.append(name)
    return sorted(names)
