"""The stand-in makes the calls that the real CLI makes, with the same values and private bytes."""

import base64
import json

import pytest

from tests.e2e.generated.plugin import running_plugin
from tests.faults import recorder
from tests.support.standin import StandIn

A, B = "nubes_thing.a", "nubes_thing.b"
CREATE_FIRST = {"create_before_destroy": True}


def thing(name, size=1, **meta):
    return {"name": name, "size": size, **meta}


# Each story is a list of applies: the configuration, and what else the run is given.
STORIES = {
    "changes and replacements": [
        ({A: thing("a")}, {}),
        ({A: thing("a")}, {}),
        ({A: thing("a", 2)}, {"refresh": False}),
        ({A: thing("b", 2)}, {}),
        ({A: thing("b", 2)}, {"replace": [A]}),
        ({A: thing("b", 7)}, {"taint": A}),
        ({}, {}),
    ],
    "ignored changes, imports and failures": [
        ({A: thing("a")}, {"imports": {A: "a"}}),
        ({A: thing("b", 2, ignore_changes=["name"])}, {}),
        ({A: thing("c", 3, ignore_changes=["size"])}, {}),
        ({A: thing("c", -1)}, {}),
        ({A: thing("d", -1)}, {}),
        ({A: thing("d"), B: thing("hidden")}, {"refresh": False, "target": [A]}),
    ],
    "create before destroy": [
        ({A: thing("a", **CREATE_FIRST), B: thing("user", depends_on=[A])}, {}),
        ({A: thing("b", **CREATE_FIRST), B: thing("user", 2, depends_on=[A])}, {}),
        ({A: thing("b", **CREATE_FIRST)}, {"taint": A, "target": [A]}),
        ({A: thing("c", -2, **CREATE_FIRST)}, {"target": [A]}),
        ({A: thing("c"), B: thing("user", -1, depends_on=[A], **CREATE_FIRST)}, {}),
        ({A: thing("c"), B: thing("user", 3, depends_on=[A])}, {}),
        ({}, {}),
    ],
}


def text_of(config):
    blocks = {}
    for address, block in config.items():
        arguments = dict(block)
        lifecycle = {name: arguments.pop(name) for name in ("ignore_changes", *CREATE_FIRST) if name in block}
        blocks[address.partition(".")[2]] = arguments | {"lifecycle": lifecycle}
    return {"resource": {"nubes_thing": blocks}} if blocks else {}


def calls(log):
    """Takes the calls out of the log."""
    found = [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []
    log.unlink(missing_ok=True)
    return found


def summary(plan_calls, warnings, apply_calls, state):
    # Terraform plans a deposed object at the same time as its successor.
    return {"plan": sorted(plan_calls), "warnings": sorted(warnings), "apply": apply_calls, "state": sorted(state)}


def on_terraform(terraform, config, *, taint=None, imports=None, refresh=True, replace=(), target=()):
    blocks = {"import": [{"to": to, "id": import_id} for to, import_id in imports.items()]} if imports else {}
    terraform.write(json.dumps(text_of(config) | blocks), "main.tf.json")
    options = [f"-replace={each}" for each in replace] + [f"-target={each}" for each in target]
    log = terraform.path / recorder.LOG
    with running_plugin(terraform, recorder.main) as env:
        if taint:
            terraform.run("taint", taint, env=env)
        planned = terraform.plan("-out=tfplan", f"-refresh={json.dumps(refresh)}", *options, env=env)
        plan_calls = calls(log)
        terraform.run("apply", "tfplan", ok=None, env=env)
    resources = json.loads((terraform.path / "terraform.tfstate").read_text())["resources"]
    state = [
        (each["attributes"]["name"], base64.b64decode(each["private"]), "status" in each, "deposed" in each)
        for resource in resources
        for each in resource["instances"]
    ]
    warnings = [warning.summary for warning in planned.warnings if warning.summary.startswith("plan")]
    return summary(plan_calls, warnings, calls(log), state)


def on_standin(standin, log, config, *, taint=None, imports=None, **options):
    standin.config, standin.imports = config, imports or {}
    if taint:
        standin.taint(taint)
    planned = standin.plan(**options)
    plan_calls = calls(log)
    standin.apply(planned.plan)
    state = [
        (saved.attributes["name"], saved.private, saved.tainted, "deposed" in address)
        for address, saved in standin.state.items()
    ]
    return summary(plan_calls, [warning.summary for warning in planned.diagnostics], calls(log), state)


@pytest.mark.also_opentofu
@pytest.mark.parametrize("story", STORIES)
def test_the_standin_calls_the_provider_as_terraform_does(story, terraform, tmp_path):
    standin, log = StandIn(), tmp_path / recorder.LOG
    standin.provider, standin.make_provider = {}, lambda: recorder.Recorder(log)
    standin.is_opentofu = terraform.binary.name == "tofu"
    for number, (config, options) in enumerate(STORIES[story], start=1):
        assert on_standin(standin, log, config, **options) == on_terraform(terraform, config, **options), number
