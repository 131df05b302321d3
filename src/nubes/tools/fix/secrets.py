"""What a diff must not show."""

from collections.abc import Iterable, Iterator
from typing import Any

from nubes.advisor.plan_file.contents import Plan
from nubes.common.secrets import Redactor, passwords_in
from nubes.hcl import json_syntax, syntax
from nubes.hcl.sources import Sources
from nubes.hcl.values import plain
from nubes.hcl.variable_files import written_value
from nubes.tools.fix.files import Rewrite


def redactor_for(plan: Plan, sources: Sources, rewrites: Iterable[Rewrite]) -> Redactor:
    """Returns a redactor for the edits of these files. A password may be in an edited line, or next to one."""
    redactor = Redactor()
    redactor.add(list(plan.secrets.values()))
    redactor.add(list(_secret_variables(plan, sources)))
    for rewrite in rewrites:
        redactor.add(list(passwords_in(_literals(rewrite))))
    return redactor


def _secret_variables(plan: Plan, sources: Sources) -> Iterator[Any]:
    for name, planned in plan.variables.items():
        default = written_value(sources, name, None)
        values = [planned, plain(default) if default else None]
        declared = sources.find((), ("variable", name), "sensitive")
        mark = declared.attributes.get("sensitive") if declared else None
        is_marked = mark is not None and syntax.constant(mark.value) is True
        yield from values if is_marked else passwords_in((name, value) for value in values)


def _literals(rewrite: Rewrite) -> Iterator[tuple[str, str]]:
    tree = (json_syntax if rewrite.file.suffix == ".json" else syntax).parse(rewrite.old)
    for node in syntax.descendants(tree):
        if node.type in ("attribute", "object_elem") and syntax.core(node.children[-1]).type == "string_lit":
            yield syntax.text_of(node.children[0]).strip('"'), syntax.text_of(node.children[-1])[1:-1]
