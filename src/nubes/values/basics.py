"""The forms that a value can take.

A parameter's value is plain JSON data in the catalogue's spelling. Beside that it can be
None (not set), UNKNOWN (Terraform learns it at apply), or MASK (the platform hides it).
"""

from typing import Any, TypeAlias

# Attribute path to value. A path that is absent has no value: it is not set, or cannot be read.
Values: TypeAlias = dict[str, Any]


def name_key(name: str) -> str:
    """The form in which display names are compared."""
    return name.strip().casefold()
