"""Reads .tf files into the stand-in's configuration. It knows constants, plain references and a few kinds of block."""

import json
from dataclasses import dataclass, field

from nubes.hcl import syntax
from tests.support.standin import Ref


class NeedsRealCliError(AssertionError):
    def __init__(self, feature):
        super().__init__(f"The stand-in for Terraform has no {feature}. Give this test the marker `real_cli`.")


@dataclass
class Configuration:
    provider: dict = field(default_factory=dict)
    resources: dict = field(default_factory=dict)
    imports: dict = field(default_factory=dict)  # address to id
    moves: dict = field(default_factory=dict)  # old address to new


def read_configuration(folder):
    found = Configuration()
    for file in sorted(folder.glob("*.tf")):
        tree = syntax.parse(file.read_bytes())
        assert not tree.has_error, f"{file} is not HCL"
        for header, block in syntax.blocks(tree):
            written = {name: member.value for name, member in syntax.members(block).items()}
            match header:
                case ("resource", type_name, label):
                    found.resources[f"{type_name}.{label}"] = _arguments(written) | _lifecycle(block)
                case ("provider", "nubes"):
                    found.provider = _arguments(written)
                case ("import",):
                    found.imports[syntax.text_of(written["to"])] = _value(written["id"])
                case ("moved",):
                    found.moves[syntax.text_of(written["from"])] = syntax.text_of(written["to"])
                case _:
                    raise NeedsRealCliError(f"{header[0]} block")
    return found


def _arguments(written):
    if written.keys() & {"count", "for_each", "provider"}:
        raise NeedsRealCliError("count, for_each or provider argument")
    return {name: _names(value) if name == "depends_on" else _value(value) for name, value in written.items()}


def _lifecycle(resource):
    found = {}
    for header, block in syntax.blocks(resource):
        if header != ("lifecycle",) or any(syntax.blocks(block)):
            raise NeedsRealCliError(f"block such as {syntax.text_of(block)}")
        for name, member in syntax.members(block).items():
            if name not in ("ignore_changes", "create_before_destroy"):
                raise NeedsRealCliError(name)
            found[name] = _names(member.value) if name == "ignore_changes" else _value(member.value)
    return found


def _names(expression):
    return [syntax.text_of(item) for item in syntax.parts(syntax.core(expression), "expression")]


def _value(expression):
    node, text = syntax.core(expression), syntax.text_of(expression)
    if node.type == "tuple":
        return [_value(item) for item in syntax.parts(node, "expression")]
    if node.type == "object":
        return {name: _value(member.value) for name, member in syntax.members(node).items()}
    if (value := syntax.constant(expression)) is not syntax.NOT_CONSTANT:
        return value
    if (argument := syntax.encoded(expression)) and (value := syntax.constant(argument)) is not syntax.NOT_CONSTANT:
        return json.dumps(value, ensure_ascii=False, sort_keys=True, separators=(",", ":"))
    if syntax.references(expression) == [text] and text.startswith(("nubes_", "terraform_data.")):
        type_name, label, attribute, *steps = text.replace("[", ".").replace("]", "").replace('"', "").split(".")
        return Ref(f"{type_name}.{label}", attribute, tuple(int(step) if step.isdigit() else step for step in steps))
    raise NeedsRealCliError(f"expression such as {text}")
