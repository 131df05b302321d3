"""Decides which operations the action runs, and whether their parameters are right."""

from collections.abc import Collection, Iterable, Iterator
from difflib import get_close_matches
from typing import Any

from msgspec.structs import replace

from nubes.api.errors import RefusedError
from nubes.api.models import Instance
from nubes.catalog.model import Operation, Param, Params, Service, ValuePath
from nubes.catalog.resource_types import AttributeSpec
from nubes.common.json_values import lookup
from nubes.common.messages import Message, tr
from nubes.common.sentinels import UNKNOWN
from nubes.common.terminal import one_line, quoted
from nubes.values.codec import parse
from nubes.values.validation import Problem, problems

_ALIASES = {"backup": "create_backup"}
_REMOVING = ("delete", "remove")
_SYNC = tr("If it is new on the platform, run `nubes catalog sync` and point NUBES_CATALOG_PATH at the result.")


def operation_name(written: str) -> str:
    """The platform's name for the operation."""
    name = written.strip().lower()
    return _ALIASES.get(name, name)


def refusal(name: str, operation: Operation | None = None) -> Message | None:
    """Why the action does not run this operation. Without the catalogue's `operation`, its name decides."""
    summary = tr("{operation} cannot be run as an action", operation=one_line(name))
    if name in ("create", "delete"):
        return Message(
            summary,
            tr("An instance is created and deleted by its resource, so that the state keeps track of it."),
            remedies=[tr("Add or remove the instance's resource. Import one that no configuration manages yet.")],
        )
    if name.partition("_")[0] in _REMOVING or (operation and operation.action in _REMOVING):
        return Message(
            summary,
            tr("It removes an object that a resource may own, with none of the checks of a destroy."),
            remedies=[
                tr("Remove the object's resource from the configuration. Import one that has no resource yet."),
                tr("Or run the operation with the resource nubes_service_operation."),
            ],
        )
    return None


def matching_operations(
    services: Collection[Service], name: str, instance: Instance | None
) -> list[tuple[Service, Operation]]:
    """The operation in each of these services that has it. The list is empty if only the instance offers it.

    Raises RefusedError if there is nothing that the action may run.
    """
    found = [(service, operation) for service in services if (operation := service.operation(name))]
    if not found and not (instance and instance.offer(name)):
        raise RefusedError(_no_such_operation(services, name, instance))
    if refused := refusal(name, found[0][1] if found else None):
        raise RefusedError(refused)
    return found


def param_errors(
    service: Service, operation: Operation, params: Params, secret: Collection[str], *, is_whole: bool
) -> list[Message]:
    """What the platform would refuse. `secret` has the codes whose values no message may quote.

    Without `is_whole`, further parameters may come at apply, so none is missing.
    """
    errors = []
    for code, text in params.items():
        param = operation.param(code)
        if param is None:
            errors.append(_no_such_param(operation, code))
            continue
        for problem in _problems(param, text, is_secret=code in secret):
            errors.append(Message(tr("{where} is not valid", where=problem.where), problem.with_place))
    # A misspelled parameter is not missing too.
    if is_whole and not errors and (missing := list(_missing(service, operation, params))):
        errors.append(
            Message(
                tr("{operation} needs more parameters", operation=operation.name),
                remedies=[tr("Add to params: {codes}.", codes=", ".join(missing))],
            )
        )
    return errors


def _problems(param: Param, text: Any, *, is_secret: bool) -> list[Problem]:
    param = _without_references(param)
    spec = AttributeSpec(
        path=ValuePath(param.code),
        attribute=("params", param.code),
        param=param,
        by_role={"create": param},
        required=False,
        sensitive=is_secret or param.holds_secret,
    )
    return problems(spec, text, "create")


def _without_references(param: Param) -> Param:
    """The parameter as the platform takes it. A resource may name another instance, but `params` needs its UUID."""
    return replace(param, ref=None, fields=tuple(map(_without_references, param.fields)))


def _missing(service: Service, operation: Operation, params: Params) -> Iterator[str]:
    """The required values that have no default, and that the instance's own parameters cannot supply."""
    forms = [] if operation.subresource else [service.operation("create"), service.operation("modify")]
    inherited = {path for form in forms if form for path, _ in form.walk()}

    def is_needed(path: str, param: Param) -> bool:
        return param.required and param.default is None and path not in inherited

    for param in operation.params:
        value = parse(param, lookup(params, param.code))
        if not param.is_object:
            if value is None and is_needed(param.code, param):
                yield param.code
        elif value is not UNKNOWN and (param.required or value is not None):
            for field in param.fields:
                path = f"{param.code}.{field.code}"
                if lookup(value, field.code) is None and is_needed(path, field):
                    yield path


def _no_such_operation(services: Collection[Service], name: str, instance: Instance | None) -> Message:
    known: dict[str, Operation | None] = {}
    if instance:
        known |= dict.fromkeys(one_line(offer.operation) for offer in instance.available_operations or ())
    known |= {operation.name: operation for service in services for operation in service.platform_operations}
    valid = sorted(each for each, operation in known.items() if refusal(each, operation) is None)
    summary = tr("there is no operation {name}", name=quoted(name))
    if not valid:
        return Message(summary, tr("The service has no operation that an action can run."), remedies=[_SYNC])
    if len(services) <= 1:
        cause = tr("An action can run these on the instance: {names}.", names=", ".join(valid))
    else:
        cause = tr("No service has it.")
    return Message(summary, cause, remedies=[tr("The nearest is {nearest}.", nearest=_nearest(name, valid)), _SYNC])


def _no_such_param(operation: Operation, code: str) -> Message:
    summary = tr("{operation} has no parameter {code}", operation=operation.name, code=quoted(code))
    codes = [param.code for param in operation.params]
    if not codes:
        return Message(summary, tr("It takes none."), remedies=[tr("Leave params out."), _SYNC])
    nearest = tr("The nearest is {nearest}.", nearest=_nearest(code, codes))
    return Message(summary, tr("It takes these: {codes}.", codes=", ".join(codes)), remedies=[nearest, _SYNC])


def _nearest(written: str, valid: Iterable[str]) -> str:
    by_folded = {name.casefold(): name for name in valid}
    return by_folded[get_close_matches(written.casefold(), by_folded, n=1, cutoff=0)[0]]
