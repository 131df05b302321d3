"""A value of a resource, and how to describe and edit it."""

from typing import Any, NamedTuple

from nubes.advisor.fixes import Fix
from nubes.advisor.resources import Resource
from nubes.catalog.resource_types import AttributeSpec
from nubes.common.json_values import as_text
from nubes.common.messages import Text, tr
from nubes.common.terminal import one_line


class Setting(NamedTuple):
    """A value, and the resource that decides it."""

    value: Any
    owner: Resource
    spec: AttributeSpec

    def describe(self) -> Text:
        if self.value is None:
            return tr("{attribute} is not set on {resource}.", attribute=self.spec.name, resource=self.owner.label)
        return tr(
            "{attribute} is {value} on {resource}.",
            attribute=self.spec.name,
            value=one_line(as_text(self.value)),
            resource=self.owner.label,
        )

    @property
    def is_editable(self) -> bool:
        return self.owner.change_type not in ("remote", "destroy")

    def fix(self, value: bool | int | str, *inside: str | int) -> tuple[Fix, ...]:
        """Returns the edit that sets the value, or nothing if the plan has no block to edit."""
        return (Fix(self.owner, self.spec.attribute, value, inside),) if self.is_editable else ()
