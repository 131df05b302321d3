"""The hidden values that an operation resets, because nothing can supply them."""

from typing import Any

from nubes.catalog.model import Operation
from nubes.common.json_values import lookup
from nubes.common.messages import Message, tr
from nubes.common.sentinels import MASK
from nubes.engine.plan.payload import Sources
from nubes.values.codec import parse
from nubes.values.masks import without_masks


def lost_secrets(operation: Operation, sources: Sources) -> list[str]:
    """The paths of the values whose mask proves that they are set, and that no source can give."""
    holders = (sources.remote, sources.desired, without_masks(dict(sources.prior)))
    lost = []
    for param in operation.params:
        whole = [parse(param, lookup(holder, param.code)) for holder in holders]
        parts: dict[str, list[Any]] = {param.code: whole}
        if param.is_object:
            for member in param.fields:
                parts[f"{param.code}.{member.code}"] = [lookup(value, member.code) for value in whole]
        for path, (remote, desired, prior) in parts.items():
            if remote == MASK and desired is None and prior is None:
                lost.append(path)
    return lost


def reset_warnings(operation: Operation, sources: Sources, *, copy_is_current: bool) -> list[Message]:
    """Warns of what the operation may reset. A current copy of the hidden values proves that no others are set."""
    warnings = []
    if lost := lost_secrets(operation, sources):
        cause = tr(
            "The platform masks {paths}, no resource of this configuration has the value, and {operation} resets what "
            "it is not sent.",
            paths=", ".join(lost),
            operation=operation.name,
        )
        warnings.append(Message(tr("a secret has been reset"), cause, remedies=[tr("Set it again.")]))
    if copy_is_current:
        return warnings
    desired, copied = ({code.casefold() for code in each} for each in (sources.desired, sources.prior))
    hidden = [param for param in operation.params if param.unreadable and param.code.casefold() not in desired]
    if unknown := [param.code for param in hidden if param.code.casefold() not in copied]:
        cause = tr(
            "The platform never shows {codes}, and {operation} resets what it is not sent.",
            codes=", ".join(unknown),
            operation=operation.name,
        )
        remedy = tr("If it was set, set it again.")
        warnings.append(Message(tr("a hidden value may have been reset"), cause, remedies=[remedy]))
    # No job's record shows a secret, so its copy is never confirmed.
    if unconfirmed := [param.code for param in hidden if param.code.casefold() in copied and not param.sensitive]:
        cause = tr(
            "The platform never shows {codes}, and the latest job does not tell it. So {operation} is sent the last "
            "value that the state knows.",
            codes=", ".join(unconfirmed),
            operation=operation.name,
        )
        remedy = tr("If it has been changed since, set it again.")
        warnings.append(Message(tr("a hidden value may have been reset"), cause, remedies=[remedy]))
    return warnings
