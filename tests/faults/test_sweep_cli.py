"""The sweep through the real CLI: Ctrl-C and kill at each step of a create, and a seeded sample of the rest."""

import random

import pytest

from tests.faults.cases import Case
from tests.faults.flows import FLOWS
from tests.faults.real_cli import RealCli
from tests.faults.trial import Trial, rehearse

STEPS = {
    "instance": ("POST", "/instances", 1),
    "operation": ("POST", "/instanceOperations", 1),
    "parameter": ("POST", "/instanceOperationCfsParams", 2),
    "run": ("POST", "/instanceOperations/*/run", 1),
    "poll": ("GET", "/instanceOperations/*", 2),
}


def passed(cli, name, case):
    trial = Trial(cli, FLOWS[name], case, rehearse(name, job_seconds=0).changed).run()
    assert not trial.violations, str(trial)
    return trial


@pytest.mark.parametrize("step", STEPS)
def test_ctrl_c_ends_the_run_and_the_next_apply_recovers(terraform, cloud, step):
    trial = passed(RealCli(terraform, cloud), "create", Case(*STEPS[step], "interrupt", "after"))
    assert not trial.needed_a_person


@pytest.mark.cold_start
@pytest.mark.parametrize(
    ("step", "victim"),
    [
        ("instance", "terraform"),
        ("operation", "plugin"),
        ("parameter", "both"),
        ("run", "plugin"),
        ("poll", "terraform"),
    ],
)
def test_after_a_kill_the_next_apply_names_what_it_found(terraform, cloud, step, victim):
    trial = passed(RealCli(terraform, cloud, victim), "create", Case(*STEPS[step], "kill", "after"))
    assert trial.needed_a_person


@pytest.mark.parametrize(
    ("name", "faults"),
    [
        ("unfinished_create", {"interrupt"}),
        ("create_then_modify", {"403", "404", "expire_token"}),
        ("adopt_and_resume", {"kill"}),
        ("modify", {"html", "truncated", "reset"}),
        ("suspend", {"interrupt"}),
        ("delete", {"500", "504", "error_in_200"}),
        ("subresource", {"interrupt"}),
        ("modifier", {"foreign_job"}),
    ],
    ids=lambda value: value if isinstance(value, str) else "+".join(sorted(value)),
)
def test_a_seeded_sample(terraform, cloud, name, faults):
    cases = [case for case in rehearse(name, job_seconds=0).cases if case.fault in faults and case.method == "POST"]
    passed(RealCli(terraform, cloud), name, random.Random(name).choice(cases))
