"""What must hold before a service can be served. Each problem starts with its key in the file."""

import json
import re
from collections import Counter
from collections.abc import Iterator

from nubes.catalog.constraints import violation
from nubes.catalog.loading.service_checks import check_problems
from nubes.catalog.model import OUTPUT_GROUPS, DeleteParam, Operation, Param, Service
from nubes.catalog.resource_types import ChildType, ResourceType, SubresourceType, resource_types_of
from nubes.catalog.typed import located
from nubes.common.messages import Text, tr

_NAME = re.compile(r"[a-z][a-z0-9_]*")
_RESERVED = frozenset({
    "connection", "count", "depends_on", "for_each", "lifecycle", "provider", "provisioner",
    "adopt_existing_on_create", "desired_state", "git_revision", "id", "keep_on_destroy", "log_level",
    "operation_timeout", "reconcile_trigger", "resource_name", "run_id", "skip_missing_on_delete",
    "state_out", "state_out_flat", "state_out_secrets", "state_params", "state_params_flat", "state_params_secrets",
    "status", "suspend_on_destroy", "vault_fields", "vault_secrets", "vault_url", "vault_user_path",
})  # fmt: skip
# An output is an attribute of the data source nubes_instance too.
_RESERVED_FOR_OUTPUTS = frozenset({
    "allow_replace", "operations", "resource_type", "service", "service_id", "status_raw", "unfinished_create",
    "vault",
})  # fmt: skip


def problems(service: Service) -> Iterator[Text]:
    """Yields what is wrong with a service. Read only the first problem: later checks rely on earlier ones."""
    if not _NAME.fullmatch(service.name):
        problem = tr('"{name}" must be lower-case letters, digits and underscores.', name=service.name)
        yield located("service.name", problem)
    create = service.operation("create")
    if create is None or (create.kind, create.action) != ("instance", "create"):
        yield located("operations", tr("there is no operation with name: create, kind: instance and action: create."))
    yield from _repeated("operations", [operation.name for operation in service.platform_operations])
    yield from _repeated("modifiers", [operation.modifier for operation in service.operations if operation.modifier])
    for key, operation in operations_by_key(service):
        yield from _operation_problems(service, operation, key)
    for resource_type in resource_types_of(service):
        yield from _resource_type_problems(resource_type)
    yield from _output_problems(service)
    yield from _repeated("checks", [check.name for check in service.checks])
    yield from check_problems(service)


def operations_by_key(service: Service) -> Iterator[tuple[str, Operation]]:
    """Yields each operation and modifier with the key that names it in a message."""
    for index, operation in enumerate(service.operations):
        yield f"operations[{operation.name or index}]", operation


def is_attribute_name(name: str, *, nested: bool = False) -> bool:
    return bool(_NAME.fullmatch(name)) and (nested or name not in _RESERVED)


def is_json(text: str) -> bool:
    try:
        json.loads(text)
    except ValueError:
        return False
    return True


def _operation_problems(service: Service, operation: Operation, key: str) -> Iterator[Text]:
    if operation.kind == "modifier":
        for problem in _modifier_problems(service, operation):
            yield located(f"modifier {operation.modifier or key}", problem)
    elif not operation.name:
        yield located(f"{key}.name", tr("it is missing. Give the name that the platform has for the operation."))
    elif (operation.kind == "subresource") != bool(operation.subresource):
        yield located(f"{key}.subresource", tr("it must be set for kind: subresource, and for no other kind."))
    yield from _repeated(f"{key}.params", [path.casefold() for path, _ in operation.walk()])
    for path, param in operation.walk():
        yield from _param_problems(service, param, f"{key}.params.{path}")


def _param_problems(service: Service, param: Param, key: str) -> Iterator[Text]:
    if param.regex:
        try:
            re.compile(param.regex)
        except (re.error, OverflowError) as error:
            yield located(f"{key}.regex", tr("it is not a valid pattern: {error}.", error=error))
    if param.fields and not (param.is_object or param.type == "array-map-fixed"):
        problem = tr("only the types map, map-fixed and array-map-fixed have fields. Set its type.")
        yield located(f"{key}.fields", problem)
    if any(field.fields for field in param.fields):
        yield located(f"{key}.fields", tr("a field cannot have fields of its own. Give it the type json."))
    for name, text in (("platform_adds", param.platform_adds), ("empty_means", param.empty_means)):
        if text is not None and not is_json(text):
            yield located(f"{key}.{name}", tr("it is not valid JSON."))
    for name, code in (("list_key", param.list_key), ("item_key", param.item_key)):
        if code and param.fields and not param.field(code):
            yield located(f"{key}.{name}", tr('"{code}" is not one of its fields.', code=code))
    if param.names_item and all(other.subresource != param.names_item for other in service.operations):
        yield located(f"{key}.names_item", tr('the service has no subresource "{name}".', name=param.names_item))


