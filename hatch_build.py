"""Compiles the catalogue, so that the plugin starts without parsing YAML, and packs the stand for `nubes demo`."""

import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class AddData(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        sys.path.insert(0, str(Path(self.root, "src")))
        from nubes.catalog.loading.shipped import write_compiled

        write_compiled()
        # Git ignores the file, so it would otherwise be left out.
        build_data["artifacts"].append("/src/nubes/catalog/data/compiled.json")
        if version != "editable":
            for file in Path(self.root, "examples", "stand").glob("*.tf"):
                build_data["force_include"][str(file)] = f"nubes/tools/demo/stand/{file.name}"
