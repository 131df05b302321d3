"""Decides what is secret, and masks it in what is shown. No decision may read masked text.

A credential in a URL is known by its place, and is masked everywhere. Any other secret must be learned first. It is
then looked for according to how sure we are of it, and to whether it `is_distinctive`:

                                    distinctive      ordinary
    a secret                        in all text      in text that others wrote
    a value that may be a secret    in others' text  nowhere

The name of a resource is never masked.
"""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any
from urllib.parse import quote, quote_plus, unquote

from nubes.common.json_values import as_text, decode_json, is_empty, is_uuid
from nubes.common.sentinels import MASK

# The lengths at which a text can be an ordinary word or name. A shorter one is never looked for, since it cannot be
# told from the text around it. A longer one does not turn up by chance.
_ORDINARY_LENGTHS = range(4, 16)
# Six characters between separators that are neither a word nor a number: "hunter22", but not "k8s" or "eu-west-1a".
_RUN = re.compile(r"[^\s_.,:/=-]{6,}")

# The same few keys come back with every resource.
_NAMES_REMEMBERED = 4096

_SECRET_NAME = re.compile(
    r"pass(?:word|wd|phrase)?$|password|secret(?!s$|_?path|_?name|_?version)|token$|credential|p12$|kubeconfig"
    r"|(?:private|access|api|unseal|user|^)[_.-]?key(?:[_.-]?[0-9]+)?$",
    re.IGNORECASE,
)
# Queries, environments and scripts have further names for a secret.
_SECRET_KEY = re.compile(r"(?:^|[_.-])(?:sig|signature|auth|authorization|jwt|pwd|key)$", re.IGNORECASE)
# What a vault keeps beside a password.
_PUBLIC_KEY = re.compile(r"(?:user|name|login|role|host|port|database)$", re.IGNORECASE)

_URL = re.compile(r'://[^\s"<>]+')
# A password that nobody escaped may hold "@", or "/". The second is told from a path by the port that it is not.
_URL_USER = re.compile(r'(?<=://)(?:[^\s"<>/?#]+|[^\s"<>/?#@:\[]*:(?![0-9]*[/?#])[^\s"<>@:]+)(?=@)')
_QUERY_PAIR = re.compile(r"(?<=[?&;#])([\w.-]+)=([^&;#]*[^&;#.,:')\\])")

# As in `password: x`, `TOKEN="x"` and `<password>x`.
_ASSIGNED_KEY = re.compile(r"""(?<![\w.-])([\w.-]+)["']?[ \t]*[:=>][ \t]*["']?""")
_ASSIGNED_VALUE = re.compile(r"""[^\s"'<]+""")
_WORD = re.compile(r"[\w+-]+")
# No letter or digit comes before, unless it ends an escape such as \n or %20.
_WORD_START = r"(?:(?<![^\W_])|(?<=\\[nrt])|(?<=%[0-9A-Fa-f]{2}))"
_WORD_END = r"(?![^\W_])"


@dataclass(frozen=True)
class MaybeSecret:
    """Data that is ordinary as a rule and can hold secrets, as an app's environment does."""

    value: Any = field(repr=False)


