"""Plans made by hand for files in the current folder, so that the tables need no Terraform."""

import textwrap
from functools import cache
from pathlib import Path

from nubes.advisor.plan_file.contents import Plan
from nubes.advisor.resources import Resource
from nubes.catalog.catalog import Catalog
from nubes.catalog.loading.shipped import shipped_services
from nubes.hcl.sources import Sources
from nubes.tools.fix.files import save
from nubes.tools.fix.rewrites import Fixer

DB = "nubes_postgres.db"


@cache
def catalog():
    return Catalog(shipped_services())


def db(body, name="db"):
    return f'resource "nubes_postgres" "{name}" {{\n  {body}\n}}\n'


def planned(address, attributes=None, destroyed=False):
    resource_type = catalog().resource_types["nubes_" + address.split("nubes_")[1].split(".")[0]]
    values = attributes or {"resource_name": "x"}
    return Resource.planned(
        resource_type, values if destroyed else None, None if destroyed else values, address=address
    )


def write(files):
    """Writes the files. In their text, «old→new» is written as old."""
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(side(text, 0).encode())


def side(text, which):
    first, *rest = textwrap.dedent(text).split("«") if "\r" not in text else text.split("«")
    return first + "".join(part.split("»")[0].split("→")[which] + part.split("»")[1] for part in rest)


def run(files, fixes, resources, variables=None):
    """Makes the fixes, checks that the files are as «old→new» says, and returns the reasons for those not made."""
    plan = Plan(resources=resources, variables=variables or {})
    proposal = Fixer(plan, Sources(Path())).propose(fixes)
    save(proposal.rewrites)
    reasons = " ".join(" ".join(str(reason).split()) for _, reason in proposal.by_hand)
    for name, text in files.items():
        content = Path(name).read_bytes().decode()
        assert content == side(text, 1), f"{name} is:\n{content}\n{reasons}"
    assert Fixer(plan, Sources(Path())).propose(fixes).rewrites == [], "a second run edits again"
    return reasons
