"""The forms that a value can take.

A parameter's value is plain JSON data in the catalogue's spelling. Beside that it can be
None (not set), UNKNOWN (Terraform learns it at apply), or MASK (the platform hides it).
"""

from collections.abc import Mapping
from typing import Any, TypeAlias

from nubes.catalog.model import ValuePath

# Attribute path to value. A path that is absent has no value: it is not set, or cannot be read.
Values: TypeAlias = dict[ValuePath, Any]
# One entry of a list, or the fields of an object: a plain JSON object.
Entry: TypeAlias = dict[str, Any]
# The values around one value, which it is read in the light of. They can be of any shape, and are only looked up.
Context: TypeAlias = Mapping[Any, Any]


def name_key(name: str) -> str:
    """The form in which display names are compared."""
    return name.strip().casefold()
