"""Keeps an evaluation short, whatever the text asks for."""

from dataclasses import dataclass

_LARGEST_VALUE = 1_000_000  # see Value.size
_LEAST_FOR_A_QUESTION = 500


class TooComplexError(RecursionError):
    """Loops, values or modules multiply one another too often to follow. It is handled like too deep a nesting."""


@dataclass
class Budget:
    """The steps that are left. An ordinary configuration takes far fewer."""

    steps: int = 200_000

    def renew(self) -> None:
        """Leaves enough for a plain question, so that one costly expression does not silence all others."""
        self.steps = max(self.steps, _LEAST_FOR_A_QUESTION)

    def spend(self, steps: int = 1) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise TooComplexError


def check_size(size: int) -> None:
    if size > _LARGEST_VALUE:
        raise TooComplexError
