"""Each built-in rule: what the plan says, and what the apply then does."""

import re
from pathlib import Path

import pytest

from nubes.advisor.findings import SEVERITIES
from nubes.advisor.rules import RULES
from tests.advisor.rules.cases import all_cases
from tests.advisor.rules.world import EDGE, findings, unchecked
from tests.support.standin import Ref

PAGES = sorted((Path(__file__).parents[3] / "docs/reference/rules").glob("*.md"))
DOCS = "".join(page.read_text(encoding="utf-8") for page in PAGES) + "#"
CASES = all_cases()
NEEDS_S3 = {"bucket-beside-empty-ones"}


def cases(wanted):
    chosen = [case for case in CASES if wanted(case)]
    return pytest.mark.parametrize("case", chosen, ids=lambda case: f"{case.rule}:{case.build.__name__}")


def reviewed(world, case):
    case.build(world)
    if case.in_advise:
        return world.advice()
    return world.account_findings() if case.of_account else world.findings()


def worst(diagnostics):
    ranked = sorted(findings(diagnostics), key=lambda one: SEVERITIES.index(one.severity))
    return {one.rule: one.severity for one in ranked}


@cases(lambda case: case.severity)
def test_it_fires(world, case):
    (found,) = [one for one in reviewed(world, case) if one.rule == case.rule]

    assert found.severity == case.severity
    assert [words for words in (*case.says, "chain: ", "fix: ") if words not in found] == [], found.text


@cases(lambda case: not case.severity)
def test_it_stays_silent(world, case):
    assert [one for one in reviewed(world, case) if one.rule == case.rule] == []
    assert (world.skipped if case.in_advise else unchecked(world.plan().diagnostics)) == []


@pytest.mark.slow
@cases(lambda case: case.fixed)
def test_its_fix_repairs_the_configuration(world, case):
    case.build(world)
    (found,) = [one for one in world.advice() if one.rule == case.rule]

    world.repair(found)

    assert [one for one in world.advice() if one.rule == case.rule] == []
    world.applied()


@pytest.mark.slow
@cases(lambda case: not case.of_account)
def test_the_apply_goes_as_foretold(world, case):
    case.build(world)
    world.provider["preflight"] = "off"

    run = world.apply()

    if case.fails:
        assert any(case.fails in f"{error.summary} {error.detail}" for error in run.errors), str(run)
    else:
        assert run.ok, str(run)


@pytest.mark.slow
@cases(lambda case: not (case.of_account or case.in_advise))
def test_the_apply_adds_no_finding_to_those_of_its_plan(world, case):
    case.build(world)
    planned = world.plan().diagnostics

    applied = world.apply().diagnostics

    assert worst(applied) == worst(planned)
    assert len(unchecked(applied)) == len(unchecked(planned))


def test_two_owners_fail_no_apply_and_never_converge(world):
    world.network()
    world.add("nubes_vc_nsxt_network.main", nsxt_uid=Ref(EDGE), virtual_services_count=4)

    counts = []
    for _ in range(3):
        world.applied()
        counts.append(world.cloud.instance("edge").params["virtualServicesCount"])

    assert counts == [4, 3, 4]


def test_each_rule_has_both_kinds_of_case():
    # A rule that only `nubes advise` runs may need a real plan file, and is then tested with the command.
    with_cases = {case.rule for case in CASES}
    ids = {rule.id for rule in RULES if not rule.only_in_advise or rule.id in with_cases} - NEEDS_S3

    assert {case.rule for case in CASES if case.severity} == ids
    assert {case.rule for case in CASES if not case.severity} == ids


def test_each_rule_has_a_doc_entry_with_its_tags():
    entries = re.findall(r"^### `(\S+)`\n\n(.*)", DOCS, re.MULTILINE)

    assert dict(entries) == {
        rule.id: f"{rule.severity.capitalize()} [CONFIDENCE: {rule.confidence}%]{' [UNCERTAINTY]' * rule.uncertain}"
        for rule in RULES
    }


def test_each_error_fails_an_apply_or_the_docs_say_why_not():
    entries = dict(re.findall(r"^### `(\S+)`\n(.*?)(?=^#)", DOCS, re.MULTILINE | re.DOTALL))
    errors = {rule.id for rule in RULES if rule.severity == "error" and not rule.only_in_advise}
    errors.add("app-blocked-by-access-list")

    harmless = {rule for rule in errors if "No apply fails" in entries[rule]}

    assert errors - {case.rule for case in CASES if case.fails} == harmless
