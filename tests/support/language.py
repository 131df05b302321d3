"""Finds our own English in output that should be Russian."""

from functools import cache
from string import Formatter

from scripts import translations
from tests.support.process import unwrap

RUSSIAN = {"NUBES_LANGUAGE": "ru"}


def our_english_in(output):
    """The pieces of our English texts that the output holds."""
    text = unwrap(output)
    return sorted(piece for piece in _english_pieces() if piece in text)


@cache
def _english_pieces():
    """The longest run between the arguments of each text, if it has two words or more and no translation keeps it."""
    texts = [text for text in translations.read("ru") if text.id]
    russian = unwrap(" ".join(form for text in texts for form in _forms(text.string)))
    pieces = {
        max((unwrap(literal) for literal, *_ in Formatter().parse(form)), key=len)
        for text in texts
        for form in _forms(text.id)
    }
    return {piece for piece in pieces if " " in piece and len(piece) > 10 and piece not in russian}


def _forms(text):
    return [text] if isinstance(text, str) else text
