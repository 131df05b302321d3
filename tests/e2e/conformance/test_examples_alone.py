"""The example on each type's page applies by itself, in an empty account, and then plans empty."""

import pytest

from scripts.docgen.examples import Examples, render
from tests.e2e.conformance.rules import CATALOG

EXAMPLES = Examples(CATALOG)
NEEDS = {name: {each.address for each in EXAMPLES.with_dependencies(name)} for name in EXAMPLES.resources}


def proves(larger, smaller):
    """Whether, in an apply of the larger example, all else waits until the smaller one is done."""
    rest = NEEDS[larger] - NEEDS[smaller]
    return smaller in NEEDS[larger] - {larger} and all(smaller in NEEDS[other] for other in rest)


def accounts():
    """Examples that share no resource cannot help one another, so they go into one account."""
    shown = [f"{type_name}.example" for type_name in EXAMPLES.resource_types]
    found = []
    for name in shown:
        if not any(proves(other, name) for other in shown):
            account = next((each for each in found if all(NEEDS[name].isdisjoint(NEEDS[it]) for it in each)), None)
            found.append([name]) if account is None else account.append(name)
    return found


@pytest.mark.parametrize("names", accounts(), ids=lambda names: f"{names[0]}+{len(names) - 1}")
def test_it_applies_and_plans_empty(terraform, names):
    for name in names:
        terraform.write(render(EXAMPLES.with_dependencies(name)), f"{name}.tf")

    result = terraform.apply(env={"NUBES_PREFLIGHT": "strict"})

    assert result.changes.keys() == set().union(*(NEEDS[name] for name in names))
    assert [str(each) for each in result.warnings if "severity: warning" in each or "is not set" in each] == []
