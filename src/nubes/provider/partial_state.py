"""The state that a failed or interrupted apply leaves, and what to tell the user about it."""

from nubes.catalog.resource_types import BaseType, InstanceType
from nubes.common.messages import Text, tr
from nubes.engine.apply.instance_create import instance_ids
from nubes.engine.apply.progress import Progress
from nubes.engine.plan.diff import TRIGGERS
from nubes.engine.plan.outputs import status_of
from nubes.plugin.schema import Object
from nubes.provider.planning import with_values
from nubes.provider.schemas import settings_of
from nubes.provider.unfinished import is_unfinished, marked
from nubes.values.attributes import from_attributes

# Paragraphs and facts, to add to the error.
Hint = tuple[list[Text], dict[str, object]]

CREATE_BEFORE_DESTROY = tr(
    "Under create_before_destroy, which a dependant can also pass on, Terraform hides the unfinished create from the "
    "apply. A named object is then reported as existing, a restore is refused, and any other operation is run again. "
    "There, run `terraform untaint` on it first."
)


def partial_state(
    resource_type: BaseType, prior: Object | None, planned: Object, progress: Progress, error: BaseException
) -> Object | None:
    """Keeps all that exists, and of a change only what has been done, so that the rest is planned again."""
    if prior is None or is_unfinished(prior):
        if not progress.create_is_unfinished(error):
            return None
        return marked(with_values(resource_type, planned, progress.sent) | {"id": progress.id}, progress.create_job_uid)
    state = prior | {name: planned[name] for name in settings_of(resource_type)}
    values = from_attributes(resource_type, planned)
    for operation in progress.done:
        state = with_values(
            resource_type, state, {path: values[path] for path in progress.changed_by.get(operation, ())}
        )
        state |= {name: planned[name] for name, run in TRIGGERS.items() if run == operation and name in planned}
    if isinstance(resource_type, InstanceType) and progress.instance:
        state["status"] = status_of(progress.instance).value
    return state


def recovery_hint(resource_type: BaseType, state: Object | None, progress: Progress, error: BaseException) -> Hint:
    """Says what the failure leaves behind, and how to go on."""
    body: list[Text] = []
    facts: dict[str, object] = {}
    if is_unfinished(state) and isinstance(resource_type, InstanceType) and progress.id:
        body.append(
            tr(
                "The instance is saved in the state as an unfinished create. Apply again: that takes up the same "
                "instance, although Terraform calls it a replacement."
            )
        )
        facts |= instance_ids(progress)
    elif is_unfinished(state) and progress.id:
        body.append(
            tr(
                "It is saved in the state as an unfinished create. Apply again: that waits for the same job and does "
                "not repeat it, although Terraform calls it a replacement."
            )
        )
        body.append(CREATE_BEFORE_DESTROY)
    elif progress.adopting:
        body.append(tr("The instance is not in the state yet. Apply again to adopt it."))
        facts["instance_uid"] = progress.adopting
    elif progress.draft_may_exist:
        body.append(tr("A draft with this name may have been made. If so, the next apply names it."))
    if job := progress.running_job(error):
        facts |= {"instance_uid": job.instance_uid, "operation": job.operation, "operation_uid": job.uid}
    return body, facts
