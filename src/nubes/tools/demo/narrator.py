"""What the demo needs from the command that shows it."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from nubes.common.messages import Text


class InstanceRow(NamedTuple):
    """An instance, as the demo lists it."""

    name: str
    status: str
    uid: str
    settings: Sequence[Text]


class Narrator(Protocol):
    @property
    def has_color(self) -> bool:
        """Whether the output of commands may have colours."""

    def step(self, title: Text) -> None:
        """Starts a numbered step."""

    def say(self, text: Text) -> None:
        """Shows a remark of the demo's own."""

    def command(self, words: Sequence[str]) -> None:
        """Shows a command line, before it runs."""

    def output(self, line: str) -> None:
        """Shows a line of a command's output as it is."""

    def instances(self, rows: Sequence[InstanceRow]) -> None:
        """Shows what is in the cloud."""
