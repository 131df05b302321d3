"""Calls a control with arguments from JSON or YAML, which must be checked first."""

import inspect
from collections.abc import Mapping
from typing import Any, get_type_hints

from nubes.catalog.typed import Mismatch, typed
from nubes.emulator.control import CONTROLS, Control
from nubes.emulator.errors import ControlError, unknown


def invoke(control: Control, name: str, arguments: Mapping[str, Any]) -> Any:
    if name not in CONTROLS:
        raise unknown("control", name, CONTROLS)
    method = getattr(control, name)
    hints = get_type_hints(method, include_extras=True)
    declared = dict(inspect.signature(method).parameters)
    rest = next((declared.pop(key) for key, each in list(declared.items()) if each.kind is each.VAR_KEYWORD), None)
    for key, parameter in declared.items():
        if parameter.default is parameter.empty and key not in arguments:
            raise ControlError(f"{key} is missing. Add it.")
    checked = {}
    for key, value in arguments.items():
        if key == "callback":
            raise ControlError("A callback can only be given from Python. Take it out.")
        if key not in declared and not rest:
            raise unknown("key", key, declared)
        try:
            checked[str(key)] = typed(value, hints[rest.name if rest and key not in declared else key])
        except Mismatch as error:
            raise ControlError(f"{key}: {error}") from None
    return method(**checked)
