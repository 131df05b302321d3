"""Calls a control with arguments from JSON or YAML, which must be checked first."""

import inspect
from collections.abc import Mapping
from typing import Any, get_type_hints

from nubes.catalog.typed import Mismatch, located, typed
from nubes.common.messages import tr
from nubes.emulator.control import CONTROLS, Control
from nubes.emulator.errors import ControlError, unknown


def invoke(control: Control, name: str, arguments: Mapping[str, Any]) -> Any:
    if name not in CONTROLS:
        raise unknown(tr('There is no control "{name}".', name=name), name, CONTROLS)
    method = getattr(control, name)
    hints = get_type_hints(method, include_extras=True)
    parameters = inspect.signature(method).parameters
    declared = {key: each for key, each in parameters.items() if each.kind is not each.VAR_KEYWORD}
    # The name of `**fields`, if the control takes further keys.
    catch_all = next((key for key in parameters if key not in declared), None)
    for key, parameter in declared.items():
        if parameter.default is parameter.empty and key not in arguments:
            raise ControlError(tr("{key} is missing. Add it.", key=key))
    checked = {}
    for key, value in arguments.items():
        if key == "callback":
            raise ControlError(tr("A callback can only be given from Python. Take it out."))
        taken_by = key if key in declared else catch_all
        if taken_by is None:
            raise unknown(tr('There is no key "{name}".', name=key), key, declared)
        try:
            checked[str(key)] = typed(value, hints[taken_by])
        except Mismatch as error:
            raise ControlError(located(key, error.message)) from None
    return method(**checked)
