"""The provider blocks of a plan, and which of them manages a resource."""

from dataclasses import dataclass
from typing import Any

from nubes.advisor.plan_file.document import PlanDocument
from nubes.hcl.addresses import calls_of, module_path

PROVIDER = "nubes"


@dataclass(eq=False)
class ProviderBlock:
    """One configuration of this provider. It has no arguments if no block is written."""

    key: str  # as in provider_config_key: "nubes", "nubes.prod" or "module.stand:nubes"
    name: str  # the local name, which is the block's label
    alias: str | None
    calls: tuple[str, ...]  # the names of the module calls that lead to it
    arguments: dict[str, Any]  # UNKNOWN unless written as a constant


def provider_blocks(document: PlanDocument) -> dict[str, ProviderBlock]:
    """Returns this provider's blocks by their keys, under whatever local name the configuration gives it."""
    blocks = {}
    for key, block in document.configuration.provider_config.items():
        name = block.name or key.rpartition(":")[2].partition(".")[0]
        if (block.full_name or name).rpartition("/")[2] == PROVIDER:
            arguments = {argument: expression.constant_value for argument, expression in block.arguments().items()}
            blocks[key] = ProviderBlock(key, name, block.alias, calls_of(module_path(block.module_address)), arguments)
    return blocks
