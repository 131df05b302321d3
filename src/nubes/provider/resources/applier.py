"""The steps of an apply that hold for every kind of resource.

An apply acts on the planned state alone. At apply the configuration still holds what `ignore_changes` ignores.
"""

from typing import Any

from nubes.api.errors import RefusedError
from nubes.plugin.contract import Planned, Stored
from nubes.plugin.diagnostics import Diagnostics
from nubes.plugin.schema import Object
from nubes.provider import unfinished
from nubes.provider.partial_state import Hint, partial_state, recovery_hint
from nubes.provider.planning import as_written
from nubes.provider.private import new_private
from nubes.provider.resources.base import BaseResource
from nubes.provider.resources.request import ResourceRequest
from nubes.provider.write_only.arguments import LACKS_CREDENTIALS
from nubes.provider.write_only.translation import Translation, revealed


class Applier:
    def __init__(self, kind: BaseResource[Any]) -> None:
        self._kind = kind
        self._session = kind.session

    async def apply(
        self, prior: Object | None, planned: Planned, config: Object | None, diagnostics: Diagnostics
    ) -> Stored:
        self._session.apply_tracker.start()
        private = (
            self._kind.private_of(Stored(prior, planned.private)).of_predecessor(prior["id"])
            if prior
            else new_private()
        )
        request = self._kind.request_for(planned.state or prior or {}, private, diagnostics)
        self._kind.learn_secrets(prior or {})
        if planned.state is None or config is None:
            assert prior
            state = await self._apply_destroy(request, prior)
        else:
            state = await self._apply_change(request, prior, planned.state, config)
        for message in request.context.notes if request.context else ():
            request.add_warning(message)
        if state is None:
            return Stored(None)
        state = self._kind.secret_outputs.applied(planned.state or prior, state, private)
        if request.progress.instance:
            self._kind.instance.note_seen(request, request.progress.instance)
        self._kind.learn_instance_name(state, private)
        self._kind.instance.save_hidden_values(request, state)
        private.update_ticket, private.successor, private.namesake, private.is_replaced = None, None, None, False
        return Stored(state, private.encode())

    async def _apply_change(
        self, request: ResourceRequest, prior: Object | None, planned: Object, config: Object
    ) -> Object | None:
        """Creates or updates the resource. Returns its state, also after a failure."""
        self._kind.learn_secrets(config)
        # Before anything can fail, so that an unfinished create is never lost.
        stored = prior or self._session.apply_tracker.take_unfinished(self._kind.identity(config))
        values = {pair.value: config[pair.value] for pair in self._kind.write_only}
        translation = Translation(self._kind.write_only, stored, planned | values, request.private.unrecorded)
        before, planned = translation.for_apply()
        earlier = self._take_up(request, before)
        state = None

        async def on_failure(error: Exception) -> Hint:
            nonlocal state
            await self._kind.after_failure(request, planned)
            # The saved job is known by a digest of its change, from which a secret could be guessed.
            if translation.sends_secret:
                request.progress.causes.pop("modify", None)
                request.private.left_running.pop("modify", None)
            request.save_running_job(error)
            state = partial_state(self._kind.resource_type, prior and before, planned, request.progress, error)
            body, facts = recovery_hint(self._kind.resource_type, state, request.progress, error)
            if earlier and state:
                body += translation.earlier_versions(state)
            return body, facts

        async with self._session.reporting(request.subject, request.diagnostics, on_failure):
            if translation.sends_secret and self._session.lacks_credentials:
                raise RefusedError(LACKS_CREDENTIALS)
            if prior and before:
                self._kind.instance.share(request, before)
                await self._kind.instance.learn_write_only_values(prior)
            if before is None or earlier is not None:
                written = as_written(self._kind.resource_type, planned, revealed(self._kind.write_only, config))
                state = await self._kind.create(request, planned, written, earlier)
            else:
                state = await self._kind.update(request, planned, before)
                request.private.imported, request.private.left_running = False, {}
        return state and translation.applied(state)

    async def _apply_destroy(self, request: ResourceRequest, prior: Object) -> Object | None:
        """Destroys the resource. Returns its state if that has failed."""
        state = None

        async def on_failure(error: Exception) -> Hint:
            nonlocal state
            request.save_running_job(error)
            state = prior
            return recovery_hint(self._kind.resource_type, state, request.progress, error)

        async with self._session.reporting(request.subject, request.diagnostics, on_failure):
            self._kind.instance.share(request, prior)
            await self._kind.instance.learn_write_only_values(prior)
            await self._destroy(request, prior)
        return state

    def _take_up(self, request: ResourceRequest, earlier: Object | None) -> Object | None:
        """The state, if it is an unfinished create. The progress then starts from where that one stopped."""
        if earlier is None or not unfinished.is_unfinished(earlier):
            return None
        progress = request.progress
        progress.id, progress.create_uid = earlier["id"], unfinished.operation_of(earlier)
        progress.sent, progress.exists = self._kind.parameters.values(request, earlier), True
        return earlier

    async def _destroy(self, request: ResourceRequest, prior: Object) -> None:
        self._session.plan_tracker.take(self._kind.resource_type.type_name, prior)
        identity, successor = self._kind.identity(prior), request.private.successor
        is_replaced = identity is not None and identity in (successor, request.private.namesake)
        if successor and is_replaced and unfinished.is_unfinished(prior):
            self._session.apply_tracker.hand_over(successor, prior)
            return
        await self._kind.delete(request, prior, is_replaced=is_replaced)
        if request.context and request.progress.instance is None and request.progress.job.uid is None:
            await self._kind.instance.confirm_absence(request, prior)
