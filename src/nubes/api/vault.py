"""Takes a secret out of the vault's reply. [UNCERTAINTY] The envelope is not known, so several are opened."""

from typing import Any

from nubes.common.json_values import as_text, decode_json, lookup

# These keys hold the secret itself.
VALUE_KEYS = ("value", "secret", "password", "token")
# These hold the secret or a further envelope.
ENVELOPE_KEYS = ("data", "record")


def vault_value(name: str, body: bytes, *, has_accounts: bool = False) -> str:
    """The secret as text. One that is an object comes as JSON.

    With `has_accounts`, its keys are user names, and a user called "secret" or "data" is no envelope.
    """
    try:
        content = decode_json(body)
    except ValueError:
        return body.decode(errors="replace").strip()
    if not isinstance(content, dict | str):
        return body.decode().strip()  # a password of digits stays as it was written
    return as_text(_opened(name, content, has_accounts))


def _opened(name: str, content: Any, has_accounts: bool) -> Any:
    if not isinstance(content, dict) or (has_accounts and _holds_accounts(content)):
        return content
    for key in (*VALUE_KEYS, *ENVELOPE_KEYS):
        inner = lookup(content, key)
        if inner not in (None, ""):
            return inner if key in VALUE_KEYS else _opened(name, inner, has_accounts)
    if len(content) != 1:
        return content
    ((key, inner),) = content.items()
    is_user_name = has_accounts and key not in (name, *VALUE_KEYS, *ENVELOPE_KEYS) and not _holds_accounts(inner)
    return content if is_user_name else _opened(name, inner, has_accounts)


def _holds_accounts(content: Any) -> bool:
    return isinstance(content, dict) and any(isinstance(lookup(each, "password"), str) for each in content.values())
