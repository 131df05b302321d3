"""The files that docs/guides/catalogue.md shows work as it says, with no ids in them."""

import re
from pathlib import Path

from nubes.catalog.catalog import load_catalog
from nubes.emulator.server import serve_in_thread

MANUAL = Path(__file__).parents[3] / "docs/guides/catalogue.md"


def test_its_service_and_its_modifier_apply(nubes, terraform, cli_env, tmp_path):
    folder = tmp_path / "catalog"
    folder.mkdir()
    for number, text in enumerate(re.findall(r"```yaml\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)):
        (folder / f"{number}.yaml").write_text(text, encoding="utf-8")
    assert "Errors: 0. Warnings: 0." in nubes("catalog", "check", folder)
    terraform.write("""
        resource "nubes_cache" "main" {
          resource_name  = "sessions"
          node_count     = 2
          admin_password = "correct horse"
        }
        resource "nubes_cache_tls" "main" {
          cache_id = nubes_cache.main.id
          need_tls = true
        }
    """)
    with serve_in_thread(catalog=load_catalog([folder])) as cloud:
        cli_env.update(NUBES_API_ENDPOINT=cloud.url, NUBES_API_TOKEN=cloud.token, NUBES_CATALOG_PATH=str(folder))
        terraform.apply()
        params = cloud.control.instance("sessions").params
        assert params == {"nodeCount": 2, "needTLS": True, "adminPassword": "correct horse"}
