"""Which language the user reads, and the texts in it."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gettext import NullTranslations

VARIABLE = "NUBES_LANGUAGE"
LANGUAGES = ("en", "ru")  # the source is written in the first
DOMAIN = "nubes"
LOCALE_FOLDER = Path(__file__).parents[1] / "locale"

_forced: ContextVar[str | None] = ContextVar("language", default=None)


def language(environ: Mapping[str, str] = os.environ) -> str:
    """The language that NUBES_LANGUAGE names, or else that of the locale, or else English."""
    wanted = [_forced.get(), _language_of(environ.get(VARIABLE, "")), *_languages_of_locale(environ)]
    return next((name for name in wanted if name in LANGUAGES), LANGUAGES[0])


def unknown_language(environ: Mapping[str, str] = os.environ) -> bool:
    """Whether NUBES_LANGUAGE is set to a language that we do not have."""
    return _language_of(environ.get(VARIABLE, "")) not in ("", *LANGUAGES)


@contextmanager
def in_language(name: str) -> Iterator[None]:
    """Renders texts in this language, whatever the user reads."""
    token = _forced.set(name)
    try:
        yield
    finally:
        _forced.reset(token)


def translated(text: str) -> str:
    """The text in the user's language. One that has no translation stays as it is."""
    # gettext keeps the file's header under the empty text.
    return _translations(language()).gettext(text) if text else text


def translated_plural(singular: str, plural: str, count: int) -> str:
    """The form that `count` takes in the user's language."""
    return _translations(language()).ngettext(singular, plural, count)


def _languages_of_locale(environ: Mapping[str, str]) -> list[str]:
    """As GNU programs choose: the list in LANGUAGE comes first, unless the locale is C."""
    locale = _language_of(environ.get("LC_ALL") or environ.get("LC_MESSAGES") or environ.get("LANG", ""))
    if locale in ("", "c", "posix"):
        return []
    return [*map(_language_of, environ.get("LANGUAGE", "").split(":")), locale]


def _language_of(locale: str) -> str:
    return re.split("[-_.@]", locale.strip().lower())[0]


@cache
def _translations(name: str) -> "NullTranslations":
    # Imported late, since a launch that has nothing to say needs no translation.
    import gettext

    return gettext.translation(DOMAIN, LOCALE_FOLDER, [name], fallback=True)
