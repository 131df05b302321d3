"""A resource of this provider as a block of configuration."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from nubes.catalog.resource_types import AttributeSpec, BaseType
from nubes.common.messages import Text
from nubes.hcl.writing import Block, Comment, Expression, as_json, literal
from nubes.values.basics import Values
from nubes.values.codec import to_terraform


@dataclass
class Resource:
    """A resource block, with the comments above it."""

    resource_type: BaseType
    label: str
    naming_arguments: dict[str, object]  # resource_name, or the parent's attribute
    values: Values  # an Expression may stand for a value, or for any part of a JSON one
    extra_arguments: dict[str, object] = field(default_factory=dict)  # further arguments, such as depends_on
    comments: list[Text] = field(default_factory=list)
    protected: bool = False

    @property
    def address(self) -> str:
        return f"{self.resource_type.type_name}.{self.label}"

    def attribute(self, name: str) -> Expression:
        return Expression(f"{self.address}.{name}")

    def parts(self) -> Iterator[Block | Comment]:
        arguments: dict[str, Any] = dict(self.naming_arguments)
        for spec in self.resource_type.attributes.values():
            if spec.path in self.values:
                holder = arguments.setdefault(spec.attribute[0], {}) if len(spec.attribute) > 1 else arguments
                holder[spec.attribute[-1]] = _argument(spec, self.values[spec.path])
        long = [name for name, value in arguments.items() if "\n" in literal(value)]
        paragraphs = [{name: arguments.pop(name)} for name in long]
        body: list[dict[str, object] | Block] = [arguments, *paragraphs, self.extra_arguments]
        if self.protected:
            body.append(Block("lifecycle", body=[{"prevent_destroy": True}]))
        for comment in self.comments:
            yield Comment(str(comment))
        yield Block("resource", [self.resource_type.type_name, self.label], body)


def requirements(source: str) -> Block:
    """Builds the terraform block that requires this provider."""
    return Block("terraform", body=[Block("required_providers", body=[{"nubes": {"source": source}}])])


def _argument(spec: AttributeSpec, value: Any) -> object:
    if isinstance(value, Expression):
        return value
    return as_json(value) if spec.param.is_json and not isinstance(value, str) else to_terraform(spec.param, value)
