"""Turns the fixes of findings into new file contents, or into advice on where a person must edit."""

import difflib
import os
import shutil
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nubes.advisor.fixes import Fix
from nubes.advisor.plan_file.contents import Block, Plan
from nubes.advisor.reports.document import Location
from nubes.advisor.resources import Resource
from nubes.common.json_values import as_text
from nubes.common.messages import Message, tr, trn
from nubes.hcl.editing import ComputedError, NotEditableError, set_attribute
from nubes.hcl.sources import Sources, Written
from nubes.values.codec import parse
from nubes.values.equality import same


@dataclass(frozen=True)
class Rewrite:
    """The old and the new content of one file."""

    file: Path
    old: bytes
    new: bytes

    def diff(self) -> Iterator[str]:
        old, new = (content.decode("utf-8-sig", "replace").replace("\r\n", "\n") for content in (self.old, self.new))
        name = str(self.file)
        return difflib.unified_diff(old.split("\n"), new.split("\n"), name, name, n=2, lineterm="")

    def save(self) -> None:
        """Writes the file atomically. Raises OSError, and NotEditableError if it has changed since it was read."""
        target = self.file.resolve()
        if target.read_bytes() != self.old:
            raise NotEditableError(tr("The file changed while the diff was shown. Run the command again."))
        if not os.access(target, os.W_OK):
            raise NotEditableError(tr("The file is read-only."))
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".nubes-") as folder:
            draft = Path(folder) / target.name
            draft.write_bytes(self.new)
            shutil.copymode(target, draft)
            draft.replace(target)


@dataclass
class Proposal:
    """The edits that can be made, and those that a person must make."""

    rewrites: list[Rewrite] = field(default_factory=list)
    by_hand: list[tuple[Fix, Message]] = field(default_factory=list)  # with the reason, and where to edit


class Fixer:
    """Finds a plan's resources in the .tf files, and works out the edits."""

    def __init__(self, plan: Plan, sources: Sources) -> None:
        self._plan = plan
        self._sources = sources

    def locate(self, resource: Resource, attribute: Sequence[str]) -> Location | None:
        written = self._written(resource, attribute)
        return Location(str(written.file), written.place(attribute).line) if written else None

    def fallback(self, resource: Resource | None = None) -> Location | None:
        """Returns a place for a resource that has no block, or for the account. None if there are no files at all."""
        block = self._plan.blocks.get(resource) if resource else None
        removals = self._sources.removals(*block) if block else []
        place = removals[0].place() if removals else self._sources.fallback(block.calls if block else ())
        return Location(str(place.file), place.line) if place else None

    def propose(self, fixes: Iterable[Fix]) -> Proposal:
        grouped: defaultdict[tuple[Block, tuple[str, ...]], list[Fix]] = defaultdict(list)
        for fix in dict.fromkeys(fixes):
            grouped[self._plan.blocks[fix.resource], fix.attribute].append(fix)
        sizes = Counter(block for resource, block in self._plan.blocks.items() if resource.change_type != "destroy")
        proposal = Proposal()
        texts: dict[Written, bytes] = {}
        for (block, attribute), group in grouped.items():
            written = self._written(group[0].resource, attribute)
            try:
                if written is None:
                    raise NotEditableError(
                        tr("No .tf file here declares it. Name the configuration's folder with --dir.")
                    )
                if written.is_json:
                    raise NotEditableError(tr("It is set at {place}.", place=written.place(attribute)))
                # A value that comes from a variable is the more useful thing to hear, so the edit is tried first.
                edited = _edited(texts.get(written, written.block.text or b""), written, group)
                self._check_ownership(block, written, attribute)
                _check_reach(group, sizes[block])
                texts[written] = edited
            except NotEditableError as error:
                reason = self._explained(error, block, written)
                proposal.by_hand += [(fix, reason) for fix in group]
        proposal.rewrites = _rewrites(texts)
        return proposal

    def _written(self, resource: Resource, attribute: Sequence[str]) -> Written | None:
        block = self._plan.blocks.get(resource)
        header = ("resource", block.type, block.name) if block else ()
        return self._sources.find(block.calls, header, next(iter(attribute), None)) if block else None

    def _check_ownership(self, block: Block, written: Written, attribute: Sequence[str]) -> None:
        """Refuses an edit inside a module."""
        if not block.calls:
            return
        module, place = block.calls[-1], written.place(attribute)
        if self._sources.is_downloaded(written.file):
            raise NotEditableError(
                tr(
                    'It is in the module "{module}", and {place} is only a downloaded copy. Edit the module at its '
                    "source.",
                    module=module,
                    place=place,
                )
            )
        raise NotEditableError(
            tr('It is in the module "{module}", which others may use. Edit {place}.', module=module, place=place)
        )

    def _explained(self, error: NotEditableError, block: Block, written: Written | None) -> Message:
        """Returns the reason, with the places to edit if the value is computed."""
        if not written or not isinstance(error, ComputedError):
            return error.message
        return error.message.extended(*self._sources.origins(block.calls, written, error.expression))


