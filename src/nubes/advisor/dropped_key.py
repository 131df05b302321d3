"""A key of an object that Terraform drops without a word, because the object's type has no such attribute."""

from typing import NamedTuple


class DroppedKey(NamedTuple):
    attribute: tuple[str, ...]  # of the resource, ending in the key: ("cluster_configuration", "disk_size")
    valid: tuple[str, ...]  # the keys that the type has
    nearest: str
    is_certain: bool  # `nearest` is clearly what was meant, and is not set already
    place: str | None = None  # the file and line of the key
    variable: str | None = None  # whose type drops it, if it is not the resource's
