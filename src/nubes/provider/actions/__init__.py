"""The actions: what Terraform 1.14 and later runs on request, and keeps no state of."""

from nubes.plugin.contract import Action
from nubes.provider.actions.operation import OperationAction
from nubes.provider.session import Session


def actions(session: Session) -> dict[str, Action]:
    return {OperationAction.type_name: OperationAction(session)}
