"""Brings each translation file in line with the source, and lists what is left to translate."""

import io
import sys
from collections.abc import Iterator
from contextlib import redirect_stderr
from pathlib import Path
from string import Formatter

import msgspec
import typer
from babel.messages.catalog import Catalog, Message
from babel.messages.extract import extract_from_dir
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

import nubes
from nubes.catalog.loading.shipped import shipped_services
from nubes.cli.app import app
from nubes.cli.help import help_texts
from nubes.common.messages import catalogue_text
from nubes.common.translation import DOMAIN, LANGUAGES, LOCALE_FOLDER

SOURCE = Path(nubes.__file__).parent
# The keys of the catalogue whose text can stand in a message.
CATALOGUE_PROSE = {"regex_hint", "keep_warning", "billed_when_frozen", "explanation"}


def po_file(language: str) -> Path:
    return LOCALE_FOLDER / language / "LC_MESSAGES" / f"{DOMAIN}.po"


def read(language: str) -> Catalog:
    with po_file(language).open("rb") as file:
        return read_po(file, abort_invalid=True)


def source_texts() -> Catalog:
    """Every text that a user can be shown: the code's, the help's and the catalogue's."""
    texts = Catalog()
    # Babel warns of each f-string in a call, also where it is only a named argument.
    with redirect_stderr(io.StringIO()):
        for file, _, text, _, _ in extract_from_dir(SOURCE, keywords={"tr": (1,), "trn": (1, 2)}):
            texts.add(text, locations=[(file, None)])
    for holder, name in help_texts(typer.main.get_command(app)):
        texts.add(getattr(holder, name), locations=[("--help", None)])
    for text in _catalogue_prose(msgspec.to_builtins(shipped_services())):
        texts.add(catalogue_text(text).template, locations=[("catalog/data", None)])
    return texts


def problems(source: Catalog, translations: Catalog) -> Iterator[str]:
    """Each text that has no translation, or one with other arguments, and each translation that has no text."""
    for text in source:
        translation = translations.get(text.id)
        if text.id and (problem := _problem(text, translation, translations.num_plurals)):
            yield f"{problem}: {text.id!r}"
    yield from (f"not in the source: {one.id!r}" for one in translations if one.id and one.id not in source)


def _problem(text: Message, translation: Message | None, plurals: int) -> str | None:
    if translation is None or translation.fuzzy or translation.id != text.id:
        return "not translated"
    forms = _forms(translation.string)
    if not all(forms) or len(forms) != (plurals if text.pluralizable else 1):
        return "not translated"
    # The last English form has them all. The first Russian one serves 21 too, so it needs the number.
    wanted = _arguments(_forms(text.id)[-1])
    try:
        # Where English says only "they", a form may have to say how many.
        extra = {("count", "", None)} if text.pluralizable else set()
        return None if all(wanted <= _arguments(form) <= wanted | extra for form in forms) else "other arguments"
    except ValueError:
        return "a stray brace"


def _forms(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    return [text] if isinstance(text, str) else list(text or [""])


def _arguments(template: str) -> set[tuple[str, str | None, str | None]]:
    return {(name, spec, how) for _, name, spec, how in Formatter().parse(template) if name is not None}


def _catalogue_prose(data: object) -> Iterator[str]:
    if isinstance(data, dict):
        yield from (text for key, text in data.items() if key in CATALOGUE_PROSE and isinstance(text, str) and text)
        data = list(data.values())
    if isinstance(data, list | tuple):
        for member in data:
            yield from _catalogue_prose(member)


def write(language: str, translations: Catalog) -> None:
    """Writes the file, and its compiled form."""
    for text in translations:
        # Babel takes "10% more" for a printf format, which no text of ours is.
        text.flags.discard("python-format")
    with po_file(language).open("wb") as file:
        write_po(file, translations, width=0, include_lineno=False, ignore_obsolete=True)
    with po_file(language).with_suffix(".mo").open("wb") as file:
        write_mo(file, translations)


def main() -> int:
    source, found = source_texts(), []
    for language in LANGUAGES[1:]:
        translations = read(language)
        translations.update(source, no_fuzzy_matching=True, update_creation_date=False)
        write(language, translations)
        found += [f"{language}: {problem}" for problem in problems(source, translations)]
    print("\n".join(found) or "Every text is translated.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
