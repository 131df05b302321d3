"""What can stand in place of a value, at any depth. A value that is not set is None."""

from types import EllipsisType
from typing import Final

# Terraform learns the value only at apply.
UNKNOWN: Final[EllipsisType] = ...
# The platform hides the value, or we do.
MASK: Final = "*******"


def is_known(value: object) -> bool:
    """Whether no part is UNKNOWN."""
    if isinstance(value, dict):
        return all(map(is_known, value.values()))
    if isinstance(value, list):
        return all(map(is_known, value))
    return value is not UNKNOWN


def is_masked(value: object) -> bool:
    """Whether any part is hidden."""
    if isinstance(value, dict):
        return any(map(is_masked, value.values()))
    if isinstance(value, list):
        return any(map(is_masked, value))
    return value == MASK
