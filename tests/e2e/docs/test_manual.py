"""The hand-written pages: their links lead somewhere, and the first walk-through does what it says."""

import re
from pathlib import Path

import pytest

from nubes.emulator.sample import seed_sample

ROOT = Path(__file__).parents[3]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("examples/**/*.md")])
MANUAL = [page for folder in ("guides", "reference", "internals") for page in ROOT.glob(f"docs/{folder}/*.md")]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    broken = []
    for page in PAGES:
        for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.relative_to(ROOT)}: {link}")
    assert broken == []


@pytest.mark.parametrize("readme", ["README.md", "README.ru.md"])
def test_the_readme_lists_every_page(readme):
    text = (ROOT / readme).read_text()
    assert [page.name for page in MANUAL if f"({page.relative_to(ROOT)})" not in text] == []


def test_getting_started(terraform, cloud, nubes):
    seed_sample(cloud.control)
    (hcl,) = re.findall(r"```hcl\n(.*?)```", (ROOT / "docs/guides/getting-started.md").read_text(), flags=re.DOTALL)
    terraform.write(hcl)
    assert "What is already in the Nubes account" in terraform.apply()
    server, password = terraform.resource("nubes_postgres.main")["id"], terraform.outputs()["password"]

    terraform.write(hcl.replace('master_ip_space = "no-needed"', 'master_ip_space = "internet-ipv4-v1"'))
    assert "database-open-to-world" in terraform.plan()
    terraform.write(hcl)

    assert "suspend_on_destroy is true" in terraform.destroy()
    assert cloud.control.instance("orders").status == "suspended"
    terraform.apply()
    assert (terraform.resource("nubes_postgres.main")["id"], terraform.outputs()["password"]) == (server, password)
    assert "orders" in nubes("inventory")
