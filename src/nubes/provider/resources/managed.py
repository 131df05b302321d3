"""A managed resource as the plugin server calls it, whatever its kind."""

from typing import Any

from nubes.plugin.contract import Planned, Stored
from nubes.plugin.diagnostics import Diagnostics
from nubes.plugin.schema import Object, Schema
from nubes.provider.preflight import Preflight
from nubes.provider.private import decode_private, new_private
from nubes.provider.resources.applier import Applier
from nubes.provider.resources.base import BaseResource
from nubes.provider.resources.planner import Planner
from nubes.provider.resources.request import ResourceRequest


class ManagedResource:
    def __init__(self, kind: BaseResource[Any], preflight: Preflight) -> None:
        self._kind = kind
        self._session = kind.session
        self._planner = Planner(kind, preflight)
        self._applier = Applier(kind)

    @property
    def schema(self) -> Schema:
        return self._kind.schema

    def validate(self, config: Object, diagnostics: Diagnostics) -> None:
        self._kind.validate(config, diagnostics)

    def upgrade(self, version: int, state: Object, diagnostics: Diagnostics) -> Object:
        return self._kind.upgrade(version, state, diagnostics)

    async def import_state(self, import_id: str, diagnostics: Diagnostics) -> Stored:
        request = ResourceRequest(self._kind.resource_type.type_name, new_private(), diagnostics)
        request.private.imported = True
        state = None
        async with self._session.reporting(request.subject, diagnostics):
            found = await self._kind.find(request, import_id.strip())
            state = self._kind.with_flags(dict.fromkeys(self._kind.schema.attributes) | found)
            self._session.plan_tracker.load(self._kind.resource_type.type_name, state, is_import=True)
        return Stored(state, request.private.encode())

    async def read(self, current: Stored, diagnostics: Diagnostics) -> Stored:
        assert current.state
        request = self._kind.request_for(current.state, self._kind.private_of(current), diagnostics)
        tracker, state = self._session.plan_tracker, None
        with tracker.reading(self._kind.resource_type.type_name, current.state) as loaded:
            async with self._session.reporting(request.subject, diagnostics):
                self._kind.instance.share(request, current.state)
                state = await self._kind.refresh(
                    request, current.state, is_foreign=decode_private(current.private) is None
                )
                state = state and self._kind.secret_outputs.refreshed(current.state, state, request.private)
                self._kind.instance.save_hidden_values(request, state)
            loaded.state, loaded.private = state or current.state, request.private
        if diagnostics.failed or state is None:
            tracker.take(self._kind.resource_type.type_name, current.state)
            return current if diagnostics.failed else Stored(None)
        return Stored(state, request.private.encode())

    async def plan(self, prior: Stored, config: Object | None, diagnostics: Diagnostics) -> Planned:
        return await self._planner.plan(prior, config, diagnostics)

    async def apply(
        self, prior: Object | None, planned: Planned, config: Object | None, diagnostics: Diagnostics
    ) -> Stored:
        return await self._applier.apply(prior, planned, config, diagnostics)
