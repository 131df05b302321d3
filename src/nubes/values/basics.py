"""The forms that a value can take.

A parameter's value is plain JSON data in the catalogue's spelling. Beside that it can be
None (not set), UNKNOWN (Terraform learns it at apply), or MASK (the platform hides it).
"""

from typing import Any, TypeAlias

# Leaf path to value. A path that is absent has no value: it is not set, or cannot be read.
Values: TypeAlias = dict[str, Any]


def name_key(name: str) -> str:
    """Display names are equal when their keys are."""
    return name.strip().casefold()