def _edited(text: bytes, written: Written, group: Sequence[Fix]) -> bytes:
    resource, attribute = group[0].resource, group[0].attribute
    # There is no spec for an attribute of the provider's own, such as desired_state.
    spec = next((spec for spec in resource.resource_type.attributes.values() if spec.attribute == attribute), None)
    old = new = resource.values.get(spec.path) if spec else resource.attributes.get(attribute[0])
    for inside, value in _desired_values(fix for fix in group if fix.resource is resource).items():
        new = _with(new, inside, parse(spec.param, value) if spec and not inside else value)
    newline = "\r\n" if b"\r\n" in written.source else "\n"
    return set_attribute(
        text, attribute, old, new, is_json=bool(spec and spec.param.is_json), newline=newline, same=same
    )


def _check_reach(group: Sequence[Fix], instances: int) -> None:
    """Refuses an edit of a block with count or for_each, unless all its resources need the same value."""
    by_resource: defaultdict[Resource, list[Fix]] = defaultdict(list)
    for fix in group:
        by_resource[fix.resource].append(fix)
    edits = [_desired_values(own) for own in by_resource.values()]
    if len(edits) < instances or any(edit != edits[0] for edit in edits):
        raise NotEditableError(
            trn(
                "Its block makes {count} resource, which does not need this value.",
                "Its block makes {count} resources, and they do not all need this value.",
                instances,
            )
        )


def _desired_values(fixes: Iterable[Fix]) -> dict[tuple[str | int, ...], Any]:
    """Returns the value for each place in an attribute. Of two different amounts, the larger satisfies both."""
    desired: dict[tuple[str | int, ...], Any] = {}
    for fix in fixes:
        rivals = (desired.get(fix.inside, fix.value), fix.value)
        if rivals[0] != rivals[1] and not all(as_text(rival).isdecimal() for rival in rivals):
            raise NotEditableError(tr("Two findings ask for different values."))
        desired[fix.inside] = fix.value if rivals[0] == rivals[1] else max(rivals, key=int)
    return desired


def _with(whole: Any, inside: Sequence[str | int], value: Any) -> Any:
    """Returns a copy of `whole` with `value` at the path `inside`."""
    if not inside:
        return value
    step, *rest = inside
    if isinstance(whole, list) and isinstance(step, int) and step < len(whole):
        return [*whole[:step], _with(whole[step], rest, value), *whole[step + 1 :]]
    if isinstance(whole, dict) and isinstance(step, str):
        return whole | {step: _with(whole.get(step), rest, value)}
    raise NotEditableError(tr("The plan does not have the rest of the value."))


def _rewrites(texts: dict[Written, bytes]) -> list[Rewrite]:
    by_file: defaultdict[Path, list[Written]] = defaultdict(list)
    for written in texts:
        by_file[written.file].append(written)
    rewrites = []
    for file, blocks in sorted(by_file.items()):
        source, pieces, position = blocks[0].source, [], 0
        for written in sorted(blocks, key=lambda written: written.block.start_byte):
            pieces += [source[position : written.block.start_byte], texts[written]]
            position = written.block.end_byte
        rewrites.append(Rewrite(file, source, b"".join([*pieces, source[position:]])))
    return [rewrite for rewrite in rewrites if rewrite.new != rewrite.old]
