"""The errors that the settings and the platform client share. api/errors.py draws the whole tree."""

from collections.abc import Iterable

from nubes.common.messages import MessageError, Paragraph, tr


class NubesError(MessageError):
    """The platform cannot be used, or has not done what was asked."""


class SettingsError(NubesError):
    """A provider argument or its NUBES_* variable is wrong."""

    def __init__(self, argument: str, *body: Paragraph, remedies: Iterable[Paragraph] = ()) -> None:
        super().__init__(tr("{argument} is not usable", argument=argument), *body, remedies=remedies)
        self.argument = argument