class Redactor:
    """Learns the secrets that pass through this process, and takes them out of text."""

    def __init__(self) -> None:
        self._learned: set[tuple[str, bool]] = set()
        # Spellings to look for, by who wrote the text.
        self._in_any_text: set[str] = set()
        self._in_others_text: set[str] = set()
        self._names: set[str] = set()

    def add(self, value: Any) -> None:
        """Learns a secret, or all that a list, a map or a JSON text holds. Wrap a doubtful part in `MaybeSecret`."""
        for text, is_certain in set(_texts(value, is_certain=True)) - self._learned:
            self._learned.add((text, is_certain))
            for part, part_is_certain in set(_parts(text, is_certain)):
                self._learn(part, part_is_certain)

    def keep_visible(self, name: object) -> None:
        """Learns a resource's name, which is never masked. An unknown or null name is ignored."""
        if isinstance(name, str):
            self._names.add(name.strip())

    def redact(self, text: str) -> str:
        """Masks text that others wrote, such as a job's log."""
        return self._without(self._in_others_text, text)

    def redact_message(self, text: str) -> str:
        """Masks a message of ours. What it quotes from the platform must have been through `redact`."""
        return self._without(self._in_any_text, text)

    def _learn(self, text: str, is_certain: bool) -> None:
        if not _can_be_secret(text):
            return
        if is_certain or (is_distinctive(text) and not is_uuid(text)):
            self._in_others_text |= _spellings(text)
        if is_certain and is_distinctive(text):
            self._in_any_text |= _spellings(text)

    def _without(self, secrets: Iterable[str], text: str) -> str:
        places = sorted(place for secret in secrets if secret in text for place in self._outside_names(secret, text))
        kept: list[str] = []
        position = 0
        for start, end in places:
            # Secrets that overlap share one mask.
            if start >= position:
                kept.append(text[position:start])
            position = max(position, end)
        return masked_text(MASK.join([*kept, text[position:]]))

    def _outside_names(self, secret: str, text: str) -> Iterator[tuple[int, int]]:
        names = [name for name in self._names if secret in name]
        visible = {index for name in names for start, end in _places(name, text) for index in range(start, end)}
        return (place for place in _places(secret, text) if not visible.issuperset(range(*place)))


@lru_cache(maxsize=_NAMES_REMEMBERED)
def looks_secret(name: str) -> bool:
    """Whether a key or a parameter with this name holds a secret."""
    return _SECRET_NAME.search(name) is not None


def is_distinctive(text: str) -> bool:
    """Whether the text is too long or too random to be an ordinary word, number or name."""
    return len(text) >= _ORDINARY_LENGTHS.stop or _looks_random(text)


def masked_text(text: str) -> str:
    """The text with the credentials in its URLs masked: any user part, and query values whose key looks secret."""
    if "://" not in text:
        return text
    text = _URL_USER.sub(MASK, text)
    return _URL.sub(lambda url: _QUERY_PAIR.sub(_masked_pair, url[0]), text)


def holds_credential(text: str) -> bool:
    """Whether the text has a URL with a user part, or with a query key that looks secret."""
    return masked_text(text) != text


def masked(value: Any, passwords: Collection[str] = (), name: str = "") -> Any:
    """Free-form data without what is named like a secret, or holds one of `passwords`, or a credential in a URL."""
    if isinstance(value, dict):
        return {
            masked_text(key): masked(member, passwords, name if looks_secret(name) else key)
            for key, member in value.items()
        }
    if isinstance(value, list):
        return [masked(member, passwords, name) for member in value]
    if is_empty(value) or isinstance(value, bool):
        return value
    text = as_text(value)
    if looks_secret(name) or holds_credential(text) or any(_places(password, text) for password in passwords):
        return MASK
    content = _container_in(text)
    return MASK if content is not None and masked(content) != content else value


def credential_urls_in(value: Any) -> list[str]:
    """Each text in the data that has a URL with a credential."""
    return [text for text, _ in _texts(value, is_certain=False) if holds_credential(text)]


def passwords_in(values: Iterable[tuple[str, Any]]) -> set[str]:
    """The secrets beyond doubt in named data: under a name like "password", or a token in a URL."""
    found: set[str] = set()
    for name, value in values:
        content = _container_in(value) if isinstance(value, str) else value
        if isinstance(content, dict):
            found |= passwords_in(content.items())
        elif isinstance(content, list):
            found |= passwords_in((name, member) for member in content)
        elif type(value) in (str, int):
            text = str(value).strip()
            found.update(part for part, is_certain in _url_credentials(text) if is_certain and is_distinctive(part))
            if looks_secret(name):
                found.add(text)
    return set(filter(_can_be_secret, found))


def _can_be_secret(text: str) -> bool:
    """Whether the text is worth masking. Switches are named like secrets too, as in `lock_passwd: false`."""
    return len(text) >= _ORDINARY_LENGTHS.start and text.lower() not in (MASK, "true", "false")


