"""How much of its configuration a plan covers."""

from collections.abc import Iterator

from nubes.advisor.plan_file.document import Module, PlanDocument
from nubes.catalog.names import TYPE_PREFIX
from nubes.hcl import syntax
from nubes.hcl.addresses import calls_of, header_of, module_path
from nubes.hcl.sources import Calls, Sources


def is_refresh_only(document: PlanDocument, sources: Sources | None) -> bool:
    """Whether the plan was made with -refresh-only. Then its JSON lists not even an unchanged resource."""
    if document.resource_changes or document.action_invocations or document.errored or document.complete is False:
        return False
    has_blocks = any(_single_blocks(document.configuration.root_module, (), sources))
    return has_blocks or _has_resources(document) or bool(document.resource_drift)


def is_partial(document: PlanDocument, sources: Sources | None) -> bool:
    """Whether the plan was made with -target. OpenTofu does not say so, but then a plain block has no change."""
    if document.complete is not None:
        return not document.complete
    managed = [one for one in document.resource_changes if one.mode == "managed" and one.type.startswith(TYPE_PREFIX)]
    if managed and all(change.change.after is None for change in managed):
        return False  # a destroy has no change for what is not in the state
    changed = {(calls_of(module_path(change.module_address)), f"{change.type}.{change.name}") for change in managed}
    blocks = _single_blocks(document.configuration.root_module, (), sources)
    return not is_refresh_only(document, sources) and any(block not in changed for block in blocks)


def _has_resources(document: PlanDocument) -> bool:
    values = (document.prior_state or {}).get("values")
    root = values.get("root_module") if isinstance(values, dict) else None
    resources = root.get("resources") if isinstance(root, dict) else None
    return isinstance(resources, list) and any(
        isinstance(one, dict) and one.get("mode") == "managed" for one in resources
    )


def _single_blocks(module: Module, calls: Calls, sources: Sources | None) -> Iterator[tuple[Calls, str]]:
    """Yields this provider's blocks that always make exactly one resource."""
    for resource in module.resources:
        is_ours = resource.mode == "managed" and resource.type.startswith(TYPE_PREFIX)
        if is_ours and not resource.repeats and not _can_be_disabled(calls, resource.address, sources):
            yield calls, resource.address
    for name, call in module.module_calls.items():
        if not call.repeats and not _can_be_disabled(calls, f"module.{name}", sources):
            yield from _single_blocks(call.module, (*calls, name), sources)


def _can_be_disabled(calls: Calls, block: str, sources: Sources | None) -> bool:
    """Whether a block has OpenTofu's `lifecycle { enabled = ... }`, which the plan's JSON leaves out."""
    for written in sources.find_all(calls, header_of(block)) if sources else ():
        lifecycles = [nested for header, nested in syntax.blocks(written.block) if header == ("lifecycle",)]
        if written.is_json and "lifecycle" in written.attributes:
            lifecycles.append(syntax.core(written.attributes["lifecycle"].value))
        if any("enabled" in syntax.members(lifecycle) for lifecycle in lifecycles):
            return True
    return False
