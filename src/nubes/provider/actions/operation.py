"""action "nubes_operation" """

from collections.abc import Callable, Iterator
from dataclasses import replace

from nubes.api.errors import RefusedError
from nubes.api.models import Instance
from nubes.catalog.model import Operation, Params, Service
from nubes.common.messages import Message, Text, tr
from nubes.common.secrets import passwords_in
from nubes.common.sentinels import UNKNOWN
from nubes.common.terminal import one_line, quoted
from nubes.engine.apply.operations import is_same_job, parsed_values, run_once, unlisted
from nubes.engine.apply.progress import Progress
from nubes.engine.plan.diff import is_restore
from nubes.plugin.diagnostics import Diagnostics
from nubes.plugin.schema import Object
from nubes.provider.actions import warnings
from nubes.provider.actions.arguments import SCHEMA, WrittenParams, written_errors
from nubes.provider.actions.checks import matching_operations, operation_name, param_errors
from nubes.provider.actions.target import Target, existing_target, planned_target
from nubes.provider.arguments import check_written
from nubes.provider.partial_state import Hint
from nubes.provider.session import Session
from nubes.values.secret_params import secrets_of_params

_ONLY_IF_IT_FAILS = tr("Run the action again only if this job fails, or you want a second one.")
_NOT_REPEATED = tr(
    "Terraform keeps no record of an action. The next apply repeats one of before_create or before_update, since its "
    "change is still to be made, and no other. To run it again, use "
    "`terraform apply -invoke=action.nubes_operation.NAME`."
)


class OperationAction:
    """Runs one operation. It is checked at plan as far as it is known, and again before it runs."""

    type_name = "nubes_operation"
    schema = SCHEMA

    def __init__(self, session: Session) -> None:
        self._session = session

    def validate(self, config: Object, diagnostics: Diagnostics) -> None:
        self._learn_secrets(config)
        check_written(self.type_name, config, diagnostics)
        for argument, message in written_errors(self._session.catalog, config):
            diagnostics.add_error(message, subject=self.type_name, path=(argument,))

    async def plan(self, config: Object, diagnostics: Diagnostics) -> None:
        self.validate(config, diagnostics)
        if diagnostics.failed:
            return
        async with self._session.reporting(self.type_name, diagnostics):
            target = await planned_target(self._session, config)
            if config["operation"] is UNKNOWN:
                diagnostics.add_warning(warnings.unknown_operation(target.name), subject=self.type_name)
                return
            operations = self._checked(target, config, diagnostics)
            if not diagnostics.failed:
                for message in _warnings(target, operations, config):
                    diagnostics.add_warning(message, subject=self.type_name)

    async def invoke(self, config: Object, progress: Callable[[Text | str], None], diagnostics: Diagnostics) -> None:
        self.validate(config, diagnostics)
        if diagnostics.failed:
            return
        # Data sources that are read after this must not use what was read before.
        self._session.apply_tracker.start()
        record = Progress()
        remedies: list[Text] = []

        async def on_failure(error: Exception) -> Hint:
            if record.done:
                remedies.append(tr("Do not run the action again for this error."))
                return [tr("The job itself has succeeded.")], record.job.facts
            if job := record.running_job(error):
                remedies.extend([_follow(job.instance_uid), _ONLY_IF_IT_FAILS])
                return [tr("The job may still be running, and Terraform keeps no record of it.")], job.facts
            return [_NOT_REPEATED], {}

        async with self._session.reporting(self.type_name, diagnostics, on_failure):
            await self._run(config, record, lambda line: progress(one_line(line)), diagnostics)
        if remedies:
            # The usual remedy is to apply again. A resource then picks its job up, but an action would start another.
            diagnostics[-1] = replace(diagnostics[-1], message=_with_remedies(diagnostics[-1].message, remedies))

    async def _run(
        self, config: Object, record: Progress, show: Callable[[str], None], diagnostics: Diagnostics
    ) -> None:
        target = await existing_target(self._session, config, fresh=True)
        instance, params = target.instance, WrittenParams.of(config).all
        assert instance
        operations = self._checked(target, config, diagnostics)
        if diagnostics.failed:
            return
        operation = operations[0][1] if operations else unlisted(operation_name(config["operation"]), params)
        desired = parsed_values(operation, params)
        for service in target.services:
            # No resource of this run may know the instance, whose values the job's log can quote.
            self._session.redactor.add(secrets_of_params(service, instance.params))
        if is_restore(operation):
            await self._refuse_if_running(instance, operation, desired)
        context = self._session.operation_context(instance.service_id, config, record, show)
        try:
            await run_once(context, instance.uid, operation, desired, None, unless_reached=True)
        finally:
            for message in context.notes:
                diagnostics.add_warning(message, subject=self.type_name)

    def _checked(self, target: Target, config: Object, diagnostics: Diagnostics) -> list[tuple[Service, Operation]]:
        """Checks the operation and its parameters, and returns what `matching_operations` finds."""
        name, params = operation_name(config["operation"]), WrittenParams.of(config)
        operations = matching_operations(target.services, name, target.instance)
        for service, _ in operations:
            self._session.redactor.add(secrets_of_params(service, _known(params.all)))
        errors = (param_errors(*each, params.all, params.secret, is_whole=params.is_whole) for each in operations)
        for message in min(errors, key=len, default=[]):
            diagnostics.add_error(message, subject=self.type_name, path=("params",))
        return operations

    async def _refuse_if_running(self, instance: Instance, operation: Operation, desired: Params) -> None:
        """Raises if this restore is running already, as it is after Ctrl-C. A second would only queue behind it."""
        client = self._session.client
        last = await client.operations.last(instance.uid, instance.service_id) if instance.busy else None
        if last and not last.record.finished and await is_same_job(client, last.uid, operation, desired):
            raise RefusedError(
                tr("this {operation} is running already", operation=operation.name),
                tr("Instance {name} is being restored, so nothing more was run.", name=quoted(instance.name)),
                remedies=[_follow(instance.uid)],
                facts={"instance_uid": instance.uid, "operation_uid": last.uid},
            )

    def _learn_secrets(self, config: Object) -> None:
        params = WrittenParams.of(config)
        self._session.redactor.add([*_known(params.secret).values(), *passwords_in(_known(params.public).items())])


def _warnings(target: Target, operations: list[tuple[Service, Operation]], config: Object) -> Iterator[Message]:
    name, params = operation_name(config["operation"]), WrittenParams.of(config)
    if not operations:
        assert target.instance
        yield warnings.unlisted_operation(name, target.instance)
        return
    if any(operation.loses_data for _, operation in operations):
        cause = tr("This apply runs {name}, which replaces or removes what the instance holds.", name=name)
        yield warnings.data_loss(target.name, cause)
    if len(operations) == 1:
        service, operation = operations[0]
        yield from warnings.secrets_in_plan(operation, params.public)
        yield from warnings.side_effects(service, operation, parsed_values(operation, params.all), target.instance)


def _with_remedies(message: Message, remedies: list[Text]) -> Message:
    return Message(message.headline, *message.body, remedies=remedies, facts=message.facts, doubt=message.doubt)


def _follow(instance_uid: str | None) -> Text:
    return tr("Follow it with `nubes jobs --watch {uid}`.", uid=instance_uid)


def _known(params: Params) -> Params:
    return {code: text for code, text in params.items() if text is not UNKNOWN}
