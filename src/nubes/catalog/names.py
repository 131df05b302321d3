"""Terraform names for catalogue codes."""

import re

TYPE_PREFIX = "nubes_"

_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def attribute_name(code: str) -> str:
    """The code in snake case: needEnableAVI gives need_enable_avi, and s3Uid gives s3_uid."""
    return _WORD_START.sub("_", code).lower()
