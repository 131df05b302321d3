"""What a review starts from: the plan, its configuration's files, and the settings of its provider block."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from nubes.advisor.key_search import mark_dropped_keys
from nubes.advisor.plan_file.contents import Plan, read_plan
from nubes.advisor.plan_file.document import PlanDocument, PlanError
from nubes.advisor.plan_file.graph import modules_of
from nubes.advisor.plan_file.providers import PROVIDER, ProviderBlock
from nubes.advisor.plan_file.unplanned import add_unplanned
from nubes.catalog.catalog import Catalog
from nubes.common.files import LimitError
from nubes.common.messages import MessageError, tr
from nubes.common.paths import may_be_secret
from nubes.common.sentinels import UNKNOWN
from nubes.hcl import syntax
from nubes.hcl.addresses import Address, Step, address_text
from nubes.hcl.configuration import Configuration
from nubes.hcl.sources import Sources

# Such a value is more often null than unknown.
_NAMED_VALUES = ("var.", "local.", "each.", "count.", "path.")
_GIVE_FOLDER = tr("Give the folder that has the configuration's .tf files.")


def check_folder(folder: Path) -> None:
    """Raises MessageError unless the value of --dir is a folder. A value that may be a secret is not shown."""
    if may_be_secret(folder):
        raise MessageError(
            tr("The value of --dir names no folder, and is not shown because it may be a secret."),
            remedies=[_GIVE_FOLDER],
        )
    if not os.path.isdir(folder):  # noqa: PTH112 - Path's form raises on a name that is too long
        raise MessageError(tr("--dir: {folder} is not a folder.", folder=folder), remedies=[_GIVE_FOLDER])
    if not os.access(folder, os.R_OK):
        raise MessageError(tr("--dir: {folder} cannot be read. Check its permissions.", folder=folder))


def configuration_folder(plan: Path | None, given: Path | None) -> Path:
    """Returns the folder of the .tf files, relative to the current one, as editors and code scanning need it."""
    beside = plan.parent if plan and _holds_configuration(plan.parent) else Path()
    folder = (given or beside).resolve()
    return Path(os.path.relpath(folder)) if folder.is_relative_to(Path.cwd()) else given or beside


def open_plan(document: PlanDocument, catalog: Catalog, sources: Sources) -> Plan:
    """Reads a plan, and completes it from the .tf files. Raises PlanError."""
    try:
        sources.check_sizes(calls for calls, _ in modules_of(document.configuration.root_module))
    except LimitError as error:
        raise PlanError(error.message) from None
    plan = read_plan(document, catalog, sources)
    add_unplanned(plan, catalog, sources)
    for block in list(plan.provider_blocks.values()):
        with suppress(RecursionError):
            block.arguments = _arguments(block, plan.configuration(sources))
            _split_by_key(plan, block, plan.configuration(sources))
    mark_dropped_keys(plan, document, sources)
    _mark_computed_fields(plan, sources)
    return plan


def _arguments(block: ProviderBlock, configuration: Configuration, key: str | None = None) -> dict[str, Any]:
    """Returns a block's arguments, with the values that the plan lacks and the files have."""
    written = configuration.provider_arguments(block.name, block.calls, block.alias, key)
    return block.arguments | {name: value for name, value in written.items() if block.arguments.get(name) is UNKNOWN}


def _split_by_key(plan: Plan, block: ProviderBlock, configuration: Configuration) -> None:
    """Makes a block of each instance of a provider block with for_each, which a plan shows as one."""
    keys = configuration.provider_keys(block.name, block.calls, block.alias)
    if keys is None:
        return
    key_of = {
        resource: configuration.provider_key(Address.parse(resource.address or ""), PROVIDER)
        for resource, its_block in plan.providers.items()
        if its_block is block
    }
    instances = {
        key: replace(block, key=address_text([Step(block.key, key)]), arguments=_arguments(block, configuration, key))
        for key in dict.fromkeys([*keys, *filter(None, key_of.values())])
    }
    for resource, key in key_of.items():
        if key:
            plan.providers[resource] = instances[key]
        elif instances and resource.change_type == "destroy":
            plan.providers[resource] = None  # its id tells the account
    plan.provider_blocks |= {instance.key: instance for instance in instances.values()}
    if instances and block not in plan.providers.values():
        del plan.provider_blocks[block.key]


def _mark_computed_fields(plan: Plan, sources: Sources) -> None:
    """Marks as written the unknown fields that come from other resources, where only the files tell that.

    In a resource that may adopt, a field that is left out is unknown too, and stands for its default.
    """
    for resource in plan.resources:
        if not resource.adopts or resource.written is None:
            continue
        calls, type_name, name = plan.blocks[resource]
        for path, spec in resource.resource_type.attributes.items():
            if resource.values.get(path) is not UNKNOWN or path in resource.written:
                continue
            block = sources.find(calls, ("resource", type_name, name), spec.attribute[0])
            field = block.deepest(spec.attribute) if block else None
            if not block or not field or field == block.deepest(spec.attribute[:-1]):
                continue
            if any(not reference.startswith(_NAMED_VALUES) for reference in syntax.references(field.value)):
                resource.written |= {path}


def _holds_configuration(folder: Path) -> bool:
    try:
        return any(any(folder.glob(pattern)) for pattern in ("*.tf", "*.tofu", "*.tf.json", "*.tofu.json"))
    except OSError:
        return False  # reading the plan names the cause
