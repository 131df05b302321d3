"""Terraform names for things that the platform lets people call anything."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Container, Mapping

_LONGEST = 60
_LATIN = "a b v g d e zh z i y k l m n o p r s t u f kh ts ch sh shch - y - e yu ya e"
_FROM_CYRILLIC = {
    ord(letter): latin.strip("-")
    for letter, latin in zip("абвгдежзийклмнопрстуфхцчшщъыьэюяё", _LATIN.split(), strict=True)
}


def slug(name: str) -> str:
    """Plain ASCII, since a label is typed in commands and in the names of TF_VAR_ variables."""
    spelled = unicodedata.normalize("NFKD", name.casefold().translate(_FROM_CYRILLIC))
    bare = "".join(char for char in spelled if not unicodedata.combining(char))
    label = "_".join(re.findall(r"[a-z0-9]+", bare))[:_LONGEST].rstrip("_") or "unnamed"
    return f"_{label}" if label[0].isdigit() else label


def distinct(wishes: Mapping[str, str]) -> dict[str, str]:
    """From import id to wished label. A shared one gets a suffix from the id, so that order never matters."""
    times = Counter(wishes.values())
    return {key: label if times[label] == 1 else f"{label}_{_digest(key)}" for key, label in wishes.items()}


def unused(wish: str, import_id: str, in_use: Container[str]) -> str:
    """The wished label, or one with a suffix from the id. The resource that has a label keeps it."""
    label = wish
    while label in in_use:
        label += f"_{_digest(import_id)}"
    return label


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()[:8]
