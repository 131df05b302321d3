"""The emulator's own failures, as opposed to the replies that it imitates."""

from collections.abc import Iterable
from difflib import get_close_matches

from nubes.common.messages import MessageError, Text, tr


class ControlError(MessageError):
    """A control, a switch or a scenario was used wrongly."""


class JobFailed(Exception):
    """Ends a job as unsuccessful. The text becomes its errorLog."""


class BadValue(Exception):
    """A parameter value that does not fit the catalogue. The text imitates the platform's."""


def unknown(problem: Text, name: object, choices: Iterable[str]) -> ControlError:
    """An error for a `name` that is not among `choices`. Its remedy is the nearest choice, or else the list."""
    known = list(choices)
    if nearest := get_close_matches(str(name), known, n=1):
        return ControlError(problem, remedies=[tr("Did you mean {nearest}?", nearest=nearest[0])])
    if known:
        return ControlError(problem, remedies=[tr("The choices are: {choices}.", choices=", ".join(known[:40]))])
    return ControlError(problem, remedies=[tr("There is nothing to choose from.")])
