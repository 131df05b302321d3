"""Terraform's addresses, put together."""

from collections.abc import Iterable

from nubes.advisor.plan_file.addresses import Step
from nubes.hcl.writing import quoted


def address_of(steps: Iterable[Step]) -> str:
    """Writes an address as HCL."""

    def index(key: int | str | None) -> str:
        return "" if key is None else f"[{key if isinstance(key, int) else quoted(key)}]"

    return ".".join(step.name + index(step.key) for step in steps)
