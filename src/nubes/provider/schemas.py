"""Resource schemas, from the catalogue."""

from collections.abc import Mapping

from nubes.catalog.model import Code, NamedOutput
from nubes.catalog.names import attribute_name
from nubes.catalog.resource_types import (
    AttributeSpec,
    BaseType,
    ChildType,
    InstanceType,
    ModifierType,
    OperationType,
    ResourceType,
    SubresourceType,
)
from nubes.engine.plan.diff import TRIGGERS
from nubes.plugin.schema import Attribute, Nested, Schema, Type
from nubes.provider import unfinished
from nubes.provider.write_only.arguments import with_write_only

VERSION = 2

_TEXTS: Type = ("map", "string")
_OUTPUT_TYPES: dict[str, Type] = {"string": "string", "number": "number", "list": ("list", "string")}


def _output(description: str, type_: Type = "string", *, sensitive: bool = False) -> Attribute:
    return Attribute(type_, description, computed=True, sensitive=sensitive)


def _flag(description: str) -> Attribute:
    return Attribute("bool", description, optional=True, computed=True)


def _option(description: str) -> Attribute:
    return Attribute("string", description, optional=True)


OUTPUTS = {
    "state_params": _output("The parameters as the platform reports them, with secrets masked.", _TEXTS),
    "state_params_flat": _output("The same, with one key for each leaf, as in `storageConfig[0].size`.", _TEXTS),
    "state_params_secrets": _output(
        "The values that `state_params_flat` masks, one for each leaf, as in `jsonEnv.DB_URL`.", _TEXTS, sensitive=True
    ),
    "state_out": _output("The platform's outputs, with secrets masked.", _TEXTS),
    "state_out_flat": _output("The same, with one key for each leaf, as in `internalConnect.master`.", _TEXTS),
    "state_out_secrets": _output(
        "The values that `state_out_flat` masks, under the same keys.", _TEXTS, sensitive=True
    ),
    "vault_secrets": _output("The secrets from the vault, by name.", _TEXTS, sensitive=True),
    "vault_fields": _output("The names of those secrets.", ("list", "string")),
    "vault_url": _output("The vault's address."),
    "vault_user_path": _output("The instance's path in the vault."),
}
LIMITS = {
    "operation_timeout": _option("How long to wait for this resource's jobs, as in `90m`. Default: the provider's."),
    "log_level": _option("What is shown of its jobs: `none`, `info` or `debug`. Default: the provider's."),
}
_UNFINISHED = {
    unfinished.ATTRIBUTE: _output(
        "Null, unless an apply ended before the create did. Then it is the UUID of that operation, or `unknown`."
    )
}
RUN_ID = Attribute("string", "Any text. A new value runs the operation again.", required=True)

_ADOPT = _flag("Take over an existing one with the same name, in place of an error. Default: `false`.")
_KEEP = _flag("Destroy only forgets the resource, and changes nothing in the cloud. Default: `false`.")
_REPLACE = _flag(
    "A new `resource_name` or create-only value deletes the instance and creates another, in place of an error. "
    "Default: `false`."
)
_TRIGGERS = {
    "git_revision": _option("Any text, never sent. A new value runs `redeploy`."),
    "reconcile_trigger": _option("Any text, never sent. Setting, changing or clearing it runs `reconcile`."),
}
_ANY_OPERATION = {
    "id": _output("`<instance UUID>:<operation>:<run_id>`."),
    "instance_uid": Attribute("string", "The instance's UUID.", required=True),
    "operation": Attribute("string", "Any operation that it offers, such as `restart`.", required=True),
    "run_id": RUN_ID,
    "params": Attribute(
        _TEXTS, "By the catalogue's codes, ignoring case. Wrap a secret in `sensitive()`.", optional=True
    ),
    **LIMITS,
    **_UNFINISHED,
}


def schema_of(resource_type: BaseType) -> Schema:
    if not isinstance(resource_type, ResourceType):
        return Schema(_ANY_OPERATION, "Runs one operation on an instance, and again when its inputs change.", VERSION)
    attributes = _instance(resource_type) if isinstance(resource_type, InstanceType) else _child(resource_type)
    for spec in resource_type.attributes.values():
        if len(spec.attribute) == 1:
            attributes[spec.name] = _leaf(spec)
    for code, group in resource_type.objects.items():
        members = {spec.attribute[1]: _leaf(spec) for spec in resource_type.attributes.values() if spec.code == code}
        attributes[group.attribute] = _parameter(Nested(members), group.param.about, required=group.required)
    return Schema(with_write_only(resource_type, attributes), _description(resource_type), VERSION)


def flags_of(resource_type: BaseType) -> list[str]:
    """The names of the true-or-false arguments that are no parameters."""
    parameters = {spec.attribute[0] for spec in resource_type.attributes.values()}
    return [
        name
        for name, each in schema_of(resource_type).attributes.items()
        if each.type == "bool" and name not in parameters
    ]


