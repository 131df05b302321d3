"""`allow_replace`: a change of an instance's name or of a create-only value, as an ordinary replacement."""

from nubes.catalog.resource_types import AttributeSpec, InstanceType
from nubes.common.messages import Message, tr
from nubes.common.sentinels import UNKNOWN
from nubes.engine.plan.deletion_policy import APPLY_FIRST, DeletionPolicy, deletion_policy_of
from nubes.plugin.diagnostics import AttributePath
from nubes.plugin.schema import Object
from nubes.provider.resources.request import ResourceRequest
from nubes.provider.schemas import offers_replace
from nubes.values.basics import name_key


def is_allowed(resource_type: InstanceType, config: Object) -> bool:
    """Whether the configuration allows a replacement. An unknown flag does not."""
    return offers_replace(resource_type) and config["allow_replace"] is True


def forcing(config: Object, prior: Object, changed: list[AttributeSpec]) -> tuple[AttributePath, ...]:
    """What forces a replacement: a new name that is known, and the `changed` create-only attributes."""
    name, before = config["resource_name"], prior["resource_name"]
    is_renamed = name is not UNKNOWN and before is not None and name_key(name) != name_key(before)
    paths: list[AttributePath] = [("resource_name",)] if is_renamed else []
    return (*paths, *(spec.attribute for spec in changed))


def check_name_is_freed(resource_type: InstanceType, request: ResourceRequest, config: Object, prior: Object) -> None:
    """Refuses a replacement that would forget the old instance, and then find its name taken."""
    policy = deletion_policy_of(resource_type, prior)
    if policy.action != "keep" or ("resource_name",) in request.requires_replace or config["resource_name"] is UNKNOWN:
        return
    request.add_error(name_stays_taken(resource_type, policy), ("resource_name",))


def name_stays_taken(resource_type: InstanceType, policy: DeletionPolicy) -> Message:
    can_delete = "delete" in resource_type.operations
    remedies = [tr("Give the new instance another resource_name.")]
    if can_delete:
        remedies.append(tr("To have the old one deleted, apply keep_on_destroy = false first."))
    return Message(
        tr("the replacement cannot have the same name"),
        tr("The old instance stays in the cloud, because {reason}.", reason=policy.reason),
        APPLY_FIRST if can_delete else None,
        remedies=remedies,
    )
