"""What must hold before a service can be served. Each problem reads "<key>: <what is wrong>"."""

import json
import re
from collections import Counter
from collections.abc import Iterator

from nubes.catalog.constraints import violation
from nubes.catalog.lint.slow_patterns import slow_input
from nubes.catalog.model import DeleteParam, Operation, Param, Service
from nubes.catalog.resource_types import ChildType, ResourceType, SubresourceType, resource_types_of

_NAME = re.compile(r"[a-z][a-z0-9_]*")
_RESERVED = frozenset({
    "connection", "count", "depends_on", "for_each", "lifecycle", "provider", "provisioner",
    "adopt_existing_on_create", "desired_state", "git_revision", "id", "keep_on_destroy", "log_level",
    "operation_timeout", "reconcile_trigger", "resource_name", "run_id", "skip_missing_on_delete",
    "state_out", "state_out_flat", "state_out_secrets", "state_params", "state_params_flat", "state_params_secrets",
    "status", "suspend_on_destroy", "vault_fields", "vault_secrets", "vault_url", "vault_user_path",
})  # fmt: skip


def problems(service: Service) -> Iterator[str]:
    """Lazy, and to be read up to its first problem: later checks rely on earlier ones."""
    if not _NAME.fullmatch(service.name):
        yield f'service.name: "{service.name}" must be lower-case letters, digits and underscores.'
    create = service.operation("create")
    if create is None or (create.kind, create.action) != ("instance", "create"):
        yield "operations: there is no operation with name: create, kind: instance and action: create."
    yield from _repeated("operations", [operation.name for operation in service.platform_operations])
    yield from _repeated("modifiers", [operation.modifier for operation in service.operations if operation.modifier])
    for index, operation in enumerate(service.operations):
        yield from _operation(service, operation, f"operations[{operation.name or index}]")
    for resource_type in resource_types_of(service):
        yield from _resource_type(resource_type)


def pattern_problem(pattern: str) -> str | None:
    try:
        text = slow_input(pattern)
    except (re.error, OverflowError) as error:
        return f"it is not a valid pattern: {error}."
    if text is None:
        return None
    return (
        f'it backtracks so badly that a value like "{text[:40]}" would stall Terraform. '
        "Rewrite it so that a text can match in one way only, or take it out."
    )


def is_attribute_name(name: str, *, nested: bool = False) -> bool:
    return bool(_NAME.fullmatch(name)) and (nested or name not in _RESERVED)


def is_json(text: str) -> bool:
    try:
        json.loads(text)
    except ValueError:
        return False
    return True


def _operation(service: Service, operation: Operation, key: str) -> Iterator[str]:
    if operation.kind == "modifier":
        yield from _modifier(service, operation, f"modifier {operation.modifier or key}")
    elif not operation.name:
        yield f"{key}.name: it is missing. Give the name that the platform has for the operation."
    elif (operation.kind == "subresource") != bool(operation.subresource):
        yield f"{key}.subresource: it must be set for kind: subresource, and for no other kind."
    yield from _repeated(f"{key}.params", [path.casefold() for path, _ in operation.walk()])
    for path, param in operation.walk():
        yield from _param(param, f"{key}.params.{path}")
        if param.names_item and all(other.subresource != param.names_item for other in service.operations):
            yield f'{key}.params.{path}.names_item: the service has no subresource "{param.names_item}".'


def _param(param: Param, key: str) -> Iterator[str]:
    if param.regex and (problem := pattern_problem(param.regex)):
        yield f"{key}.regex: {problem}"
    if param.fields and not (param.is_object or param.type == "array-map-fixed"):
        yield f"{key}.fields: only the types map, map-fixed and array-map-fixed have fields. Set its type."
    if any(field.fields for field in param.fields):
        yield f"{key}.fields: a field cannot have fields of its own. Give it the type json."
    for name, text in (("platform_adds", param.platform_adds), ("empty_means", param.empty_means)):
        if text is not None and not is_json(text):
            yield f"{key}.{name}: it is not valid JSON."
    for name, code in (("list_key", param.list_key), ("item_key", param.item_key)):
        if code and param.fields and not param.field(code):
            yield f'{key}.{name}: "{code}" is not one of its fields.'


