"""The provider as the plugin server sees it."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from nubes.api.backoff import Clock
from nubes.api.errors import SettingsError
from nubes.catalog.catalog import Catalog
from nubes.common.messages import language_warning
from nubes.common.sentinels import is_known
from nubes.common.settings import Settings
from nubes.plugin.contract import Action, DataSource, EphemeralResource, Identity, ListResource, ProviderError, Resource
from nubes.plugin.diagnostics import Diagnostics
from nubes.plugin.schema import Object, Schema
from nubes.provider.arguments import PROVIDER_SCHEMA, check_written
from nubes.provider.identity import identities
from nubes.provider.preflight import Preflight
from nubes.provider.resources import Resources
from nubes.provider.session import Session, Show

if TYPE_CHECKING:
    import httpx

# Terraform quotes the line of the argument that an error points at, so errors in these point at the block.
_MAY_HOLD_SECRETS = ("api_token", "api_token_file", "ca_file", "rules_path")


class NubesProvider:
    """Imports each kind of thing that it serves on first use, since most launches need only resources."""

    def __init__(
        self,
        catalog: Catalog,
        clock: Clock | None = None,
        network: "httpx.AsyncBaseTransport | None" = None,
        terminal: Show | None = None,
    ) -> None:
        self._session = Session(catalog, clock, network, terminal)
        self._preflight = Preflight(self._session)

    @property
    def schema(self) -> Schema:
        return PROVIDER_SCHEMA

    @cached_property
    def resources(self) -> Mapping[str, Resource]:
        return Resources(self._session, self._preflight)

    @cached_property
    def data_sources(self) -> Mapping[str, DataSource]:
        from nubes.provider.data_sources import data_sources

        return data_sources(self._session)

    @cached_property
    def ephemeral_resources(self) -> Mapping[str, EphemeralResource]:
        from nubes.provider.credentials import Credentials

        return {Credentials.type_name: Credentials(self._session)}

    @cached_property
    def actions(self) -> Mapping[str, Action]:
        from nubes.provider.actions import actions

        return actions(self._session)

    @cached_property
    def list_resources(self) -> Mapping[str, ListResource]:
        from nubes.provider.list_resources import list_resources

        return list_resources(self._session, self.resources)

    @cached_property
    def identities(self) -> Mapping[str, Identity]:
        return identities(self._session.catalog)

    def generate_config(self, type_name: str, state: Object) -> Object:
        from nubes.provider.generated_config import generated_config

        return generated_config(self._session.catalog.all_types()[type_name], self.resources[type_name].schema, state)

    def validate(self, config: Object, diagnostics: Diagnostics) -> None:
        if warning := language_warning():
            diagnostics.add_warning(warning)
        check_written("provider", config, diagnostics)

    def configure(self, config: Object, diagnostics: Diagnostics) -> None:
        from nubes.tools.install.lock_file import version_warnings

        for warning in version_warnings():
            diagnostics.add_warning(warning)
        known = {name: value for name, value in config.items() if is_known(value)}
        try:
            self._session.configure(Settings(known), unknown=config.keys() - known.keys())
            self._preflight.configure()
        except SettingsError as error:
            is_written = config.get(error.argument) is not None
            path = (error.argument,) if is_written and error.argument not in _MAY_HOLD_SECRETS else ()
            raise ProviderError(error.message, path=path) from None

    def stop(self) -> None:
        self._session.stop()

    def redact(self, text: str) -> str:
        return self._session.redactor.redact_message(text)

    async def close(self) -> None:
        await self._session.close()