def settings_of(resource_type: BaseType) -> list[str]:
    """The names of the arguments that take effect as soon as the state has them."""
    desired_state = (
        ["desired_state"] if isinstance(resource_type, InstanceType) and resource_type.offers("suspend") else []
    )
    return [*flags_of(resource_type), *LIMITS, *desired_state]


def delete_flags(resource_type: InstanceType) -> Mapping[str, Code]:
    """Attribute to parameter code, for the switches of the delete operation."""
    operation = resource_type.operations.get("delete")
    params = operation.params if operation else ()
    return {param.attribute or attribute_name(param.code): param.code for param in params if param.type == "boolean"}


def triggers(resource_type: InstanceType) -> Mapping[str, str]:
    return {name: operation for name, operation in TRIGGERS.items() if resource_type.offers(operation)}


def offers_replace(resource_type: InstanceType) -> bool:
    """Whether the type has `allow_replace`. A parameter with that name keeps it."""
    is_taken = any(spec.attribute[0] == "allow_replace" for spec in resource_type.attributes.values())
    return not (resource_type.offers("suspend") or is_taken)


def named_output(output: NamedOutput, description: str) -> Attribute:
    return _output(description, _OUTPUT_TYPES[output.type])


def _instance(resource_type: InstanceType) -> dict[str, Attribute]:
    attributes = {
        "id": _output("The instance's UUID."),
        "resource_name": Attribute("string", "The display name. It cannot change.", required=True),
        "status": _output("The status in the cloud, such as `running` or `suspended`, or `unfinished create`."),
        **{output.name: named_output(output, output.about) for output in resource_type.named_outputs},
        "adopt_existing_on_create": _ADOPT,
        "keep_on_destroy": _KEEP,
        **{name: _TRIGGERS[name] for name in triggers(resource_type)},
        **{
            name: _flag(f"Sent to the delete as `{code}`. Default: `false`.")
            for name, code in delete_flags(resource_type).items()
        },
        **LIMITS,
        **OUTPUTS,
        **_UNFINISHED,
    }
    if offers_replace(resource_type):
        attributes["allow_replace"] = _REPLACE
    if resource_type.offers("suspend"):
        attributes |= {
            "suspend_on_destroy": _flag("Destroy suspends the instance, and keeps its data. Default: `true`."),
            "keep_on_destroy": _flag(f"{_KEEP.description[:-1]}, but `true` where `suspend_on_destroy = false`."),
            "desired_state": _option("`running` or `suspended`. Unset, the instance stays as it is."),
        }
    return attributes


def _child(resource_type: ChildType) -> dict[str, Attribute]:
    parent = Attribute(
        "string", f"The UUID or the name of the `nubes_{resource_type.service.name}` instance.", required=True
    )
    attributes = {resource_type.parent_attribute: parent, **LIMITS, **_UNFINISHED}
    if isinstance(resource_type, OperationType):
        unused = _flag("Has no effect. It is here for configurations of the Go provider.")
        id_ = _output("`<instance UUID>:<operation>:<run_id>`.")
        return attributes | {"id": id_, "run_id": RUN_ID, "adopt_existing_on_create": unused}
    if isinstance(resource_type, ModifierType):
        return attributes | {"id": _output(f"`<parent UUID>:{resource_type.name}`."), "keep_on_destroy": _KEEP}
    attributes |= {
        "id": _output(f"`<parent UUID>:{resource_type.name}:<key>`."),
        "adopt_existing_on_create": _ADOPT,
        "keep_on_destroy": _KEEP,
        "skip_missing_on_delete": _flag('A delete that fails with "not found" counts as done. Default: `true`.'),
    }
    if isinstance(resource_type, SubresourceType) and resource_type.generates_password:
        attributes["password"] = _output("The password that the platform made.", sensitive=True)
    return attributes


def _leaf(spec: AttributeSpec) -> Attribute:
    type_: Type = "bool" if spec.param.type == "boolean" else "number" if spec.param.is_integer else "string"
    return _parameter(type_, spec.param.about, required=spec.required, sensitive=spec.sensitive)


def _parameter(type_: Type | Nested, about: str, *, required: bool, sensitive: bool = False) -> Attribute:
    """What is left out keeps its live value, so it is computed."""
    return Attribute(type_, about, required, optional=not required, computed=not required, sensitive=sensitive)


def _description(resource_type: ResourceType) -> str:
    if isinstance(resource_type, ModifierType):
        return resource_type.definition.about
    if isinstance(resource_type, SubresourceType):
        return resource_type.info.about
    return (
        resource_type.operations["create"].about
        if isinstance(resource_type, OperationType)
        else resource_type.service.service.about
    )
