"""Learns the secrets that the log of somebody else's job may quote."""

from nubes.api.client import Client
from nubes.api.errors import RequestError
from nubes.catalog.catalog import Catalog
from nubes.common.secrets import passwords_in
from nubes.common.sentinels import is_masked
from nubes.values.secret_params import parsed_params, secrets_of_params


async def learn_secrets(client: Client, catalog: Catalog, instance_uid: str, job_uid: str) -> bool:
    """Teaches the redactor the instance's vault and parameters, and the job's values. False if one is not known."""
    try:
        instance = await client.instances.read(instance_uid, fresh=True)
        sent = await client.operations.sent_params(job_uid)
    except RequestError:
        return False
    if instance is None:
        return False
    service = catalog.service_or_generic(instance.service_id or 0)
    _, failures = await client.instances.readable_secrets(instance, service.service.accounts_secret, fresh=True)
    holders = [parsed_params(service, params) for params in (instance.params, sent)]
    for params in holders:
        client.redactor.add(secrets_of_params(service, params))
    client.redactor.add(list(passwords_in(instance.out.items())))
    return not failures and not is_masked(holders)
