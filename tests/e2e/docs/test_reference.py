"""The generated pages are up to date and complete, and their examples work."""

import re
from pathlib import Path

import pytest

from nubes.catalog.catalog import load_catalog
from nubes.emulator.sample import seed_sample
from nubes.plugin.schema import Nested
from nubes.provider.provider import NubesProvider
from scripts.docgen.markdown import code, table, text
from scripts.docgen.pages import existing, pages

DOCS = Path(__file__).parents[3] / "docs"
PAGES = existing(DOCS)


def blocks_of(page):
    examples = re.findall(r"^```terraform\n(.*?)^```$", page, re.MULTILINE | re.DOTALL)
    return [block for each in examples for block in re.findall(r"^\w[^\n]*(?:\{\}|\{\n.*?^\})$", each, re.M | re.S)]


def names_in(attributes, within=""):
    for name, attribute in attributes.items():
        if isinstance(nested := attribute.type, Nested):
            yield from names_in(nested.attributes, name + ("[]." if nested.nesting == "list" else "."))
        else:
            yield within + name


def test_the_pages_are_not_stale():
    wanted = pages()
    stale = sorted(name for name in wanted.keys() | PAGES.keys() if wanted.get(name) != PAGES.get(name))
    assert stale == [], "run `make docs`"


def test_each_page_names_every_attribute_of_its_type():
    provider = NubesProvider(load_catalog([]))
    for folder, types in {"resources": provider.resources, "data-sources": provider.data_sources}.items():
        for name, each in types.items():
            page = PAGES[f"{folder}/{name.removeprefix('nubes_')}.md"]
            assert [attribute for attribute in names_in(each.schema.attributes) if f"`{attribute}`" not in page] == []


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("postgres", r"`startup_configuration.resource_realm` .* \*\*create-only\*\*"),
        ("postgres", r"`cluster_configuration.replicas` \| number \| `1` \| in place .* One of `1`, `3`, `5`, `7`"),
        ("vc_vdc", r"From 1 to 4096\. On a change: From 1 to 1024"),
        ("vc_vdc", r"suspended.*14 days"),
        ("vc_vm_v3", r"`image_vm` .* with `git_revision`"),
        ("rabbitmq", r"removed from the state"),
        ("postgres_database", r"deleted \*\*with its data\*\*.*suspended"),
        ("vc_nsxt_snat", r"sets `ip_space_name` to `no-needed`"),
        ("k8s_sthutrval_cluster", r"count` .*autoscaler"),
        ("vc_org_ip_allocation", r"`vip_configure` .*matched by `name`"),
        ("zones_v2_record", r"name server"),
        ("k8s_openbao_secrets", r"example-k8s-openbao/<kv_name>/<secret_path>"),
    ],
)
def test_a_page_states_what_the_provider_does(page, expected):
    assert re.search(expected, PAGES[f"resources/{page}.md"])


def test_the_catalogues_text_stays_text():
    row = table(["a", "b"], [[text("* or <x>, _y_ and a_b"), code("a|`b")]]).splitlines()[-1]
    assert row == r"| \* or \<x>, \_y\_ and a_b | `` a\|`b `` |"


def test_every_link_has_a_target():
    for name, page in PAGES.items():
        for path, anchor in re.findall(r"\]\(([\w./-]*\.md|(?=#))#?([\w-]*)\)", page):
            target = ((DOCS / name).parent / path).read_text(encoding="utf-8") if path else page
            headings = [title.lower().replace(" ", "-") for title in re.findall(r"^#+ (.*)", target, re.MULTILINE)]
            assert not anchor or anchor in headings, f"{name}: {path}#{anchor}"


def test_every_example_applies_and_then_plans_empty(cloud, terraform):
    """Pages repeat what they depend on word for word, so all fit in one workspace."""
    # Actions need a newer Terraform. test_actions_cli.py runs their example.
    shown = {name: page for name, page in PAGES.items() if not name.startswith("actions/")}
    assert all(map(blocks_of, shown.values()))
    seed_sample(cloud.control)
    terraform.write("\n\n".join(dict.fromkeys(block for page in shown.values() for block in blocks_of(page))) + "\n")
    terraform.run("fmt", "-check", "-diff")

    result = terraform.apply()

    assert "Check block assertion failed" not in result
    applied = {address.rpartition(".")[0] for address in terraform.state()}
    prefixes = {"resources": "nubes_", "data-sources": "data.nubes_"}
    stored = [path for path in map(Path, shown) if path.parent.name not in ("", "ephemeral-resources")]
    assert applied == {prefixes[path.parent.name] + path.stem for path in stored}
    assert cloud.control.instance("shop").params["jsonEnv"]["REDIS_PASSWORD"]
    assert len(cloud.control.jobs(operation="reconcile")) == 1
    assert all(terraform.outputs().values())
