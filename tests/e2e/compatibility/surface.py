"""The public surface as plain data, and the ways in which a later one can break an earlier one."""

import typer

from nubes.cli.app import app

_SECTIONS = {
    "resource_schemas": "resource ",
    "data_source_schemas": "data ",
    "ephemeral_resource_schemas": "ephemeral ",
    "action_schemas": "action ",
    "list_resource_schemas": "list ",
}
# An older one leaves out some of the sections.
TERRAFORM = "1.15"


def schemas(workspace):
    """For each block, each attribute's path with its type and marks, as Terraform itself reports them."""
    (provider,) = workspace.run("providers", "schema", "-json").json()["provider_schemas"].values()
    blocks = {prefix + name: each for key, prefix in _SECTIONS.items() for name, each in provider[key].items()}
    return {
        name: dict(_attributes(each["block"])) for name, each in ({"provider": provider["provider"]} | blocks).items()
    }


def commands(command=None, name="nubes"):
    command = command or typer.main.get_command(app)
    found = {name: sorted(flag for param in command.params for flag in param.opts + param.secondary_opts)}
    for word, inner in getattr(command, "commands", {}).items():
        found |= commands(inner, f"{name} {word}")
    return found


def schema_breaks(released, current):
    for block, attributes in released.items():
        if block not in current:
            yield f"{block} is gone"
            continue
        for path, now in current[block].items():
            is_new = path not in attributes and ("." not in path or path.rpartition(".")[0] in attributes)
            if is_new and "required" in now.split():
                yield f"{block}: {path} is new and required"
        for path, then in attributes.items():
            if not _still_fits(then, current[block].get(path)):
                yield f"{block}: {path} was `{then}`, and is `{current[block].get(path, 'gone')}`"


def _still_fits(then, now):
    if now is None:
        return False
    (old_type, *old), (new_type, *new) = then.split(), now.split()
    # A new sensitive mark breaks every output that shows the attribute.
    gained = {"required", "sensitive"} & set(new) - set(old)
    can_be_set = {"required", "optional"} & set(new) or not {"required", "optional"} & set(old)
    return old_type == new_type and not gained and bool(can_be_set)


def _attributes(holder, prefix=""):
    for name, attribute in sorted(holder.get("attributes", {}).items()):
        nested = attribute.get("nested_type")
        type_ = f"{nested['nesting_mode']}-object" if nested else attribute["type"]
        marks = [mark for mark in ("required", "optional", "computed", "sensitive") if attribute.get(mark)]
        yield prefix + name, " ".join([type_ if isinstance(type_, str) else "-of-".join(type_), *marks])
        yield from _attributes(nested or {}, f"{prefix}{name}.")
