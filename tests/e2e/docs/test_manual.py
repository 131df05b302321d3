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


def examples(page, language="hcl"):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), flags=re.DOTALL)


def test_a_backup_is_restored_once_and_the_plan_warns(terraform, cloud):
    seed_sample(cloud.control)
    (database,) = examples("guides/getting-started.md")
    backup, restore, mongodb = examples("guides/restore.md")
    terraform.write(database + backup)
    terraform.apply()

    terraform.write(database + backup + restore + mongodb)
    assert 'data will be lost in "orders"' in terraform.apply("-var=recovery_point=YOUR-RECOVERY-POINT")
    terraform.apply()

    (recovery,) = cloud.control.jobs(operation="recovery")
    assert "YOUR-RECOVERY-POINT" in str(recovery.params)
    assert len(cloud.control.jobs(operation="rollback")) == 1
    assert cloud.control.instance("orders").params["clusterConfiguration"]["disk"] == 20


def test_a_team_rule_stops_the_first_database(terraform, cloud, cli_env, tmp_path):
    seed_sample(cloud.control)
    rules = tmp_path / "team-rules.yaml"
    rules.write_text(examples("guides/team-rules.md", "yaml")[0])
    cli_env.update(NUBES_RULES_PATH=str(rules), NUBES_PREFLIGHT="strict")
    terraform.write(*examples("guides/getting-started.md"))

    assert "large-enough-disk" in terraform.plan(ok=False).error


def test_getting_started(terraform, cloud, nubes):
    seed_sample(cloud.control)
    (hcl,) = examples("guides/getting-started.md")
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
