"""Keeps secrets out of messages, logs and the attributes that Terraform prints."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from nubes.catalog.kinds import Kind
from nubes.catalog.model import Param, Service
from nubes.values.basics import MASK, Values, as_text, decode_json, is_empty
from nubes.values.codec import parse

_SECRET_NAME = re.compile(
    r"pass(?:word|wd|phrase)?$|password|secret(?!s$|_?path|_?name|_?version)|token$|credential|p12$|kubeconfig"
    r"|(?:private|access|api|unseal|user|^)[_.-]?key(?:[_.-]?[0-9]+)?$",
    re.IGNORECASE,
)
_URL_PASSWORD = re.compile(r"://[^/\s:@]*:([^/\s@]+)@")
# A password that nobody escaped may hold "@", or "/". The second is told from a path by the port that it is not.
_URL_USER = re.compile(r'(?<=://)(?:[^\s"<>/?#]+|[^\s"<>/?#@:\[]*:(?![0-9]*[/?#])[^\s"<>@:]+)(?=@)')
_URL = re.compile(r'://[^\s"<>]+')
_QUERY_PAIR = re.compile(r"(?<=[?&;#])([\w.-]+)=([^&;#]*[^&;#.,:')\\])")
_SECRET_QUERY_KEY = re.compile(r"(?:^|[_.-])(?:sig|signature|auth|authorization|jwt|pwd|key)$", re.IGNORECASE)
# Below this length a secret cannot be told from ordinary text, and hiding it would garble the message.
_SHORTEST = 4


def looks_secret(name: str) -> bool:
    return _SECRET_NAME.search(name) is not None


def masked_text(text: str) -> str:
    """The text with the credentials in its URLs masked: any user part, and query values whose key looks secret."""
    text = _URL_USER.sub(MASK, text)
    return _URL.sub(lambda url: _QUERY_PAIR.sub(_masked_pair, url[0]), text)


def holds_credential(text: str) -> bool:
    """Whether the text has a URL with a user part, or with a query key that looks secret."""
    return masked_text(text) != text


def _masked_pair(pair: re.Match[str]) -> str:
    key = pair[1]
    return f"{key}={MASK}" if looks_secret(key) or _SECRET_QUERY_KEY.search(key) else pair[0]


class Redactor:
    """Learns the secrets that pass through this process, and takes them out of text."""

    def __init__(self) -> None:
        self._secrets: set[str] = set()
        self._names: set[str] = set()

    def keep_visible(self, name: object) -> None:
        """Learn a resource's name, which is never masked. An unknown or null name is ignored."""
        if isinstance(name, str):
            self._names.add(name.strip())

    def add(self, value: Any) -> None:
        for secret in _strings(value):
            spellings = {secret, json.dumps(secret)[1:-1], json.dumps(secret, ensure_ascii=False)[1:-1], quote(secret)}
            self._secrets |= spellings | set(_URL_PASSWORD.findall(secret))

    def add_values(self, kind: Kind, values: Values) -> None:
        for path, value in values.items():
            if kind.leaves[path].sensitive:
                self.add(_secret_parts(kind.leaves[path].param, value))

    def redact(self, text: str, shortest: int = _SHORTEST) -> str:
        found = [secret for secret in self._secrets - self._names if len(secret) >= shortest and secret in text]
        for secret in sorted(found, key=len, reverse=True):
            text = text.replace(secret, MASK)
        return text


def passwords_in(values: Iterable[tuple[str, Any]]) -> set[str]:
    """The strings that are secrets beyond doubt: those that stand under a name like "password"."""
    found: set[str] = set()
    for name, value in values:
        if isinstance(value, dict):
            found |= passwords_in(value.items())
        elif looks_secret(name):
            found.update(_strings(value))
    return found


def masked(value: Any, passwords: Collection[str] = (), name: str = "") -> Any:
    """Free-form data without what is named like a secret, or holds one of `passwords`, or one in a URL."""
    if isinstance(value, dict):
        return {key: masked(member, passwords, name if looks_secret(name) else key) for key, member in value.items()}
    if isinstance(value, list):
        return [masked(member, passwords, name) for member in value]
    if is_empty(value) or isinstance(value, bool):
        return value
    text = as_text(value)
    is_secret = looks_secret(name) or holds_credential(text) or _is_json_with_secret(text)
    return MASK if is_secret or any(password in text for password in passwords) else value


def masked_params(service: Service | None, params: Mapping[str, Any], passwords: Collection[str] = ()) -> Values:
    """An instance's parameters without any that an operation of its service calls sensitive."""
    hidden = dict(params)
    for operation in service.operations if service else ():
        for param in operation.params:
            if param.holds_secret:
                keys = [key for key in hidden if key.casefold() == param.code.casefold()]
                hidden.update((key, _masked_param(param, hidden[key])) for key in keys)
    return {key: masked(value, passwords, key) for key, value in hidden.items()}


def _is_json_with_secret(text: str) -> bool:
    with suppress(ValueError):
        return text.lstrip().startswith(("{", "[")) and masked(content := decode_json(text)) != content
    return False


def _masked_param(param: Param, raw: Any) -> Any:
    if is_empty(raw) or not param.holds_secret:
        return raw
    value = parse(param, raw)
    if not param.sensitive and isinstance(value, list):
        return [_masked_param(param, entry) for entry in value]
    if not param.sensitive and isinstance(value, dict):
        fields = {key: param.field(key) for key in value}
        return {key: _masked_param(field, value[key]) if field else value[key] for key, field in fields.items()}
    return MASK


def _secret_parts(param: Param, value: Any) -> Any:
    if param.sensitive or not param.fields:
        return value
    entries = [entry for entry in (value if isinstance(value, list) else [value]) if isinstance(entry, dict)]
    return [entry.get(field.code) for entry in entries for field in param.fields if field.holds_secret]


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _strings(member)
    elif type(value) in (str, int) and len(text := str(value).strip()) >= _SHORTEST and text != MASK:
        yield text
