"""Compiles the catalogue, the schemas and the translations, and packs the stand for `nubes demo`."""

import asyncio
import sys
from pathlib import Path
from typing import Any

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class AddData(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        sys.path.insert(0, str(Path(self.root, "src")))
        from nubes.catalog.loading import shipped
        from nubes.provider import compiled_schemas

        shipped.write_compiled()
        asyncio.run(compiled_schemas.write_compiled())
        # Git ignores the files, so they would otherwise be left out.
        build_data["artifacts"].append("/src/nubes/catalog/data/compiled.json")
        build_data["artifacts"].append("/src/nubes/provider/compiled_schemas.json")
        for source in Path(self.root, "src", "nubes", "locale").rglob("*.po"):
            with source.open("rb") as texts, source.with_suffix(".mo").open("wb") as compiled:
                write_mo(compiled, read_po(texts))
        build_data["artifacts"].append("/src/nubes/locale/**/*.mo")
        if version != "editable":
            for file in Path(self.root, "examples", "stand").glob("*.tf"):
                build_data["force_include"][str(file)] = f"nubes/tools/demo/stand/{file.name}"
