"""Converts a value to the type of a variable, as Terraform does: it fills in optional attributes and drops others."""

from dataclasses import dataclass, replace

from tree_sitter import Node

from nubes.hcl import spelling, syntax
from nubes.hcl.evaluation import Evaluator
from nubes.hcl.functions import to_bool, to_number, to_set, to_string
from nubes.hcl.sources import Written
from nubes.hcl.values import Mistyped, Value

_PRIMITIVES = {"number": to_number, "string": to_string, "bool": to_bool}


def converted(value: Value, name: str, declaration: Written | None, evaluator: Evaluator) -> Value:
    """Returns the value as the variable holds it. `declaration` is the block whose `type` takes effect."""
    member = declaration.attributes.get("type") if declaration else None
    if not declaration or not member:
        return value
    constraint, file = member.value, declaration.file
    if isinstance(text := syntax.constant(constraint), str):  # as a JSON file has it
        parsed = syntax.members(syntax.parse(f"type = {text}\n".encode(errors="replace"))).get("type")
        return _Converter(name, replace(evaluator, file=None)).convert(value, parsed.value) if parsed else value
    return _Converter(name, replace(evaluator, file=file)).convert(value, constraint)


@dataclass(frozen=True)
class _Converter:
    variable: str
    evaluator: Evaluator

    def convert(self, value: Value, constraint: Node) -> Value:
        kind, arguments = _parts(constraint)
        data = value.data
        if kind in _PRIMITIVES:
            return _PRIMITIVES[kind](value)
        if kind in ("list", "set") and arguments and isinstance(data, list):
            items = replace(value, data=[self.convert(item, arguments[0]) for item in data])
            return (to_set(items) or items) if kind == "set" else items
        if kind == "map" and arguments and isinstance(data, dict):
            return replace(value, data={key: self.convert(member, arguments[0]) for key, member in data.items()})
        if kind == "object" and arguments and isinstance(data, dict):
            return self._object(value, syntax.members(syntax.core(arguments[0])))
        return value

    def _object(self, value: Value, attributes: dict[str, syntax.Member]) -> Value:
        mistyped: dict[str, tuple[Mistyped, ...]] = {}
        for key in value.data.keys() - attributes.keys():
            if (meant := spelling.meant(key, attributes)) and meant not in value.data:
                mistyped[meant] = (Mistyped(key, value.keys.get(key, ()), meant, tuple(attributes), self.variable),)
        members, keys = {}, {}
        for name, attribute in attributes.items():
            kind, arguments = _parts(attribute.value)
            is_optional = kind == "optional" and bool(arguments)
            member = value.data.get(name) or replace(value.missing(name), mistyped=mistyped.get(name, ()))
            if name in value.data:
                declared = self.evaluator.site(attribute.node.children[0])
                keys[name] = (*value.keys.get(name, ()), *filter(None, [declared]))
            elif not is_optional:
                self.evaluator.log.faults.add((self.evaluator.file, f"{self.variable}.{name}"))
            if member.data is None and is_optional and len(arguments) == 2:
                member = self.evaluator.value(arguments[1]).instead_of(member)
            members[name] = self.convert(member, arguments[0] if is_optional else attribute.value)
        return replace(value, data=members, keys=keys)


def _parts(constraint: Node) -> tuple[str, list[Node]]:
    """Takes `list(string)` apart into its name and its arguments."""
    node = syntax.core(constraint)
    if node.type != "function_call":
        return syntax.text_of(node), []
    groups = syntax.parts(node, "function_arguments")
    return syntax.text_of(node.children[0]), syntax.parts(groups[0], "expression") if groups else []
