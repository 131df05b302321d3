"""Works out which file gave each variable of the root module the value that a plan has."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nubes.common.files import LimitError
from nubes.common.json_values import as_text
from nubes.hcl.evaluation import Evaluator
from nubes.hcl.sources import Sources
from nubes.hcl.type_constraints import converted
from nubes.hcl.values import Value, from_data, plain


@dataclass(frozen=True)
class Inputs:
    """Where the variables come from. One that is in neither mapping has its default."""

    files: Mapping[str, Path] = field(default_factory=dict)
    outside: Mapping[str, Any] = field(
        default_factory=dict, repr=False
    )  # the plan's values that no known file explains
    rivals: Mapping[str, list[Path]] = field(default_factory=dict)  # for some of those, the files that fit equally


def find_inputs(sources: Sources, planned: Mapping[str, Any]) -> Inputs:
    """Applies Terraform's precedence, and checks the result against the plan's variables.

    A plan does not name its -var-file. A file counts as one if it agrees with the plan in all that it sets, explains a
    value that the other files do not, and no rival explains as much.
    """
    automatic = {name: file for file in sources.variable_files() for name in sources.assignments(file)}
    files = {name: file for name, file in automatic.items() if sources.find((), ("variable", name))}
    unexplained = {name for name in planned if not _agrees(sources, name, files.get(name), planned[name])}
    verdicts = _verdicts(sources, planned) if unexplained else {}
    candidates = {file: set(agrees) for file, agrees in verdicts.items() if all(agrees.values())}
    rivals: dict[str, list[Path]] = {}
    while explained := {file: names & unexplained for file, names in candidates.items() if names & unexplained}:
        most = max(explained.values(), key=len)
        best = [file for file, names in explained.items() if names == most]
        if len(best) == 1:
            for name in candidates[best[0]]:
                if files.get(name) in candidates:  # the order of two -var-file options is not known
                    rivals[name] = [files[name], best[0]]
                files[name] = best[0]
        else:
            rivals |= {name: best for file in best for name in candidates[file]}
        unexplained -= most
    # A file that explains only a part may have been used, and then edited or overridden with -var.
    partial = [agrees for agrees in verdicts.values() if any(agrees.get(name) for name in unexplained)]
    doubtful = [name for agrees in partial for name in agrees]
    outside = {name: planned[name] for name in (*unexplained, *rivals, *doubtful)}
    return Inputs({name: file for name, file in files.items() if name not in outside}, outside, rivals)


def written_value(sources: Sources, name: str, file: Path | None) -> Value | None:
    """Returns what a file assigns to a variable of the root module, or with no file its default."""
    if file:
        member = sources.assignments(file).get(name)
        return Evaluator(file).value(member.value) if member else None
    declared = sources.find((), ("variable", name), "default")
    member = declared.attributes.get("default") if declared else None
    return Evaluator(declared.file).value(member.value) if declared and member else None


def _verdicts(sources: Sources, planned: Mapping[str, Any]) -> dict[Path, dict[str, bool]]:
    """Says of each variable of each possible -var-file whether it has the plan's value."""
    found = {}
    for file in sources.other_variable_files():
        try:
            names = sources.assignments(file).keys() & planned.keys()
        except LimitError:
            continue  # it may have nothing to do with this plan
        found[file] = {name: _agrees(sources, name, file, planned[name]) for name in names}
    return found


def _agrees(sources: Sources, name: str, file: Path | None, planned: Any) -> bool:
    written = written_value(sources, name, file)
    if written is None:
        return False
    # A plan has a default with its optional attributes filled in, and any other value as it was given.
    declared = sources.find((), ("variable", name), "type")
    one, other = (plain(converted(value, name, declared, Evaluator(None))) for value in (written, from_data(planned)))
    return _is_same(one, other)


def _is_same(one: Any, other: Any) -> bool:
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_is_same(member, other[key]) for key, member in one.items())
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_is_same, one, other))
    if isinstance(one, str | int | float) and isinstance(other, str | int | float):
        # A heredoc's indentation and line ends are not the same in the file and in the plan.
        return one == other or as_text(one).split() == as_text(other).split()
    return one is None and other is None
