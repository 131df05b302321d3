"""Keeps the secrets that the platform gives out of the state: by `secrets_in_state`, or beside a write-only one."""

from nubes.api.errors import NubesError
from nubes.api.models import Instance
from nubes.catalog.model import Service
from nubes.catalog.resource_types import BaseType, InstanceType, SubresourceType
from nubes.catalog.write_only import WriteOnlySpec, write_only_specs
from nubes.common.sentinels import UNKNOWN
from nubes.engine.plan.planned_outputs import filled
from nubes.plugin.schema import Object
from nubes.provider.private import Private
from nubes.provider.session import Session
from nubes.provider.write_only.translation import in_use

SECRET_MAPS = ("state_params_secrets", "state_out_secrets", "vault_secrets")


class SecretOutputs:
    """Takes out of one type's plans and states the secrets that no configuration has put there."""

    def __init__(self, session: Session, resource_type: BaseType) -> None:
        self._session = session
        self._specs = write_only_specs(resource_type)
        self._maps = SECRET_MAPS if isinstance(resource_type, InstanceType) else ()
        has_password = isinstance(resource_type, SubresourceType) and resource_type.generates_password
        self._outputs = ("password",) if has_password else self._maps

    def refreshed(self, before: Object, state: Object, private: Private) -> Object:
        """The state after a read, which brings back no write-only value."""
        for spec in self._unread(before):
            if spec.secret.create_only and state[spec.plain] is not None:
                # The cloud has a value, so the first one that is written must not count as a change.
                private.unrecorded.add(spec.secret.path)
            state = state | {spec.plain: None}
        return self._without_outputs(state | {spec.plain: None for spec in in_use(self._specs, state)})

    def planned(self, config: Object, planned: Object, private: Private, *, is_new: bool) -> Object:
        """The plan without the secret arguments that are left out, unless the state has the only copy of one."""
        for spec in self._unread(config):
            if is_new or spec.secret.path in private.shown_secrets:
                if spec.secret.create_only and not is_new and planned[spec.plain] is not None:
                    private.unrecorded.add(spec.secret.path)
                planned = planned | {spec.plain: None}
        return self._without_outputs(planned)

    def applied(self, planned: Object | None, state: Object, private: Private) -> Object:
        """The state after an apply. What the plan knew stands, even if the setting has changed since."""
        for spec in in_use(self._specs, state):
            private.inherited.pop(spec.secret.path, None)
        known = {
            name: filled(planned[name], state[name] or {})
            for name in self._outputs
            if planned and planned[name] is not UNKNOWN
        }
        return self._without_outputs(state) | known

    def _unread(self, resource: Object) -> list[WriteOnlySpec]:
        """The secret parameters that are null, and stay so although the cloud may show them."""
        if self._session.arguments.secrets_in_state:
            return []
        return [
            spec
            for spec in self._specs
            if resource[spec.plain] is None and resource[spec.version] is None
            # A random default is made here, and only the state can keep it.
            if spec.secret.param.random_default is None
        ]

    def _without_outputs(self, resource: Object) -> Object:
        if not self._session.arguments.secrets_in_state:
            return resource | dict.fromkeys(self._outputs)
        # A refresh does not get the write-only value, so it could not tell an echo of it from another secret.
        return resource | dict.fromkeys(self._maps if in_use(self._specs, resource) else ())


async def vault_for_state(
    session: Session, service: Service, instance: Instance, *, fresh: bool
) -> tuple[dict[str, str], dict[str, NubesError]]:
    """The vault's secrets and the errors of failed reads, by field. Reads nothing if the state may hold no secret."""
    if not session.arguments.secrets_in_state:
        return {}, {}
    return await session.client.instances.readable_secrets(instance, service.service.accounts_secret, fresh=fresh)
