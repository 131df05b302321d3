"""Resource schemas, from the catalogue."""

from collections.abc import Mapping

from nubes.catalog.names import attribute_name
from nubes.catalog.resource_types import ActionKind, ChildKind, InstanceKind, Kind, Leaf, ModifierKind, SubresourceKind
from nubes.engine.apply.operations import SERVICE_OPERATION
from nubes.engine.plan.diff import TRIGGERS
from nubes.plugin.schema import Attribute, Nested, Schema, Type
from nubes.provider import unfinished

VERSION = 2

_TEXTS: Type = ("map", "string")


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
    "log_level": _option("What `TF_LOG` shows of its jobs: `none`, `info` or `debug`. Default: the provider's."),
}
_UNFINISHED = {
    unfinished.ATTRIBUTE: _output(
        "Null, unless an apply ended before the create did. Then it is the UUID of that operation, or `unknown`."
    )
}
RUN_ID = Attribute("string", "Any text. A new value runs the operation again.", required=True)

_ADOPT = _flag("Take over an existing one with the same name, in place of an error. Default: `false`.")
_KEEP = _flag("Destroy only forgets the resource, and changes nothing in the cloud. Default: `false`.")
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
        _TEXTS, "By the catalogue's codes, in any case. Wrap a secret in `sensitive()`.", optional=True
    ),
    **LIMITS,
    **_UNFINISHED,
}


def schema_of(kind: Kind) -> Schema:
    if kind is SERVICE_OPERATION:
        return Schema(_ANY_OPERATION, "Runs one operation on an instance, and again when its inputs change.", VERSION)
    attributes = _instance(kind) if isinstance(kind, InstanceKind) else _child(kind)
    for leaf in kind.leaves.values():
        if len(leaf.attribute) == 1:
            attributes[leaf.name] = _leaf(leaf)
    for code, group in kind.groups.items():
        members = {leaf.attribute[1]: _leaf(leaf) for leaf in kind.leaves.values() if leaf.code == code}
        attributes[group.attribute] = _parameter(Nested(members), group.param.about, required=group.required)
    return Schema(attributes, _description(kind), VERSION)


def flags_of(kind: Kind) -> list[str]:
    """The names of the true-or-false arguments that are no parameters."""
    parameters = {leaf.attribute[0] for leaf in kind.leaves.values()}
    return [name for name, each in schema_of(kind).attributes.items() if each.type == "bool" and name not in parameters]


def settings_of(kind: Kind) -> list[str]:
    """The names of the arguments that take effect as soon as the state has them."""
    desired_state = ["desired_state"] if isinstance(kind, InstanceKind) and kind.offers("suspend") else []
    return [*flags_of(kind), *LIMITS, *desired_state]


def delete_flags(kind: InstanceKind) -> Mapping[str, str]:
    """Attribute to parameter code, for the switches of the delete operation."""
    operation = kind.operations.get("delete")
    params = operation.params if operation else ()
    return {param.attribute or attribute_name(param.code): param.code for param in params if param.type == "boolean"}


def triggers(kind: InstanceKind) -> Mapping[str, str]:
    return {name: operation for name, operation in TRIGGERS.items() if kind.offers(operation)}


def _instance(kind: InstanceKind) -> dict[str, Attribute]:
    attributes = {
        "id": _output("The instance's UUID."),
        "resource_name": Attribute("string", "The display name. It cannot change.", required=True),
        "status": _output("The status in the cloud, such as `running` or `suspended`, or `unfinished create`."),
        "adopt_existing_on_create": _ADOPT,
        "keep_on_destroy": _KEEP,
        **{name: _TRIGGERS[name] for name in triggers(kind)},
        **{
            name: _flag(f"Sent to the delete as `{code}`. Default: `false`.")
            for name, code in delete_flags(kind).items()
        },
        **LIMITS,
        **OUTPUTS,
        **_UNFINISHED,
    }
    if kind.offers("suspend"):
        attributes |= {
            "suspend_on_destroy": _flag("Destroy suspends the instance, and keeps its data. Default: `true`."),
            "keep_on_destroy": _flag(f"{_KEEP.description[:-1]}, but `true` where `suspend_on_destroy = false`."),
            "desired_state": _option("`running` or `suspended`. Unset, the instance stays as it is."),
        }
    return attributes


def _child(kind: Kind) -> dict[str, Attribute]:
    assert isinstance(kind, ChildKind)
    parent = Attribute("string", f"The UUID or the name of the `nubes_{kind.service.name}` instance.", required=True)
    attributes = {kind.parent_attribute: parent, **LIMITS, **_UNFINISHED}
    if isinstance(kind, ActionKind):
        unused = _flag("Has no effect. It is here for configurations of the Go provider.")
        id_ = _output("`<instance UUID>:<operation>:<run_id>`.")
        return attributes | {"id": id_, "run_id": RUN_ID, "adopt_existing_on_create": unused}
    if isinstance(kind, ModifierKind):
        return attributes | {"id": _output(f"`<parent UUID>:{kind.name}`."), "keep_on_destroy": _KEEP}
    attributes |= {
        "id": _output(f"`<parent UUID>:{kind.name}:<key>`."),
        "adopt_existing_on_create": _ADOPT,
        "keep_on_destroy": _KEEP,
        "skip_missing_on_delete": _flag('A delete that fails with "not found" counts as done. Default: `true`.'),
    }
    if isinstance(kind, SubresourceKind) and kind.generates_password:
        attributes["password"] = _output("The password that the platform made.", sensitive=True)
    return attributes


def _leaf(leaf: Leaf) -> Attribute:
    type_: Type = "bool" if leaf.param.type == "boolean" else "number" if leaf.param.is_integer else "string"
    return _parameter(type_, leaf.param.about, required=leaf.required, sensitive=leaf.sensitive)


def _parameter(type_: Type | Nested, about: str, *, required: bool, sensitive: bool = False) -> Attribute:
    """What is left out keeps its live value, so it is computed."""
    return Attribute(type_, about, required, optional=not required, computed=not required, sensitive=sensitive)


def _description(kind: Kind) -> str:
    if isinstance(kind, ModifierKind):
        return kind.definition.about
    if isinstance(kind, SubresourceKind):
        return kind.info.about
    return kind.operations["create"].about if isinstance(kind, ActionKind) else kind.service.service.about
