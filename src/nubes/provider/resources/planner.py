"""The steps of a plan that hold for every kind of resource."""

from dataclasses import replace
from typing import Any

from nubes.api.errors import RefusedError
from nubes.catalog.resource_types import ResourceType
from nubes.common.messages import tr
from nubes.plugin.contract import Planned, Stored
from nubes.plugin.diagnostics import Diagnostics
from nubes.plugin.schema import Object
from nubes.provider import unfinished
from nubes.provider.preflight import Preflight
from nubes.provider.private import Private, new_private
from nubes.provider.resources.base import BaseResource
from nubes.provider.resources.claims import Claims, Predecessor
from nubes.provider.resources.request import ResourceRequest
from nubes.provider.write_only.arguments import missing_at_create
from nubes.provider.write_only.translation import Translation

_TAINTED_AND_RENAMED = tr(
    "Terraform replaces this tainted resource with one of another name, or of a name that is not known yet. To keep "
    "it, run `terraform untaint` on it. If a `removed` block forgets it instead, nothing happens to it."
)


class Planner:
    def __init__(self, kind: BaseResource[Any], preflight: Preflight) -> None:
        self._kind = kind
        self._session = kind.session
        self._preflight = preflight
        self._claims = Claims(
            kind.session.plan_tracker, kind, replaces_in_place=kind.replaces_in_place, always_adopts=kind.always_adopts
        )

    async def plan(self, prior: Stored, config: Object | None, diagnostics: Diagnostics) -> Planned:
        request = self._kind.request_for(prior.state or {}, self._kind.private_of(prior), diagnostics)
        if config is not None:
            self._kind.learn_secrets(config)
            request.subject = self._kind.label(config)
        request.omitted = {name for name, value in (config or {}).items() if value is None}
        planned = config
        async with self._session.reporting(request.subject, diagnostics):
            if config is None:
                await self._plan_destroy(request, prior.state or {})
            else:
                planned = await self._plan_change(request, prior, config)
        if self._is_applying:
            # The plan has given the warnings.
            diagnostics[:] = [each for each in diagnostics if each.severity == "error"]
        planned = planned and planned | {unfinished.ATTRIBUTE: None}
        return Planned(planned, request.private.encode(), request.requires_replace)

    @property
    def _is_applying(self) -> bool:
        return self._session.apply_tracker.has_started

    async def _plan_destroy(self, request: ResourceRequest, prior: Object) -> None:
        self._session.plan_tracker.take(self._kind.resource_type.type_name, prior)
        # During apply this is a deposed object, which `delete` judges.
        if not self._is_applying:
            self._kind.warn_on_destroy(request, prior)
            await self._claims.destroy(request, prior)
            await self._review(request, prior, None, None)

    async def _plan_change(self, request: ResourceRequest, stored: Stored, written: Object) -> Object:
        translation = Translation(self._kind.write_only, stored.state, written, request.private.unrecorded)
        prior, config = translation.for_plan()
        if prior is not None:
            request.add_warning(translation.only_recorded())
            planned = await self._plan_update(request, config, prior)
        else:
            # A replacement is planned twice. The second time has no prior state, but has its private bytes.
            planned = await self._plan_create(request, config, is_second_plan=bool(stored.private))
        request.requires_replace = tuple(map(translation.path, request.requires_replace))
        request.diagnostics[:] = map(translation.reworded, request.diagnostics)
        planned = translation.planned(planned)
        return self._kind.secret_outputs.planned(written, planned, request.private, is_new=prior is None)

    async def _plan_update(self, request: ResourceRequest, config: Object, prior: Object) -> Object:
        loaded = self._session.plan_tracker.take(
            self._kind.resource_type.type_name, prior, is_import=request.private.imported
        )
        planned = await self._kind.plan_update(request, self._kind.with_flags(config), prior)
        if self._is_applying and request.requires_replace:
            raise RefusedError(
                tr("a value has turned out different than the state has it"),
                tr(
                    "It was not known at plan, and only a replacement can change it. The plan showed none, so nothing "
                    "was changed."
                ),
                remedies=[tr("Plan again. That plan shows the replacement.")],
            )
        if not self._is_applying:
            if request.requires_replace:
                await self._kind.warn_on_replace(replace(request, subject=self._kind.label(prior)), prior, config)
            await self._claims.update(request, prior, config, is_import=loaded is not None and loaded.is_import)
            await self._review(request, prior, config, planned, replacing=bool(request.requires_replace))
        return planned

    async def _plan_create(self, request: ResourceRequest, config: Object, *, is_second_plan: bool) -> Object:
        predecessor, old_private = await self._predecessor(request, config, is_second_plan=is_second_plan)
        request.private = new_private()
        for pair in () if self._kind.may_adopt(config, predecessor) else self._kind.write_only:
            if missing := missing_at_create(pair, config):
                request.add_error(missing)
        if predecessor and predecessor.is_taken_up:
            request.add_warning(self._kind.taking_up(predecessor.state))
        planned = await self._kind.plan_create(request, self._kind.with_flags(config), predecessor)
        if not self._is_applying:
            if predecessor and predecessor.is_tainted and not (predecessor.is_taken_up or request.diagnostics.failed):
                await self._kind.warn_on_replace(request, predecessor.state, config)
            await self._claims.create(request, config, predecessor)
            reattaching = predecessor is not None and predecessor.is_taken_up
            is_tainted = predecessor is not None and predecessor.is_tainted and not reattaching
            await self._review(
                request, None, config, planned, reattaching=reattaching, replacing=is_second_plan, tainted=is_tainted
            )
        # These bytes go to the delete of the replacement. The create is planned again, and starts afresh.
        request.private = old_private or new_private()
        request.private.successor, request.private.is_replaced = self._kind.identity(config), True
        if predecessor and predecessor.is_namesake:
            request.private.namesake = self._kind.identity(predecessor.state)
        return planned

    async def _predecessor(
        self, request: ResourceRequest, config: Object, *, is_second_plan: bool
    ) -> tuple[Predecessor | None, Private | None]:
        """The resource that this create replaces, and its private state if that was seen."""
        if is_second_plan:
            return await self._claims.replaced(request.private.update_ticket, config), request.private
        if self._is_applying:
            state = self._session.apply_tracker.unfinished(self._kind.identity(config))
            return (Predecessor(state, is_tainted=True, is_namesake=True) if state else None), None
        namesake, renamed = await self._claims.tainted(config)
        for loaded in renamed:
            await self._warn_on_renamed(request, loaded.state, config)
        if namesake:
            return Predecessor(namesake.state, is_tainted=True, is_namesake=True), namesake.private
        private = new_private()
        tainted = await self._session.plan_tracker.tainted(self._kind.resource_type.type_name)
        private.tainted = {each.state["id"]: each.private for each in tainted if each.private}
        return None, private

    async def _warn_on_renamed(self, request: ResourceRequest, prior: Object, config: Object) -> None:
        own = ResourceRequest(self._kind.label(prior), request.private, Diagnostics())
        await self._kind.warn_on_replace(own, prior, config)
        for each in own.diagnostics:
            request.diagnostics.add_warning(each.message.extended(_TAINTED_AND_RENAMED), subject=each.subject)
        await self._claims.destroy(request, prior)

    async def _review(
        self, request: ResourceRequest, prior: Object | None, config: Object | None, planned: Object | None, **how: bool
    ) -> None:
        if not request.diagnostics.failed and isinstance(self._kind.resource_type, ResourceType):
            planned = planned and planned | {unfinished.ATTRIBUTE: None}
            await self._preflight.review(self._kind.resource_type, prior, config, planned, request.diagnostics, **how)
