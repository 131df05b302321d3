"""The stand-in behind the interface of Workspace, so that one test runs on it and on the real CLI."""

import json
import os
from unittest import mock

from nubes.catalog.catalog import load_catalog
from nubes.common.sentinels import UNKNOWN
from tests.support.process import Result
from tests.support.standin import Run, shipped_catalog
from tests.support.standin_hcl import NeedsRealCliError, read_configuration
from tests.support.workspace import Workspace

# They change nothing here: every result has its diagnostics and changes, and nobody is asked.
_ONLY_FOR_THE_CLI = ("-json", "-no-color", "-auto-approve", "-detailed-exitcode")


class StandInWorkspace(Workspace):
    def __init__(self, standin, path, env):
        super().__init__(None, path, env)
        self._standin = standin
        self._saved_plans = {}

    def run(self, *args, ok=True, env=None):
        with mock.patch.dict(os.environ, self.env | (env or {}), clear=True):
            self._load()
            run = self._command(*(arg for arg in args if arg not in _ONLY_FOR_THE_CLI))
        changes = dict.fromkeys(run.plan.imported if run.plan else (), "import") | run.changes
        code = 1 if not run.ok else 2 if changes and "-detailed-exitcode" in args else 0
        result = Result(["stand-in", *args], code, "\n".join(_events(changes, run.diagnostics)), "")
        if ok is not None:
            assert (code == 0) == ok, result
        return result

    def plan_json(self, *args, **options):
        """Has only `resource_changes`, and no replacement among them."""
        if "replace" in self.plan("-out=tfplan", *args, **options).changes.values():
            raise NeedsRealCliError("JSON for a replacement")
        plan = self._saved_plans["tfplan"]
        return {"resource_changes": [_resource_change(plan, address) for address in sorted(plan.planned)]}

    def start(self, *args, env=None):
        raise NeedsRealCliError("process")

    def outputs(self):
        raise NeedsRealCliError("outputs")

    def state(self):
        return {
            address: {"attributes": saved.attributes} | ({"status": "tainted"} if saved.tainted else {})
            for address, saved in self._standin.state.items()
        }

    def _load(self):
        standin, found = self._standin, read_configuration(self.path)
        standin.catalog = load_catalog() if "NUBES_CATALOG_PATH" in os.environ else shipped_catalog()
        standin.provider, standin.config = found.provider, found.resources
        standin.imports, standin.moves = found.imports, found.moves

    def _command(self, *args):
        standin = self._standin
        match args:
            case ("apply", name) if name in self._saved_plans:
                return standin.apply(self._saved_plans[name])
            case ("plan" | "apply" | "destroy" as command, *flags):
                return self._plan_or_apply(command, flags)
            case ("import", address, import_id):
                return standin.import_resource(address, import_id)
            case ("taint" | "untaint" as command, address):
                standin.taint(address, command == "taint")
            case ("state", "rm", address):
                standin.forget(address)
            case _:
                raise NeedsRealCliError(f"command `{' '.join(args)}`")
        return Run()

    def _plan_or_apply(self, command, flags):
        options, out = {"destroy": command == "destroy"}, None
        self._standin.parallelism = 10
        for flag in flags:
            match flag.split("=", 1):
                case ["-destroy"]:
                    options["destroy"] = True
                case ["-refresh", "false"]:
                    options["refresh"] = False
                case ["-replace" | "-target" as name, address]:
                    options.setdefault(name.removeprefix("-"), []).append(address)
                case ["-parallelism", number]:
                    self._standin.parallelism = int(number)
                case ["-out", name]:
                    out = name
                case _:
                    raise NeedsRealCliError(f"option {flag}")
        if options["destroy"] and "target" in options:
            raise NeedsRealCliError("destroy of a target")
        if not (validated := self._standin.validate()).ok:
            return validated
        run = self._standin.plan(**options) if command == "plan" else self._standin.apply(**options)
        if out:
            self._saved_plans[out] = run.plan
        return run


def _resource_change(plan, address):
    type_name, name = address.split(".")
    prior, after = plan.priors[address], plan.planned[address].state
    change = {
        "actions": [plan.actions.get(address, "no-op")],
        "before": prior and prior.attributes,
        "after": _known(after),
        "after_unknown": _unknown(after),
    }
    return {"address": address, "type": type_name, "name": name, "change": change}


def _known(value):
    if not isinstance(value, dict):
        return value
    return {name: _known(member) for name, member in value.items() if member is not UNKNOWN}


def _unknown(value):
    if not isinstance(value, dict):
        return value is UNKNOWN
    return {name: marks for name, member in value.items() if (marks := _unknown(member)) is not False}


def _events(changes, diagnostics):
    """The lines that Terraform prints with -json."""
    for address, action in changes.items():
        change = {"resource": {"addr": address}, "action": action}
        yield json.dumps(
            {"@level": "info", "@message": f"{address}: Plan to {action}", "type": "planned_change", "change": change}
        )
    for found in diagnostics:
        yield json.dumps({"@level": found.severity, "diagnostic": vars(found)})
