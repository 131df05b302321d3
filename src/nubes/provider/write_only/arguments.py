"""The schema of `x_wo` and `x_wo_version`, and the check of how they are written."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from nubes.catalog.resource_types import ResourceType
from nubes.catalog.write_only import WriteOnlySpec, write_only_specs
from nubes.common.messages import Message, tr
from nubes.common.sentinels import UNKNOWN
from nubes.plugin.schema import Attribute, Object

LACKS_CREDENTIALS = Message(
    tr("its write-only value is not sent"),
    tr("A nubes_credentials of this apply has found nothing, and the value may be built from it."),
    remedies=[tr("Do what the warning about that nubes_credentials says, and apply again.")],
)


def with_write_only(resource_type: ResourceType, attributes: Mapping[str, Attribute]) -> dict[str, Attribute]:
    """The attributes, with the write-only pair of each secret. A required secret becomes one of two choices."""
    extended = dict(attributes)
    for spec in write_only_specs(resource_type):
        plain = attributes[spec.plain]
        if plain.required:
            about = f"{plain.description.rstrip('.')}. Set this or `{spec.value}`.".removeprefix(". ")
            extended[spec.plain] = replace(plain, description=about, required=False, optional=True, computed=True)
        extended[spec.value] = Attribute(
            plain.type,
            f"In place of `{spec.plain}`, and kept in no plan and no state. Needs `{spec.version}`, and Terraform or "
            "OpenTofu 1.11.",
            optional=True,
            sensitive=True,
            write_only=True,
        )
        extended[spec.version] = Attribute(
            "number",
            f"A new number counts as a change of `{spec.plain}` to the value of `{spec.value}`.",
            optional=True,
        )
    return extended


def misuses(spec: WriteOnlySpec, config: Object) -> Iterator[Message]:
    """What is wrong with the choice among the three arguments. An unknown one may yet turn out null."""
    names = {"plain": spec.plain, "value": spec.value, "version": spec.version}
    unset = {name for name in names.values() if config[name] is None}
    known = {name for name in names.values() if name not in unset and config[name] is not UNKNOWN}
    if spec.plain in known and spec.value in known:
        yield Message(
            tr("{plain} and {value} are both set", plain=spec.plain, value=spec.value),
            remedies=[
                tr("To keep the secret out of the state, remove {plain}.", plain=spec.plain),
                tr("Otherwise remove {value} and {version}.", value=spec.value, version=spec.version),
            ],
        )
    elif spec.value in known and spec.version in unset:
        yield Message(
            tr("{value} needs {version}", value=spec.value, version=spec.version),
            tr("Terraform does not store a write-only value, so only the version can tell that it has changed."),
            remedies=[tr("Add {version} = 1, and raise the number to send a new value.", version=spec.version)],
        )
    elif spec.version in known and spec.value in unset:
        yield Message(
            tr("{version} needs {value}", value=spec.value, version=spec.version),
            remedies=[tr("Set {value}, or remove {version}.", value=spec.value, version=spec.version)],
        )


def missing_at_create(spec: WriteOnlySpec, config: Object) -> Message | None:
    """The error for a required secret that is set in neither way."""
    is_set = config[spec.plain] is not None or config[spec.version] is not None
    if is_set or not spec.secret.required:
        return None
    return Message(
        tr("{plain} is not set", plain=spec.plain),
        remedies=[
            tr("Set {plain}.", plain=spec.plain),
            tr("To keep it out of the state, set {value} and {version}.", value=spec.value, version=spec.version),
        ],
    )
