"""A configuration with edits that are not saved yet, and the check that an edit changes only what it should."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from nubes.common.messages import tr
from nubes.hcl import syntax
from nubes.hcl.addresses import Address
from nubes.hcl.assigning import Steps, decoded
from nubes.hcl.configuration import Configuration
from nubes.hcl.editing import Editor, NotEditableError, Splice, spliced
from nubes.hcl.sources import Sources
from nubes.hcl.values import Site

Edit: TypeAlias = tuple[Site, Callable[[Editor], list[Splice]]]


class Change(NamedTuple):
    """A value that reaches a provider, as an edit leaves it."""

    address: Address
    path: Steps
    value: Any


def undeclared() -> NotEditableError:
    return NotEditableError(tr("No .tf file here declares it. Name the configuration's folder with --dir."))


@dataclass(frozen=True, eq=False)
class Draft:
    """The files as they would be after some edits."""

    configuration: Configuration
    contents: Mapping[Path, bytes] = field(default_factory=dict)  # of the edited files

    @property
    def sources(self) -> Sources:
        return self.configuration.sources

    def edited(self, edits: Iterable[Edit]) -> "Draft":
        """Returns the draft with more edits. Raises NotEditableError."""
        splices: defaultdict[Path, list[Splice]] = defaultdict(list)
        for site, edit in edits:
            self.check_ownership(site)
            splices[site.file] += edit(Editor(self.sources.content(site.file), site))
        return self.with_files({file: spliced(file, self.sources.content(file), own) for file, own in splices.items()})

    def with_files(self, contents: Mapping[Path, bytes]) -> "Draft":
        before = self.configuration
        return Draft(
            Configuration(self.sources.edited(contents), before.inputs, before.keys), {**self.contents, **contents}
        )

    def check_ownership(self, site: Site) -> None:
        """Refuses a file that is not this configuration's own, or that may not be in use."""
        if self.sources.is_downloaded(site.file):
            raise NotEditableError(
                tr("{place} is only a downloaded copy of a module. Edit the module at its source.", place=site.place)
            )
        if site.file.is_symlink() and self.sources.is_outside(site.file):
            raise NotEditableError(
                tr(
                    "{place} is a link to a file outside this configuration's folder, which other configurations may "
                    "use.",
                    place=site.place,
                )
            )
        if self.sources.is_outside(site.file):
            raise NotEditableError(
                tr(
                    "{place} is in a module outside this configuration's folder, which other configurations may use.",
                    place=site.place,
                )
            )
        if twin := self.sources.twin(site.file):
            raise NotEditableError(
                tr(
                    "Terraform and OpenTofu each read another one of {file} and {twin}. Edit the one that yours reads.",
                    file=site.file,
                    twin=twin,
                )
            )

    def check(self, before: "Draft", is_wanted: Callable[[Change], bool], site: Site) -> None:
        """Refuses the edit of `site` that made this draft, if it has an effect that no finding asks for."""
        self.check_readable(site)
        if unwanted := next((change for change in self.changes(before) if not is_wanted(change)), None):
            if not unwanted.path:
                raise NotEditableError(
                    tr(
                        "It is set at {place}, and an edit there would also add or remove {resource}.",
                        place=site.place,
                        resource=str(unwanted.address),
                    )
                )
            raise NotEditableError(
                tr(
                    "It is set at {place}, and an edit there would also change {attribute} of {resource}.",
                    place=site.place,
                    attribute=str(unwanted.path[0]).partition(" ")[0],
                    resource=str(unwanted.address),
                )
            )
        if self.breaks(before):
            raise NotEditableError(
                tr(
                    "It is set at {place}, and an edit there would break a variable's validation or type, or another "
                    "expression that reads it.",
                    place=site.place,
                )
            )

    def check_readable(self, site: Site) -> None:
        """Refuses an edit of what others may use, if a file that could use it is not fully understood."""
        if self._unreadable and syntax.block_type(site.node) != "resource":
            raise NotEditableError(
                tr(
                    "It is set at {place}. {file} has syntax that cannot be read, so other uses of it cannot be ruled "
                    "out.",
                    place=site.place,
                    file=self._unreadable[0],
                )
            )

    def changes(self, before: "Draft") -> Iterator[Change]:
        old, new = before.configuration.effects, self.configuration.effects
        for address in {**old, **new}:
            if address not in old or address not in new:
                yield Change(address, (), None)
            else:
                yield from _differences(address, (), old[address], new[address])

    def breaks(self, before: "Draft") -> bool:
        return not self._faults <= before._faults

    @cached_property
    def _unreadable(self) -> list[Path]:
        modules = dict.fromkeys(tuple(name for name, _ in module) for module in self.configuration.modules())
        return [file for calls in modules for file in self.sources.unreadable(calls)]

    @cached_property
    def _faults(self) -> set[Any]:
        return self.configuration.faults()


def _differences(address: Address, path: Steps, old: Any, new: Any) -> Iterator[Change]:
    if old == new:
        return
    old, new = decoded(old), decoded(new)
    if isinstance(new, dict) and isinstance(old or {}, dict):
        old = old or {}
        for name in {**old, **new}:
            yield from _differences(address, (*path, name), old.get(name), new.get(name))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for position, pair in enumerate(zip(old, new, strict=True)):
            yield from _differences(address, (*path, position), *pair)
    elif old != new:
        yield Change(address, path, new)
