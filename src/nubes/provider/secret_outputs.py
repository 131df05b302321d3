"""The outputs that hold secrets from the platform, which `secrets_in_state = false` keeps out of the state."""

from nubes.api.errors import NubesError
from nubes.api.models import Instance
from nubes.catalog.model import Service
from nubes.catalog.resource_types import BaseType, InstanceType, SubresourceType
from nubes.provider.session import Session

SECRET_MAPS = ("state_params_secrets", "state_out_secrets", "vault_secrets")


def secret_outputs(resource_type: BaseType) -> tuple[str, ...]:
    """The names of the type's computed attributes that hold secrets."""
    if isinstance(resource_type, InstanceType):
        return SECRET_MAPS
    return ("password",) if isinstance(resource_type, SubresourceType) and resource_type.generates_password else ()


async def vault_for_state(
    session: Session, service: Service, instance: Instance, *, fresh: bool
) -> tuple[dict[str, str], dict[str, NubesError]]:
    """The vault's secrets and the errors of failed reads, by field. Reads nothing if the state may hold no secret."""
    if not session.arguments.secrets_in_state:
        return {}, {}
    return await session.client.instances.readable_secrets(instance, service.service.accounts_secret, fresh=fresh)