def _modifier_problems(service: Service, modifier: Operation) -> Iterator[Text]:
    modify = service.operation(modifier.action)
    if not modifier.modifier:
        yield located("modifier", tr("it is missing. Give the modifier a name."))
    if modify is None:
        yield located("action", tr('the service has no operation "{name}".', name=modifier.action))
        return
    if not modifier.params:
        yield located("params", tr("it is empty. List the fields that the modifier manages."))
    for param in modifier.params:
        if not modify.param(param.code):
            yield located("params", tr('"{code}" is not a parameter of {name}.', code=param.code, name=modify.name))
    if modifier.parent_attribute and not is_attribute_name(modifier.parent_attribute):
        problem = tr('"{name}" cannot be an attribute name. Choose another.', name=modifier.parent_attribute)
        yield located("parent_attribute", problem)
    if modifier.delete_strategy == "inverse" and not modifier.delete_params:
        yield located("delete_params", tr("delete_strategy inverse needs the values that undo the modifier."))
    for inverse in modifier.delete_params:
        own, base = modifier.param(inverse.code), modify.param(inverse.code)
        if own is None or base is None:
            codes = ", ".join(param.code for param in modifier.params)
            problem = tr('the code "{code}" is not one of its params: {codes}.', code=inverse.code, codes=codes)
            yield located("delete_params", problem)
            continue
        for reason in _inverse_problems(inverse, own, base):
            yield located(f"delete_params.{inverse.code}", reason)


def _inverse_problems(inverse: DeleteParam, own: Param, base: Param) -> Iterator[Text | str]:
    """Checks an entry of delete_params against the modifier's `own` parameter, and the `base` one of its operation."""
    if (inverse.value is None) == (inverse.each is None):
        yield tr("give either value or each.")
    if inverse.value is not None:
        for param in (own, base):
            if problem := violation(param, inverse.value):
                yield problem
    if inverse.each is None:
        return
    if not (own.list_key or base.list_key):
        yield tr("each needs a list parameter with a list_key.")
    for code, value in inverse.each.items():
        field = own.field(code) or base.field(code)
        if field is None:
            yield located(f"each.{code}", tr("it is not a field of the list."))
        elif problem := violation(field, value):
            yield located(f"each.{code}", problem)


def _resource_type_problems(resource_type: ResourceType) -> Iterator[Text]:
    type_name = resource_type.type_name
    reserved = set(_RESERVED)
    if isinstance(resource_type, ChildType):
        reserved.add(resource_type.parent_attribute)
    if not _NAME.fullmatch(type_name):
        yield located(type_name, tr("the name must be lower-case letters, digits and underscores."))
    for spec in resource_type.attributes.values():
        if spec.attribute[0] in reserved or not all(map(_NAME.fullmatch, spec.attribute)):
            problem = tr(
                '"{name}" cannot be an attribute name. Give it another with the key attribute.', name=spec.name
            )
            yield located(spec.path, problem)
        for key, path in (("minimum_while", spec.param.minimum_while), ("name_of", spec.param.name_of)):
            if path and path not in resource_type.attributes:
                problem = tr('"{code}" is not a parameter of {name}.', code=path, name=type_name)
                yield located(f"{spec.path}.{key}", problem)
    yield from _repeated(f"{type_name}.attributes", [spec.name for spec in resource_type.attributes.values()])
    if isinstance(resource_type, SubresourceType):
        yield from _subresource_problems(resource_type)


def _subresource_problems(subresource: SubresourceType) -> Iterator[Text]:
    if "create" not in subresource.operations:
        yield located(f"subresource {subresource.name}", tr("it has no operation with the action create or add."))
    for key, codes in (("key", subresource.key), ("distinct_by", subresource.info.distinct_by)):
        for code in codes:
            if code not in subresource.attributes:
                problem = tr('"{code}" is not one of its parameters.', code=code)
                yield located(f"subresources.{subresource.name}.{key}", problem)


def _output_problems(service: Service) -> Iterator[Text]:
    yield from _repeated("named_outputs", [output.name for output in service.named_outputs])
    for output in service.named_outputs:
        key = f"named_outputs[{output.name}]"
        if not is_attribute_name(output.name) or output.name in _RESERVED_FOR_OUTPUTS:
            yield located(f"{key}.name", tr('"{name}" cannot be an attribute name. Choose another.', name=output.name))
        if not output.paths:
            yield located(f"{key}.paths", tr("it is empty. List the keys of state_out_flat that may hold the value."))
        if output.type != "string" and any(":" in path for path in output.paths):
            yield located(f"{key}.paths", tr("only an output of the type string can join two keys."))
    choices = [*OUTPUT_GROUPS, *(output.name for output in service.named_outputs)]
    for key, operation in operations_by_key(service):
        lists = {f"{key}.params.{path}": param.changes_outputs for path, param in operation.walk()}
        for place, names in (lists | {key: operation.changes_outputs}).items():
            for name in sorted(set(names or ()) - set(choices)):
                problem = tr('"{value}" is not one of {choices}.', value=name, choices=", ".join(choices))
                yield located(f"{place}.changes_outputs", problem)


def _repeated(key: str, names: list[str]) -> Iterator[Text]:
    for name, times in Counter(names).items():
        if times > 1:
            yield located(key, tr('"{name}" occurs more than once.', name=name))
