"""Finds a password among the secrets of an instance's vault."""

from collections.abc import Iterable, Mapping

from nubes.catalog.model import Service
from nubes.common.sentinels import MASK
from nubes.engine.plan.outputs import password_in
from nubes.values.basics import name_key


def password_fields(service: Service, fields: Iterable[str], username: str | None) -> list[str]:
    """The vault fields that may hold the user's password. Without a user, that of the instance itself."""
    info = service.service
    names = (info.password_secret,) if username is None else (info.accounts_secret, username)
    keys = {name_key(name) for name in names if name}
    return [field for field in fields if name_key(field) in keys]


def password_of(service: Service, secrets: Mapping[str, str], username: str | None) -> str | None:
    """The password of the user, or of the instance itself. None if the secrets do not have it."""
    owners = (info.password_owner for info in service.subresources.values())
    name_field = next(filter(None, owners), "username")
    for field in password_fields(service, secrets, username):
        password = secrets[field] if username is None else password_in(secrets[field], username, name_field)
        if password and password != MASK:
            return password
    return None