def _modifier(service: Service, modifier: Operation, key: str) -> Iterator[str]:
    modify = service.operation(modifier.action)
    if not modifier.modifier:
        yield f"{key}: modifier: it is missing. Give the modifier a name."
    if modify is None:
        yield f'{key}: action: the service has no operation "{modifier.action}".'
        return
    if not modifier.params:
        yield f"{key}: params: it is empty. List the fields that the modifier manages."
    for param in modifier.params:
        if not modify.param(param.code):
            yield f'{key}: params: "{param.code}" is not a parameter of {modify.name}.'
    if modifier.parent_attribute and not is_attribute_name(modifier.parent_attribute):
        yield f'{key}: parent_attribute: "{modifier.parent_attribute}" cannot be an attribute name. Choose another.'
    if modifier.delete_strategy == "inverse" and not modifier.delete_params:
        yield f"{key}: delete_params: delete_strategy inverse needs the values that undo the modifier."
    for inverse in modifier.delete_params:
        own, base = modifier.param(inverse.code), modify.param(inverse.code)
        if own is None or base is None:
            codes = ", ".join(param.code for param in modifier.params)
            yield f'{key}: delete_params: the code "{inverse.code}" is not one of its params: {codes}.'
        else:
            yield from (f"{key}: delete_params.{inverse.code}: {text}" for text in _inverse(inverse, own, base))


def _inverse(inverse: DeleteParam, own: Param, base: Param) -> Iterator[str]:
    if (inverse.value is None) == (inverse.each is None):
        yield "give either value or each."
    if inverse.value is not None:
        yield from filter(None, (violation(param, inverse.value) for param in (own, base)))
    if inverse.each is not None and not (own.list_key or base.list_key):
        yield "each needs a list parameter with a list_key."
    for code, value in (inverse.each or {}).items():
        field = own.field(code) or base.field(code)
        if problem := (violation(field, value) if field else "it is not a field of the list."):
            yield f"each.{code}: {problem}"


def _resource_type(resource_type: ResourceType) -> Iterator[str]:
    reserved = _RESERVED | ({resource_type.parent_attribute} if isinstance(resource_type, ChildType) else set())
    if not _NAME.fullmatch(resource_type.type_name):
        yield f"{resource_type.type_name}: the name must be lower-case letters, digits and underscores."
    for spec in resource_type.attributes.values():
        if spec.attribute[0] in reserved or not all(map(_NAME.fullmatch, spec.attribute)):
            yield f'{spec.path}: "{spec.name}" cannot be an attribute name. Give it another with the key attribute.'
        for key, path in (("minimum_while", spec.param.minimum_while), ("name_of", spec.param.name_of)):
            if path and path not in resource_type.attributes:
                yield f'{spec.path}.{key}: "{path}" is not a parameter of {resource_type.type_name}.'
    yield from _repeated(
        f"attributes of {resource_type.type_name}", [spec.name for spec in resource_type.attributes.values()]
    )
    if isinstance(resource_type, SubresourceType):
        if "create" not in resource_type.operations:
            yield f"subresource {resource_type.name}: it has no operation with the action create or add."
        for key, codes in (("key", resource_type.key), ("distinct_by", resource_type.info.distinct_by)):
            for code in codes:
                if code not in resource_type.attributes:
                    yield f'subresources.{resource_type.name}.{key}: "{code}" is not one of its parameters.'


def _repeated(key: str, names: list[str]) -> Iterator[str]:
    return (f'{key}: "{name}" occurs more than once.' for name, times in Counter(names).items() if times > 1)
