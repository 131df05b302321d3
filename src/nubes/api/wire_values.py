"""The spellings that one parameter value can have on its way to the platform and back."""

import html
from contextlib import suppress
from typing import Any

from nubes.api.models import FormParam
from nubes.common.json_values import UUID, as_text, decode_json, is_empty
from nubes.common.sentinels import MASK


def other_array_form(param: FormParam, value: str) -> str | None:
    """An array in its other form, or None if it has none. [UNCERTAINTY] Only JSON, or only a,b,c may be accepted."""
    if param.data_type != "array":
        return None
    items = _items(value)
    if not is_json_array(value):
        return as_text(items)
    are_words = isinstance(items, list) and all(isinstance(item, str) and item.isalnum() for item in items)
    return ",".join(items) if are_words else None


def is_json_array(text: str) -> bool:
    return text.lstrip().startswith("[")


def _items(text: str) -> Any:
    return decoded(text) if is_json_array(text) else [item.strip() for item in text.split(",") if item.strip()]


def decoded(text: str) -> Any:
    """The object or array that the text holds, or else the text."""
    with suppress(ValueError):
        if isinstance(content := decode_json(text), dict | list):
            return content
    return text


def reads_as(param: FormParam | None, sent: str, read: str) -> bool:
    """Whether `read` can be what the platform makes of `sent`: masked, escaped or respelled."""
    decode = _items if param and param.data_type == "array" else decoded
    return read == MASK or any(_matches(decode(sent), decode(text)) for text in (read, html.unescape(read)))


def _matches(sent: Any, read: Any) -> bool:
    if read == MASK or (is_empty(sent) and is_empty(read)):
        return True
    if isinstance(sent, dict) and isinstance(read, dict):
        return all(_matches(sent.get(key), read.get(key)) for key in sent.keys() | read.keys())
    if isinstance(sent, list) and isinstance(read, list):
        return len(sent) == len(read) and all(map(_matches, sent, read))
    return _plain(sent) == _plain(read)


def _plain(value: Any) -> str:
    return UUID.sub(lambda found: found[0].lower(), as_text(value).strip())
