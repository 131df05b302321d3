"""An instance's outputs, with no secret outside the attributes that are marked sensitive."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from nubes.api.models import Instance, Status
from nubes.catalog.model import Service
from nubes.common.json_values import as_text, decode_json, lookup
from nubes.common.secrets import is_distinctive, masked, passwords_in
from nubes.common.sentinels import MASK
from nubes.values.secret_params import masked_echoes, masked_params, parsed_params


def status_of(instance: Instance) -> Status:
    """The status for the state. A passing job does not change it, and so does not show as drift."""
    return instance.status if instance.status is Status.CREATING else instance.at_rest().status


def outputs_of(service: Service | None, instance: Instance, secrets: Mapping[str, str]) -> dict[str, Any]:
    """The output attributes, by name.

    Do not give `state_params_secrets` to `Redactor.add`: it holds all of `json_env`, ordinary words too.
    `learn_values` learns the secrets among the same values.
    """
    passwords = passwords_in([*secrets.items(), *instance.out.items()])
    # A password that a person chose may be a part of every host's name.
    passwords.update(filter(is_distinctive, passwords_in(instance.params.items())))
    params = masked(masked_params(service, instance.params), passwords)
    out = masked(masked_echoes(service, instance.out), passwords)
    return {
        "state_params": {key: _text(value) for key, value in params.items()},
        "state_params_flat": _flat(params),
        "state_params_secrets": _hidden(parsed_params(service, instance.params), params),
        "state_out": {key: _text(value) for key, value in out.items()},
        "state_out_flat": _completed(service, instance, _flat(out)),
        "state_out_secrets": {key: text.strip() for key, text in _hidden(instance.out, out).items()},
        "vault_secrets": dict(secrets),
        "vault_url": _text(instance.vault.get("url")) or None,
        "vault_user_path": _text(instance.vault.get("userPath")) or None,
        "vault_fields": instance.vault_fields,
    }


def password_in(secret: str, username: str, name_field: str) -> str | None:
    """A user's password, from a secret that holds an account for each name, or one password alone.

    In a list of accounts, each has its user name under `name_field`, or under "name".
    """
    content = opened(secret)
    if isinstance(content, list):
        content = {as_text(lookup(account, name_field, lookup(account, "name"))): account for account in content}
    if isinstance(content, dict):
        account = lookup(content, username.strip(), content)
        content = lookup(account, "password")
    password = as_text(content) if type(content) in (str, int) else ""
    return None if password in ("", MASK) else password


def _completed(service: Service | None, instance: Instance, flat: dict[str, str]) -> dict[str, str]:
    """The flat outputs, with an end added to each that the catalogue knows to be cut short."""
    if service is None:
        return flat
    completed = dict(flat)
    for partial in service.service.partial_outputs:
        if partial.output in flat and flat[partial.output].endswith(partial.ends_with):
            completed[partial.output] += _text(lookup(instance.params, partial.append))
    return completed


def _hidden(whole: Any, shown: Any) -> dict[str, str]:
    """The scalars that masking took out, by their flat keys. What the platform itself masks is not among them."""
    visible = dict(_scalars(shown))
    return {key: text for key, text in _scalars(whole) if text not in (visible.get(key), MASK)}


def opened(text: str) -> Any:
    """The object or the list that a text holds as JSON, or else the text itself."""
    with suppress(ValueError):
        if isinstance(content := decode_json(text), dict | list | None):
            return content
    return text


def _flat(value: Any) -> dict[str, str]:
    return {key: text.strip() for key, text in _scalars(value)}


def _scalars(value: Any, path: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, member in value.items():
            yield from _scalars(member, f"{path}.{key}" if path else key)
    elif isinstance(value, list):
        for position, member in enumerate(value):
            yield from _scalars(member, f"{path}[{position}]")
    else:
        yield path, as_text(value)


def _text(value: Any) -> str:
    return as_text(value).strip()
