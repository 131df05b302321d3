"""Makes Terraform labels from the platform's names, which can be any text."""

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
    """Turns a name into plain ASCII, since a label is typed in commands and in the names of TF_VAR_ variables."""
    spelled = unicodedata.normalize("NFKD", name.casefold().translate(_FROM_CYRILLIC))
    bare = "".join(char for char in spelled if not unicodedata.combining(char))
    label = "_".join(re.findall(r"[a-z0-9]+", bare))[:_LONGEST].rstrip("_") or "unnamed"
    return f"_{label}" if label[0].isdigit() else label


def distinct(preferred: Mapping[str, str]) -> dict[str, str]:
    """Makes labels, given by import id, unique. A shared one gets a suffix from the id, so order never matters."""
    times = Counter(preferred.values())
    return {key: label if times[label] == 1 else f"{label}_{_digest(key)}" for key, label in preferred.items()}


def unused(preferred: str, import_id: str, in_use: Container[str]) -> str:
    """Returns the preferred label, with a suffix from the id if an existing resource has it."""
    label = preferred
    while label in in_use:
        label += f"_{_digest(import_id)}"
    return label


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()[:8]
