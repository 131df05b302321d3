"""What a create, a modify or a redeploy would refuse, found before anything is written."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from nubes.api.errors import RefusedError
from nubes.catalog.resource_types import AttributeSpec, BaseType, InstanceType
from nubes.common.json_values import is_empty
from nubes.common.messages import Paragraph, bullets, tr
from nubes.common.sentinels import is_known
from nubes.engine.plan.value_checks import certain_violations
from nubes.values.basics import Values
from nubes.values.codec import parse
from nubes.values.entries import entries_of, paired, unpaired_nameless
from nubes.values.validation import Problem, missing_fields, problems


def create_problems(resource_type: BaseType, desired: Values) -> Iterator[tuple[AttributeSpec, Problem]]:
    """What a create would refuse about the known values, and the ones that it lacks."""
    for spec in resource_type.attributes.values():
        if spec.path not in desired:
            if _is_needed(spec):
                yield spec, Problem(spec.name, tr("a create needs it. Set it."))
        elif is_known(desired[spec.path]):
            value = desired[spec.path]
            role = "create" if "create" in spec.by_role else next(iter(spec.by_role))
            for problem in [*problems(spec, value, role), *_missing_keys(spec, value)]:
                yield spec, problem


def change_problems(spec: AttributeSpec, written: Any, current: Values | None) -> list[Problem]:
    """What a modify would refuse. An entry of a list may leave out the keys that its counterpart in `current` has."""
    found, value = problems(spec, written, "modify"), parse(spec.param, written)
    if found or current is None or not spec.param.fields or not isinstance(value, list) or is_empty(value):
        return found
    others, key = entries_of(current.get(spec.path)), spec.param.key_field
    pairs = paired(spec.param, value, others, current)
    nameless = unpaired_nameless(spec.param, value, pairs)
    if key and nameless and len(pairs) < len(others):
        text = tr(
            "without it, nothing tells which entry in the cloud this one changes. Write it in each entry; "
            "state_params has the names in use."
        )
        return [Problem(f"{spec.name}[{nameless[0]}].{key.code}", text)]
    return _missing_keys(spec, [others[pairs[at]] | entry if at in pairs else entry for at, entry in enumerate(value)])


def redeploy_problems(resource_type: BaseType, spec: AttributeSpec, written: Any) -> list[Problem]:
    """What a redeploy would refuse about a create-only value."""
    operation = resource_type.service.operation("redeploy") if isinstance(resource_type, InstanceType) else None
    assert operation, "only a redeploy changes a create-only value"
    return problems(replace(spec, by_role={"modify": dict(operation.walk())[spec.path]}), written, "modify")


def check_create(resource_type: BaseType, desired: Values) -> None:
    """Raises unless a create would take these values."""
    found: list[Paragraph] = [problem.with_place for _, problem in create_problems(resource_type, desired)]
    for broken in [] if found else certain_violations(resource_type, desired):
        found.append(broken.message.extended(remedies=[broken.remedy]))
    if found:
        raise RefusedError(tr("the configuration does not suit a create"), tr("Nothing was sent."), bullets(found))


def _missing_keys(spec: AttributeSpec, value: Any) -> list[Problem]:
    missing = missing_fields(spec.param, value, spec.name)
    return [Problem(where, tr("every entry needs this key. Add it.")) for where, _ in missing]


def _is_needed(spec: AttributeSpec) -> bool:
    """Whether a create needs a value that the schema leaves optional for adopted and imported resources."""
    param = spec.param
    is_reference = param.ref is not None and param.required and not param.has_default and len(spec.attribute) == 1
    return "create" in spec.by_role and (param.if_omitted == "error" or (is_reference and not param.if_omitted))
