"""The table rows for a resource's parameters: type, default, what a change does, and limits."""

from collections.abc import Iterator

from nubes.catalog.catalog import Catalog
from nubes.catalog.constraints import lowest
from nubes.catalog.model import Param
from nubes.catalog.resource_types import (
    AttributeSpec,
    InstanceType,
    ModifierType,
    OperationType,
    ResourceType,
    SubresourceType,
)
from nubes.catalog.write_only import write_only_specs
from scripts.docgen.markdown import code, codes, resource_link, sentence, text

_JSON_SHAPES = {"json": "JSON", "array": "JSON list", "array-map-fixed": "JSON list"}


def rows(catalog: Catalog, resource_type: ResourceType) -> Iterator[list[str]]:
    """Each leaf, and after a JSON one the keys that it may hold."""
    for spec in resource_type.attributes.values():
        param = spec.param
        notes = [sentence(param.about), _limits_by_operation(spec), *_behaviour_notes(catalog, resource_type, param)]
        type_ = _type(param) + (", sensitive" if spec.sensitive else "")
        yield [
            code(spec.name),
            type_,
            _default(resource_type, spec),
            _change(resource_type, spec),
            " ".join(filter(None, notes)),
        ]
        for field in param.fields:
            name = f"{spec.name}{'[]' if param.is_list else ''}.{field.code}"
            notes = [sentence(field.about), _limits(field), *_behaviour_notes(catalog, resource_type, field)]
            default = _value(field) or ("**required**" if field.required else "")
            yield [f"↳ {code(name)}", _type(field), default, "", " ".join(filter(None, notes))]


def _type(param: Param) -> str:
    if param.is_json:
        return _JSON_SHAPES.get(param.type, "JSON object")
    return "bool" if param.type == "boolean" else "number" if param.is_integer else "string"


def _default(resource_type: ResourceType, spec: AttributeSpec) -> str:
    param = spec.param
    if spec.required:
        pair = next((each for each in write_only_specs(resource_type) if each.secret is spec), None)
        return f"**required**, or {code(pair.value)}" if pair else "**required**"
    if isinstance(resource_type, ModifierType) or "create" not in spec.by_role:
        return ""
    if param.name_of:
        return f"the name of {code(resource_type.attributes[param.name_of].name)}"
    if param.if_omitted == "warn":
        return _value(param) or "advised"
    return _value(param) or ("**required** to create" if param.required or param.if_omitted else "")


def _value(param: Param) -> str:
    if param.random_default is not None:
        return f"{code(param.random_default)} and random letters" if param.random_default else "random letters"
    return code(param.default) if param.default else ""


def _change(resource_type: ResourceType, spec: AttributeSpec) -> str:
    if isinstance(resource_type, OperationType):
        return "runs again"
    if isinstance(resource_type, SubresourceType) and resource_type.forces_replacement(spec):
        return "replaces"
    if spec.by_role.keys() == {"delete"}:
        return "for destroy"
    if not spec.create_only:
        return "can only grow" if spec.param.grow_only else "in place"
    redeploy = resource_type.service.operation("redeploy") if isinstance(resource_type, InstanceType) else None
    return "with `git_revision`" if redeploy and spec.path in dict(redeploy.walk()) else "**create-only**"


def _limits_by_operation(spec: AttributeSpec) -> str:
    first, later = _limits(spec.param), _limits(spec.by_role.get("modify", spec.param))
    return first if not later or sorted(later) == sorted(first) else f"{first} On a change: {later}".strip()


def _limits(param: Param) -> str:
    limits = []
    if param.values and not (param.type == "boolean" and len(param.values) > 1):
        choice = "Any of" if param.is_list else "One of" if len(param.values) > 1 else "Only"
        limits.append(f"{choice} {codes(param.values)}.")
    elif param.is_integer:
        limits.append(f"At least {lowest(param)}." if param.max is None else f"From {lowest(param)} to {param.max}.")
    if param.max_length is not None:
        limits.append(f"{param.min_length or 0} to {param.max_length} characters.")
    elif param.min_length:
        limits.append(f"At least {param.min_length} characters.")
    if param.regex:
        limits.append(f"Form: {text(param.regex_hint)}." if param.regex_hint else f"Pattern: {code(param.regex)}.")
    return " ".join(limits)


def _behaviour_notes(catalog: Catalog, resource_type: ResourceType, param: Param) -> Iterator[str]:
    if param.ref in catalog.instances:
        yield f"The UUID or the name of a {resource_link(catalog.instances[param.ref].type_name)}."
    if param.realm:
        yield "The choice varies by account: see [`nubes_service`](../data-sources/service.md)."
    if param.unique_scope:
        yield "Unique under its parent." if param.unique_scope == "parent" else "Unique over all services."
    if param.comma_form:
        yield "You can also write it as `a,b`."
    if param.unreadable:
        yield "The platform does not return it, so drift does not show."
    if param.platform_adds:
        yield f"The platform adds {code(param.platform_adds)}, which is no drift."
    if param.empty_means:
        yield f"Empty means {code(param.empty_means)}."
    if param.unmanaged_when_empty:
        yield "An empty value means that Terraform does not manage it."
    if switch := resource_type.attributes.get(param.minimum_while or ""):
        yield f"While {code(switch.name)} is true, this is a minimum: a larger value in the cloud is no drift."
    yield from _comparison_notes(param)


def _comparison_notes(param: Param) -> Iterator[str]:
    """Says where the provider compares a value otherwise than as plain text."""
    if param.autoscaled_while:
        yield f"While {code(param.autoscaled_while)} is true, the autoscaler's number is no drift."
    if key := param.key_field:
        order = ", in any order" if param.list_key else ""
        yield f"Entries are matched by {code(key.code)}{order}."
    if param.is_free_map:
        yield "Keys and values are compared exactly."
    if param.dns_name:
        yield "Case and a last dot are ignored."
    if param.dns_zone:
        yield "The name may be relative to the zone or full, and `@` is the zone itself."
    if param.dns_type:
        yield "It is compared as a name server would compare it."
