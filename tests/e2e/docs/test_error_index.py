"""The index of errors has an entry for each error that a plan or an apply raises."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parents[3]
PACKAGES = ("api", "engine", "provider")


def summary_of(call):
    """The summary of `SomeError(tr("..."))`, with `…` for each argument. None for any other call."""
    if not (isinstance(call, ast.Call) and call.args and ast.unparse(call.func).endswith("Error")):
        return None
    match call.args[0]:
        case ast.Call(func=ast.Name(id="tr" | "trn"), args=[ast.Constant(value=template), *_]):
            return re.sub(r"\{\w+\}", "…", template)
    return None


def is_listed(summary, entries):
    """`… is not valid` covers `id is not valid` too."""
    return any(re.fullmatch(re.escape(entry).replace("…", ".+"), summary, re.IGNORECASE) for entry in entries)


def test_each_error_has_an_entry():
    page = (ROOT / "docs/reference/errors.md").read_text(encoding="utf-8")
    first_cells = re.findall(r"^\| (.*?) \|", page, re.MULTILINE)
    entries = [entry for cell in first_cells for entry in re.findall(r"`(.*?)`", cell)]
    files = [file for package in PACKAGES for file in (ROOT / "src/nubes" / package).rglob("*.py")]
    nodes = (node for file in files for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))))
    summaries = set(filter(None, map(summary_of, nodes)))

    assert summaries
    assert sorted(summary for summary in summaries if not is_listed(summary, entries)) == []
