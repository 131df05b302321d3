"""An instance's outputs, with no secret outside the attributes that are marked sensitive."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from typing import Any

from nubes.api.models import Instance, Status
from nubes.catalog.model import Service
from nubes.values.basics import MASK, as_text, decode_json, is_empty, lookup
from nubes.values.secrecy import masked, masked_params, passwords_in

_MASTER = "internalConnect.master"


def status_of(instance: Instance) -> Status:
    """A passing job does not change what the instance is, and must not show as drift."""
    return instance.status if instance.status is Status.CREATING else instance.at_rest().status


def outputs_of(service: Service | None, instance: Instance, secrets: Mapping[str, str]) -> dict[str, Any]:
    """The output attributes, by name.

    Do not give `state_params_secrets` to `Redactor.add`: it holds all of `json_env`, ordinary words too.
    `Redactor.add_values` learns the secrets among the same values.
    """
    passwords = passwords_in([*((name, _opened(text)) for name, text in secrets.items()), *instance.out.items()])
    params = masked_params(service, instance.params, passwords)
    out = masked(_without(_secret_codes(service), instance.out), passwords)
    shown = dict(_flat(out))
    if shown.get(_MASTER, "").endswith(".svc."):
        shown[_MASTER] += _text(lookup(instance.params, "resourceRealm"))
    return {
        "state_params": {key: _text(value) for key, value in params.items()},
        "state_params_flat": dict(_flat(params)),
        "state_params_secrets": _hidden(instance.params, params),
        "state_out": {key: _text(value) for key, value in out.items()},
        "state_out_flat": shown,
        "state_out_secrets": _hidden(instance.out, out),
        "vault_secrets": dict(secrets),
        "vault_url": _text(instance.vault.get("url")) or None,
        "vault_user_path": _text(instance.vault.get("userPath")) or None,
        "vault_fields": instance.vault_fields,
    }


def password_in(users: str, username: str) -> str | None:
    """From the secret "users", which holds an account for each name, or one password alone."""
    accounts = _opened(users)
    if isinstance(accounts, list):
        accounts = {as_text(lookup(account, "username", lookup(account, "name"))): account for account in accounts}
    if isinstance(accounts, dict):
        accounts = lookup(lookup(accounts, username.strip(), accounts), "password")
    password = as_text(accounts) if type(accounts) in (str, int) else ""
    return None if password in ("", MASK) else password


def _hidden(whole: Any, shown: Any) -> dict[str, str]:
    """The leaves that masking took out, by their flat keys."""
    visible = dict(_flat(shown))
    return {key: value for key, value in _flat(whole) if visible.get(key) != value}


def _opened(text: str) -> Any:
    with suppress(ValueError):
        if isinstance(content := decode_json(text), dict | list | None):
            return content
    return text


def _secret_codes(service: Service | None) -> set[str]:
    operations = service.operations if service else ()
    return {param.code.casefold() for operation in operations for _, param in operation.walk() if param.sensitive}


def _without(codes: Collection[str], value: Any) -> Any:
    """Outputs can repeat a parameter at any depth, as the items of a collection do."""
    if isinstance(value, list):
        return [_without(codes, member) for member in value]
    if not isinstance(value, dict):
        return value
    return {
        key: MASK if key.casefold() in codes and not is_empty(member) else _without(codes, member)
        for key, member in value.items()
    }


def _flat(value: Any, path: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, member in value.items():
            yield from _flat(member, f"{path}.{key}" if path else key)
    elif isinstance(value, list):
        for position, member in enumerate(value):
            yield from _flat(member, f"{path}[{position}]")
    else:
        yield path, _text(value)


def _text(value: Any) -> str:
    return as_text(value).strip()
