"""`allow_replace`: a change of an instance's name or of a create-only value, as an ordinary replacement."""

from nubes.catalog.resource_types import InstanceType
from nubes.common.messages import Message, tr
from nubes.common.sentinels import UNKNOWN
from nubes.engine.plan.deletion_policy import APPLY_FIRST, deletion_policy_of
from nubes.engine.plan.diff import Changes
from nubes.plugin.diagnostics import AttributePath
from nubes.plugin.schema import Object
from nubes.provider.resources.request import ResourceRequest
from nubes.provider.schemas import offers_replace
from nubes.values.basics import name_key


def is_allowed(resource_type: InstanceType, config: Object) -> bool:
    """Whether the configuration allows a replacement. An unknown flag does not."""
    return offers_replace(resource_type) and config["allow_replace"] is True


def forcing(config: Object, prior: Object, changes: Changes) -> tuple[AttributePath, ...]:
    """The attributes that only a new instance can change. An unknown value is never among them."""
    name, before = config["resource_name"], prior["resource_name"]
    is_renamed = name is not UNKNOWN and before is not None and name_key(name) != name_key(before)
    paths: list[AttributePath] = [("resource_name",)] if is_renamed else []
    return (*paths, *(spec.attribute for spec in changes.immutable))


def check_name_is_freed(resource_type: InstanceType, request: ResourceRequest, config: Object, prior: Object) -> None:
    """Refuses a replacement that would forget the old instance, and then find its name taken."""
    policy = deletion_policy_of(resource_type, prior)
    if policy.action != "keep" or ("resource_name",) in request.requires_replace or config["resource_name"] is UNKNOWN:
        return
    can_delete = "delete" in resource_type.operations
    remedies = [tr("Give the new instance another resource_name.")]
    if can_delete:
        remedies.append(tr("To have the old one deleted, apply keep_on_destroy = false first."))
    request.add_error(
        Message(
            tr("the replacement cannot have the same name"),
            tr("The old instance stays in the cloud, because {reason}.", reason=policy.reason),
            APPLY_FIRST if can_delete else None,
            remedies=remedies,
        ),
        ("resource_name",),
    )
