"""Renders an export and writes it to new files. A file that is already there is never changed."""

import os
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from nubes.catalog.model import Param
from nubes.common.messages import tr
from nubes.hcl.writing import Block, Comment, Expression, document
from nubes.tools.export.configuration import Exported, Variable
from nubes.tools.export.folder import Folder
from nubes.tools.export.resource_block import requirements


def service_files(exported: list[Exported], path: Path) -> dict[str, str]:
    """Renders two files for each service, by name: its resources, and their imports."""
    by_service: dict[str, list[Exported]] = defaultdict(list)
    for each in exported:
        by_service[each.service.name].append(each)
    files = {}
    for service, members in sorted(by_service.items()):
        stem = _free_stem(path, f"nubes_{service}")
        files[f"{stem}.tf"] = document(part for each in members for part in _declaration(each))
        note = Comment(str(tr("This file can be deleted after the next apply.")))
        files[f"{stem}.import.tf"] = document([note, *map(_import, members)])
    return files


def provider_files(folder: Folder, path: Path, source: str) -> dict[str, str]:
    """Renders the provider's file, unless the folder has a required_providers block: a module can have only one."""
    if folder.required_providers is not None:
        return {}
    note = Comment(str(tr("The token comes from NUBES_API_TOKEN, and another endpoint from NUBES_API_ENDPOINT.")))
    provider: list[Block | Comment] = [] if folder.has_provider_block else [note, Block("provider", ["nubes"])]
    return {f"{_free_stem(path, 'nubes')}.tf": document([requirements(source), *provider])}


def write_files(path: Path, files: dict[str, str]) -> None:
    """Writes all of them or none. Raises OSError, also if another program has just taken a name."""
    path.mkdir(parents=True, exist_ok=True)
    written = []
    try:
        for name, text in files.items():
            with (path / name).open("xb") as file:
                written.append(path / name)
                file.write(text.encode())
    except BaseException:
        for each in written:
            each.unlink(missing_ok=True)
        raise


def _free_stem(path: Path, preferred: str) -> str:
    # OpenTofu ignores a .tf file that has a .tofu file of the same name.
    endings = (".tf", ".tofu", ".import.tf", ".import.tofu")
    stems = (preferred if number == 1 else f"{preferred}.{number}" for number in count(1))
    return next(stem for stem in stems if not any(os.path.lexists(path / f"{stem}{ending}") for ending in endings))


def _declaration(exported: Exported) -> Iterator[Block | Comment]:
    yield from exported.resource.parts()
    for variable in exported.variables:
        yield _variable(exported.resource.address, variable)


def _variable(address: str, variable: Variable) -> Block:
    param = variable.spec.param
    if param.is_json:
        subject = tr("{attribute} of {address}, as JSON.", attribute=variable.spec.name, address=address)
    else:
        subject = tr("{attribute} of {address}.", attribute=variable.spec.name, address=address)
    advice = tr("Give the value that it has now.") if variable.required else tr("Null leaves it as it is.")
    arguments: dict[str, object] = {
        "description": f"{subject} {advice}",
        "type": Expression(_variable_type(param)),
    }
    if variable.secret:
        arguments["sensitive"] = True
    if not variable.required:
        arguments["default"] = None
    return Block("variable", [variable.name], [arguments])


def _variable_type(param: Param) -> str:
    if param.type == "boolean":
        return "bool"
    return "number" if param.is_integer else "string"


def _import(exported: Exported) -> Block:
    return Block("import", body=[{"to": Expression(exported.resource.address), "id": exported.import_id}])
