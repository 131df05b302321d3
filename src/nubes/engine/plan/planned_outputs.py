"""Which outputs a plan keeps known through a change, and how an apply keeps that promise."""

from collections.abc import Collection, Mapping
from typing import Any

from nubes.api.models import Status
from nubes.catalog.model import OUTPUT_GROUPS
from nubes.catalog.resource_types import InstanceType
from nubes.common.messages import Message, tr
from nubes.common.sentinels import UNKNOWN
from nubes.common.terminal import quoted
from nubes.engine.plan.outputs import opened
from nubes.engine.plan.planned_params import planned_params
from nubes.values.basics import Values

Outputs = Mapping[str, Any]

_PARAMS = ("state_params", "state_params_flat", "state_params_secrets")
_SECRETS = ("state_params_secrets", "state_out_secrets", "vault_secrets")
# Their flat forms say the same, more exactly.
_NOT_REPORTED = ("state_params", "state_out")
_KEYS_REPORTED = ("state_params_flat", "state_out_flat")


def output_names(resource_type: InstanceType) -> list[str]:
    """The attributes that tell of the instance as the platform has it, `status` among them."""
    grouped = [name for group in OUTPUT_GROUPS.values() for name in group]
    return ["status", *_PARAMS, *grouped, *(output.name for output in resource_type.named_outputs)]


def planned_outputs(
    resource_type: InstanceType, prior: Outputs, changed: Values, current: Values, operations: Collection[str]
) -> dict[str, Any]:
    """The outputs after the `changed` values are sent and these other `operations` have run."""
    names = output_names(resource_type)
    planned = {name: prior[name] for name in names}
    if not changed and not operations:
        return planned
    by_operations = [each.changes_outputs for each in resource_type.service.operations if each.name in operations]
    if None in by_operations or prior["state_params"] is None or prior["state_params_flat"] is None:
        return dict.fromkeys(names, UNKNOWN)
    specs = [resource_type.attributes[path] for path in changed]
    for moved in by_operations + [spec.by_role.get("modify", spec.param).changes_outputs for spec in specs]:
        planned |= dict.fromkeys(names if moved is None else _attributes(moved, names), UNKNOWN)
    if prior["status"] not in (Status.RUNNING, Status.SUSPENDED):
        planned["status"] = UNKNOWN
    # These may have been kept out of the state until this change, as beside a write-only argument.
    left_out = {name: UNKNOWN for name in _SECRETS if prior[name] is None}
    return planned | planned_params(resource_type, prior, changed, current) | left_out


def filled(planned: Any, actual: Any) -> Any:
    """One attribute after the apply. Terraform demands all that the plan knew back unchanged, a map's keys too."""
    if isinstance(planned, dict) and UNKNOWN in planned.values():
        return {key: actual.get(key) if text is UNKNOWN else text for key, text in planned.items()}
    return actual if planned is UNKNOWN else planned


def moved_outputs(planned: Outputs, actual: Outputs) -> Message | None:
    """The warning about outputs that are not what the plan knew them to be, if there are any. It shows no value."""
    moved = []
    for name, value in actual.items():
        stored = filled(planned[name], value)
        # A map that is null is kept out of the state.
        if name in _NOT_REPORTED or (stored is None and isinstance(value, dict)):
            continue
        if isinstance(value, dict):
            keys = sorted(key for key in {*stored, *value} if _content(stored, key) != _content(value, key))
            if name in _KEYS_REPORTED:
                moved += [f"{name}[{quoted(key)}]" for key in keys]
            elif keys:
                moved.append(name)
        elif stored != value:
            moved.append(name)
    if not moved:
        return None
    return Message(
        tr("some outputs are not as planned"),
        tr("The change is made, but the platform now reports other values for these: {names}.", names=", ".join(moved)),
        tr("Terraform lets an apply store only what its plan knew, so the next refresh reads them."),
        remedies=[
            tr("If another resource reads one of them, apply again."),
            tr("If this change always moves them, correct changes_outputs in a catalogue file."),
        ],
    )


def _content(texts: Outputs, key: str) -> Any:
    """JSON text that the platform has only written in another order has not moved."""
    text = texts.get(key)
    return text and opened(text)


def _attributes(moved: Collection[str], names: Collection[str]) -> list[str]:
    """The attributes that a list of `changes_outputs` stands for. A named output moves with its place in state_out."""
    groups = [each if each in OUTPUT_GROUPS else "state_out" for each in moved]
    return [name for group in groups for name in OUTPUT_GROUPS[group]] + [each for each in moved if each in names]
