"""Adds `depends_on` and `moved`, each in the module where both of its ends can be named."""

from collections.abc import Sequence

from nubes.advisor.fixes import DependsOnFix, MovedFix
from nubes.advisor.plan_text import address_of
from nubes.advisor.resources import Resource
from nubes.common.messages import tr
from nubes.hcl import syntax
from nubes.hcl.addresses import (
    Address,
    Header,
    ModulePath,
    Ordering,
    Step,
    Steps,
    calls_of,
    header_at,
    parse_address,
    shared_depth,
)
from nubes.hcl.dependencies import Vertex, listed, waits_for
from nubes.hcl.editing import NotEditableError
from nubes.hcl.sources import Calls, Written
from nubes.hcl.values import Site
from nubes.hcl.writing import Block, Expression, document
from nubes.tools.fix.draft import Draft, undeclared

_MOVED_FILE = "moved.tf"


def add_dependency(draft: Draft, fix: DependsOnFix, wanted: Sequence[DependsOnFix]) -> Draft:
    """Makes one resource wait for another, unless that reverses another `wanted` order. Raises NotEditableError."""
    ordering = Ordering.of(_address(fix.resource), _address(fix.dependency))
    calls, holder, target = calls_of(ordering.module), ordering.holder, ordering.target
    written = _declaration(draft, calls, holder)
    _declaration(draft, calls, target)
    name = ordering.reference
    if name in listed(written):
        return draft
    if waits_for(draft.sources, Vertex(calls, target), Vertex(calls, holder)):
        raise NotEditableError(
            tr(
                "depends_on = [{name}] at {place} would make a cycle. Pass an attribute of the one resource to the "
                "other instead.",
                name=name,
                place=written.place(),
            )
        )
    if holder[0] == "module" and _has_provider_block(draft, (*calls, holder[1])):
        raise NotEditableError(
            tr(
                "Terraform allows no depends_on at {place}, because that module has a provider block of its own.",
                place=written.place(),
            )
        )
    edited = _with_dependency(draft, written, name)
    # Only a whole module orders more than the finding asks for.
    if "module" in (holder[0], target[0]) and (other := _first_reversed(edited, wanted)):
        raise NotEditableError(
            tr(
                "depends_on = [{name}] at {place} would also make {first} wait for {second}, which must come after it. "
                "Pass an attribute of the one resource to the other instead.",
                name=name,
                place=written.place(),
                first=other.dependency.label,
                second=other.resource.label,
            )
        )
    return edited


def _first_reversed(draft: Draft, wanted: Sequence[DependsOnFix]) -> DependsOnFix | None:
    """Returns a fix whose dependency waits for its resource."""
    by_blocks = {(_vertex(fix.dependency), _vertex(fix.resource)): fix for fix in reversed(wanted)}
    return next((fix for (a, b), fix in by_blocks.items() if a != b and waits_for(draft.sources, a, b)), None)


def _vertex(resource: Resource) -> Vertex:
    address = _address(resource)
    return Vertex(calls_of(address.module), address.header)


def _with_dependency(draft: Draft, written: Written, name: str) -> Draft:
    member = written.attributes.get("depends_on")
    if member is None:
        site = Site(written.file, written.block)
        return draft.edited([(site, lambda editor: [editor.add("depends_on", [Expression(name)])])])
    site = Site(written.file, syntax.core(member.value))
    if site.node.type != "tuple":
        raise NotEditableError(tr("depends_on at {place} is not a list.", place=site.place))
    return draft.edited([(site, lambda editor: editor.append(Expression(name)))])


def add_move(draft: Draft, fix: MovedFix) -> Draft:
    """Adds a `moved` block below the block of the new address. Raises NotEditableError."""
    source, target = _address(fix.resource), _address(fix.successor)
    _declaration(draft, calls_of(target.module), target.header)
    if _has_move(draft, source, target):
        return draft
    if fix.resource.change_type != "destroy":
        raise NotEditableError(tr("Terraform refuses a moved block whose old address is still in the configuration."))
    depth = shared_depth(source.module, target.module)
    while depth and not _is_own_module(draft, target.module[:depth]):
        depth -= 1
    ends = {"from": source, "to": target}
    body = {end: Expression(str(address._replace(module=address.module[depth:]))) for end, address in ends.items()}
    text = document([Block("moved", body=[body])])
    below = _declaration(draft, calls_of(target.module[:depth]), header_at(target, depth))
    if not below.is_json:
        return draft.edited([(Site(below.file, below.block), lambda editor: [editor.follow(text)])])
    file = below.file.with_name(_MOVED_FILE)
    content = draft.sources.content(file)
    added = (f"\n{text}" if content.endswith(b"\n") else f"\n\n{text}") if content else text
    return draft.with_files({file: content + added.replace("\n", "\r\n" if b"\r\n" in content else "\n").encode()})


def _has_move(draft: Draft, source: Address, target: Address) -> bool:
    """Whether the block is there already. Raises NotEditableError if another one contradicts it."""
    old, new = parse_address(str(source)), parse_address(str(target))
    for module in dict.fromkeys(one.module[:depth] for one in (source, target) for depth in range(len(one.module) + 1)):
        prefix = [step for call in module for step in (Step("module"), call)]
        for written in draft.sources.find_all(calls_of(module), ("moved",)):
            start, end = ((*prefix, *_end(written, name)) for name in ("from", "to"))
            if (start, end) == (old, new):
                return True
            if start in (old, new) or end == new:
                raise NotEditableError(
                    tr("The moved block at {place} already names one of the two addresses.", place=written.place())
                )
    return False


def _end(written: Written, name: str) -> Steps:
    member = written.attributes.get(name)
    if member is None:
        return ()
    return parse_address(str(syntax.constant(member.value)) if written.is_json else syntax.text_of(member.value))


def _is_own_module(draft: Draft, module: ModulePath) -> bool:
    """Whether a block in this module would apply to this one instance alone."""
    sources = draft.sources
    folder = sources.folder(calls_of(module))
    if folder is None or sources.is_downloaded(folder) or sources.is_outside(folder / _MOVED_FILE):
        return False
    uses = [other for other in draft.configuration.modules() if sources.folder(calls_of(other)) == folder]
    return uses == [module] and all(key is None for _, key in module)


def _has_provider_block(draft: Draft, calls: Calls) -> bool:
    modules = {inner for inner in map(calls_of, draft.configuration.modules()) if inner[: len(calls)] == calls}
    return any(
        header[0] == "provider" and written.attributes.keys() - {"alias"}
        for module in modules
        for header, blocks in draft.sources.blocks(module).items()
        for written in blocks
    )


def _declaration(draft: Draft, calls: Calls, header: Header) -> Written:
    """Finds the block itself, and not an override of it, which may have no `depends_on`."""
    if written := draft.sources.find(calls, header):
        return written
    raise undeclared()


def _address(resource: Resource) -> Address:
    if address := address_of(resource):
        return address
    raise undeclared()
