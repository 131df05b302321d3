"""Sets a modifier's values on its parent."""

from nubes.api.models import Instance
from nubes.catalog.resource_types import ModifierType
from nubes.engine.apply.context import OperationContext
from nubes.engine.plan.modifiers import is_in_force, with_other_entries
from nubes.engine.plan.payload import nested
from nubes.values.basics import Values


async def reconcile(
    context: OperationContext, resource_type: ModifierType, parent: Instance, desired: Values, prior: Values
) -> Instance:
    """Sets `desired` on the parent, and keeps all else. Runs under the parent's lock."""

    def shows_success(instance: Instance) -> bool:
        return is_in_force(resource_type, instance, desired, prior)

    if resource_type.definition.idempotency == "check_before_run" and shows_success(parent):
        return parent
    unreadable = {path for path, spec in resource_type.attributes.items() if spec.param.unreadable}
    return await context.run_whole_form(
        parent,
        resource_type.operations["modify"],
        lambda instance: nested(with_other_entries(resource_type, instance, desired)),
        {path: value for path, value in prior.items() if path in unreadable},
        shows_success if unreadable.isdisjoint(desired) else None,
    )
