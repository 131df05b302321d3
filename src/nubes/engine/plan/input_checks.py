"""What a create, a modify or a redeploy would refuse, found before anything is written."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from nubes.api.errors import RefusedError
from nubes.catalog.resource_types import Kind, Leaf
from nubes.values.basics import Values, is_empty, is_known
from nubes.values.codec import parse
from nubes.values.entries import entries_of, paired, unpaired_nameless
from nubes.values.validation import Problem, missing_fields, problems


def create_problems(kind: Kind, wanted: Values) -> Iterator[tuple[Leaf, Problem]]:
    for leaf in kind.leaves.values():
        if leaf.path not in wanted:
            if _is_needed(leaf):
                yield leaf, Problem(leaf.name, "a create needs it. Set it.")
        elif is_known(value := wanted[leaf.path]):
            role = "create" if "create" in leaf.specs else next(iter(leaf.specs))
            yield from ((leaf, problem) for problem in problems(leaf, value, role))
            yield from ((leaf, problem) for problem in _missing_keys(leaf, value))


def change_problems(leaf: Leaf, written: Any, held: Values | None) -> list[Problem]:
    """An entry of a list may leave out the keys that its counterpart in `held` has."""
    found, value = problems(leaf, written, "modify"), parse(leaf.param, written)
    if found or held is None or not leaf.param.fields or not isinstance(value, list) or is_empty(value):
        return found
    others, key = entries_of(held.get(leaf.path)), leaf.param.key_field
    pairs = paired(leaf.param, value, others, held)
    if key and len(pairs) < len(others) and (nameless := unpaired_nameless(leaf.param, value, pairs)):
        text = (
            "without it, nothing tells which entry in the cloud this one changes. Write it in each entry; "
            "state_params has the names in use."
        )
        return [Problem(f"{leaf.name}[{nameless[0]}].{key.code}", text)]
    return _missing_keys(leaf, [others[pairs[at]] | entry if at in pairs else entry for at, entry in enumerate(value)])


def redeploy_problems(kind: Kind, leaf: Leaf, written: Any) -> list[Problem]:
    operation = kind.service.operation("redeploy")
    assert operation, "only a redeploy changes a create-only value"
    return problems(replace(leaf, specs={"modify": dict(operation.walk())[leaf.path]}), written, "modify")


def check_create(kind: Kind, wanted: Values) -> None:
    if found := [f"  - {problem.where}: {problem.text}" for _, problem in create_problems(kind, wanted)]:
        raise RefusedError("the configuration does not suit a create", "\n".join(["Nothing was sent.", *found]))


def _missing_keys(leaf: Leaf, value: Any) -> list[Problem]:
    missing = missing_fields(leaf.param, value, leaf.name)
    return [Problem(where, "every entry needs this key. Add it.") for where, _ in missing]


def _is_needed(leaf: Leaf) -> bool:
    """Such leaves are optional in the schema, since an adopted or imported resource does without them."""
    param = leaf.param
    is_reference = param.ref is not None and param.required and not param.has_default and len(leaf.attribute) == 1
    return "create" in leaf.specs and (param.if_omitted == "error" or (is_reference and not param.if_omitted))
