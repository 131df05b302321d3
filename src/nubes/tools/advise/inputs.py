"""What a review starts from: the plan, its configuration's files, and the settings of its provider block."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from nubes.advisor.plan_file.contents import PROVIDER, Plan, read_plan
from nubes.advisor.plan_file.document import Module, PlanError
from nubes.advisor.plan_file.files import load_plan
from nubes.advisor.rule import Rule
from nubes.advisor.rule_selection import chosen_rules
from nubes.api.connection import Connection
from nubes.api.errors import SettingsError
from nubes.catalog.catalog import Catalog
from nubes.common.files import LimitError
from nubes.common.sentinels import UNKNOWN, is_known
from nubes.common.settings import Settings
from nubes.hcl.sources import Calls, Sources

_REMEDIES = {
    "rules_path": "Give it with --rules-path.",
    "ignore_findings": "Give each rule with --ignore.",
    "api_endpoint": "Check that NUBES_API_ENDPOINT names the same API.",
}


def configuration_folder(plan: Path | None, given: Path | None) -> Path:
    """Relative to the current folder, as editors and code scanning want a file's name."""
    beside = plan.parent if plan and _holds_configuration(plan.parent) else Path()
    folder = (given or beside).resolve()
    return Path(os.path.relpath(folder)) if folder.is_relative_to(Path.cwd()) else given or beside


def open_plan(file: Path, catalog: Catalog, sources: Sources) -> Plan:
    """Raises PlanError."""
    document = load_plan(file, sources.root)
    try:
        sources.check_sizes(_modules(document.configuration.root_module, ()))
    except LimitError as error:
        raise PlanError(str(error)) from None
    plan = read_plan(document, catalog, sources.local_references)
    variables = {name: variable.value for name, variable in document.variables.items()}
    for name, value in sources.provider_arguments(PROVIDER, variables).items():
        if plan.provider_arguments.get(name) is UNKNOWN:
            plan.provider_arguments[name] = value
    return plan


def rules_for(catalog: Catalog, plan: Plan, folder: Path, path: Path | None, ignore: Sequence[str]) -> list[Rule]:
    """The ones that `terraform plan` ran, unless the options say otherwise. Raises SettingsError."""
    for name, is_given in (("rules_path", path), ("ignore_findings", ignore)):
        _note_if_computed(plan, name, is_given)
    block = Settings({name: value for name, value in plan.provider_arguments.items() if is_known(value)})
    configured = block.rules_path
    if configured and "rules_path" in block.given:
        configured = folder / configured
    return chosen_rules(catalog, path or configured, [*block.ignore_findings, *ignore])


def check_endpoint(plan: Plan) -> None:
    """A plan may come from anyone, so it never chooses where the token goes. Raises SettingsError."""
    _note_if_computed(plan, "api_endpoint", Settings().text("api_endpoint"))
    planned, ours = plan.provider_arguments.get("api_endpoint"), Connection.from_settings().endpoint
    if isinstance(planned, str) and planned.strip().rstrip("/?") not in ("", ours):
        raise SettingsError(
            "api_endpoint",
            f"The plan's provider block names {planned}, but this command would ask {ours}. "
            "Set NUBES_API_ENDPOINT to the plan's, or use --offline.",
        )


def _holds_configuration(folder: Path) -> bool:
    try:
        return any(folder.glob("*.tf")) or any(folder.glob("*.tofu"))
    except OSError:
        return False  # reading the plan names the cause


def _modules(module: Module, calls: Calls) -> Iterator[Calls]:
    yield calls
    for name, call in module.module_calls.items():
        yield from _modules(call.module, (*calls, name))


def _note_if_computed(plan: Plan, name: str, is_given: object) -> None:
    if not is_given and not is_known(plan.provider_arguments.get(name)):
        plan.notes.append(f"The provider block computes {name}, and the plan does not hold it. {_REMEDIES[name]}")
