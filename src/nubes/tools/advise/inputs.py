"""What a review starts from: the plan, its configuration's files, and the settings of its provider block."""

import os
from collections.abc import Sequence
from pathlib import Path

from nubes.advisor.plan_file.contents import PROVIDER, Plan, read_plan
from nubes.advisor.plan_file.document import PlanError
from nubes.advisor.plan_file.files import load_plan
from nubes.advisor.plan_file.graph import modules_of
from nubes.advisor.rule import Rule
from nubes.advisor.rule_selection import chosen_rules
from nubes.api.connection import Connection
from nubes.api.errors import SettingsError
from nubes.catalog.catalog import Catalog
from nubes.common.files import LimitError
from nubes.common.messages import MessageError, tr
from nubes.common.paths import may_be_secret
from nubes.common.sentinels import UNKNOWN, is_known
from nubes.common.settings import Settings
from nubes.hcl.sources import Sources

_GIVE_FOLDER = tr("Give the folder that has the configuration's .tf files.")
_COMPUTED_NOTES = {
    "rules_path": tr(
        "The provider block computes rules_path, and the plan does not hold it. Give it with --rules-path."
    ),
    "ignore_findings": tr(
        "The provider block computes ignore_findings, and the plan does not hold it. Give each rule with --ignore."
    ),
    "api_endpoint": tr(
        "The provider block computes api_endpoint, and the plan does not hold it. Check that "
        "NUBES_API_ENDPOINT names the same API."
    ),
}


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


def open_plan(file: Path, catalog: Catalog, sources: Sources) -> Plan:
    """Reads a plan, and completes it from the .tf files. Raises PlanError."""
    document = load_plan(file, sources.root)
    try:
        sources.check_sizes(calls for calls, _ in modules_of(document.configuration.root_module))
    except LimitError as error:
        raise PlanError(error.message) from None
    plan = read_plan(document, catalog, sources.local_references)
    variables = {name: variable.value for name, variable in document.variables.items()}
    for name, value in sources.provider_arguments(PROVIDER, variables).items():
        if plan.provider_arguments.get(name) is UNKNOWN:
            plan.provider_arguments[name] = value
    return plan


def rules_for(catalog: Catalog, plan: Plan, folder: Path, path: Path | None, ignore: Sequence[str]) -> list[Rule]:
    """Returns the rules that `terraform plan` ran, unless the options say otherwise. Raises SettingsError."""
    for name, is_given in (("rules_path", path), ("ignore_findings", ignore)):
        _note_if_computed(plan, name, is_given)
    block = Settings({name: value for name, value in plan.provider_arguments.items() if is_known(value)})
    configured = block.rules_path
    if configured and "rules_path" in block.given:
        configured = folder / configured
    return chosen_rules(catalog, path or configured, [*block.ignore_findings, *ignore])


def check_endpoint(plan: Plan) -> None:
    """Raises SettingsError if the plan is for another API. A plan is not trusted to say where the token goes."""
    _note_if_computed(plan, "api_endpoint", Settings().text("api_endpoint"))
    planned, ours = plan.provider_arguments.get("api_endpoint"), Connection.from_settings().endpoint
    if isinstance(planned, str) and planned.strip().rstrip("/?") not in ("", ours):
        raise SettingsError(
            "api_endpoint",
            tr(
                "The plan's provider block names {planned}, but this command would ask {ours}. Set "
                "NUBES_API_ENDPOINT to the plan's, or use --offline.",
                planned=planned,
                ours=ours,
            ),
        )


def _holds_configuration(folder: Path) -> bool:
    try:
        return any(folder.glob("*.tf")) or any(folder.glob("*.tofu"))
    except OSError:
        return False  # reading the plan names the cause


def _note_if_computed(plan: Plan, name: str, is_given: object) -> None:
    if not is_given and not is_known(plan.provider_arguments.get(name)):
        plan.notes.append(_COMPUTED_NOTES[name])
