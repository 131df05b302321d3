"""Guesses which key a mistyped one stands for."""

import re
from collections.abc import Collection
from difflib import SequenceMatcher

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+|[^\W_]+")
# Adding or omitting one of these keeps the meaning. A unit, as in memory_gb, does not.
_FILLERS = frozenset({"size", "count", "number", "num", "amount", "limit", "enable", "enabled", "is", "need"})
_SHORT_FORMS = {"mem": "memory", "ram": "memory", "vcpu": "cpu"}
_CLOSE = 0.85


def nearest(key: str, choices: Collection[str]) -> str:
    """Returns the choice that is most like the key."""
    return meant(key, choices) or max(choices, key=lambda choice: _likeness(key, choice))


def meant(key: str, choices: Collection[str]) -> str | None:
    """Returns the one choice that the key surely stands for, if there is one."""
    for fits in (_has_same_words, _is_slip):
        if found := [choice for choice in choices if fits(key, choice)]:
            return found[0] if len(found) == 1 else None
    return None


def _has_same_words(key: str, choice: str) -> bool:
    words = [{word.removesuffix("s") for word in _words(name) if word not in _FILLERS} for name in (key, choice)]
    return bool(words[0]) and words[0] == words[1]


def _is_slip(key: str, choice: str) -> bool:
    one, other = ("".join(_words(name)) for name in (key, choice))
    if len(_words(key)) > len(_words(choice)) and one != other:
        return False
    differing = sum(a != b for a, b in zip(one, other, strict=False))
    is_swap = len(one) == len(other) and sorted(one) == sorted(other) and differing == 2
    is_one_letter = len(one) == len(other) > 3 and differing == 1
    return is_swap or is_one_letter or _likeness(key, choice) >= _CLOSE


def _likeness(key: str, choice: str) -> float:
    return SequenceMatcher(None, "".join(_words(key)), "".join(_words(choice))).ratio()


def _words(name: str) -> list[str]:
    return [_SHORT_FORMS.get(word, word) for word in map(str.lower, _WORD.findall(name))]