def _looks_random(text: str) -> bool:
    return not all(map(_is_word_or_number, _RUN.findall(text)))


def _is_word_or_number(text: str) -> bool:
    return text.isalpha() or text.isdigit()


def _places(secret: str, text: str) -> list[tuple[int, int]]:
    """Where a secret stands in a text. An ordinary word counts only by itself: "current" is not in "Concurrent"."""
    if secret not in text:
        return []
    pattern = re.escape(secret)
    if _is_word_or_number(secret) and not is_distinctive(secret):
        pattern = _WORD_START + pattern + _WORD_END
    return [found.span() for found in re.finditer(pattern, text)]


def _spellings(secret: str) -> set[str]:
    in_json = {json.dumps(secret, ensure_ascii=escaped)[1:-1] for escaped in (True, False)}
    raw = secret.encode(errors="replace")
    return {secret, " ".join(secret.split()), *in_json, quote(raw), quote(raw, safe=""), quote_plus(raw)}


def _texts(value: Any, is_certain: bool) -> Iterator[tuple[str, bool]]:
    """Each text in the data, and whether it is a secret for certain."""
    if isinstance(value, MaybeSecret):
        yield from _texts(value.value, is_certain=False)
    elif isinstance(value, dict):
        for key, member in value.items():
            yield from _texts(member, _names_secret(key) or (is_certain and not _PUBLIC_KEY.search(key)))
    elif isinstance(value, list):
        for member in value:
            yield from _texts(member, is_certain)
    elif isinstance(value, str) and (content := _container_in(value)):
        yield value.strip(), False
        yield from _texts(content, is_certain)
    elif type(value) in (str, int):
        yield str(value).strip(), is_certain


def _parts(text: str, is_certain: bool) -> Iterator[tuple[str, bool]]:
    """The text, and the pieces of it that a log may quote alone."""
    yield from _url_credentials(text)
    # The rest of such a URL is no secret, and tells the reader which one is meant.
    if is_certain or not holds_credential(text):
        yield text, is_certain
    yield from ((value, True) for value in _assigned_secrets(masked_text(text)))
    if len(lines := text.splitlines()) > 1:
        yield from ((line.strip().removeprefix("- ").strip("\"', "), is_certain) for line in lines)
        yield from ((word, False) for word in _WORD.findall(text) if _looks_random(word))


def _assigned_secrets(text: str) -> Iterator[str]:
    position = 0
    while key := _ASSIGNED_KEY.search(text, position):
        position = key.end()
        if _names_secret(key[1]) and (value := _ASSIGNED_VALUE.match(text, position)):
            position = value.end()
            yield value[0]
            yield value[0].partition(";")[0]  # a connection string goes on after it


def _url_credentials(text: str) -> Iterator[tuple[str, bool]]:
    if "://" not in text:
        return
    found: list[tuple[str, bool]] = []
    for user_part in _URL_USER.findall(text):
        user, _, password = user_part.partition(":")
        # Alone, the user is a token. Beside a password it is mostly a name, and a token in "TOKEN:x-oauth-basic".
        found += [(user, not password), (password, True)]
    for url in _URL.findall(text):
        found += [(value, True) for key, value in _QUERY_PAIR.findall(url) if _names_secret(key)]
    for credential, is_certain in found:
        yield credential, is_certain
        yield unquote(credential), is_certain


@lru_cache(maxsize=_NAMES_REMEMBERED)
def _names_secret(key: str) -> bool:
    return looks_secret(key) or _SECRET_KEY.search(key) is not None


def _masked_pair(pair: re.Match[str]) -> str:
    return f"{pair[1]}={MASK}" if _names_secret(pair[1]) else pair[0]


def _container_in(text: str) -> dict[str, Any] | list[Any] | None:
    """The object or array that a JSON text holds."""
    if text.lstrip().startswith(("{", "[")):
        with suppress(ValueError):
            content: dict[str, Any] | list[Any] = decode_json(text)
            return content
    return None
