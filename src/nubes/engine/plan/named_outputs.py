"""The named outputs of an instance, such as `host`, which the catalogue finds among the platform's own."""

from collections.abc import Iterable, Mapping
from itertools import count, takewhile

from nubes.catalog.model import NamedOutput
from nubes.common.json_values import lookup
from nubes.common.sentinels import MASK

Value = str | int | list[str] | None


def named_values(outputs: Iterable[NamedOutput], flat: Mapping[str, str]) -> dict[str, Value]:
    """The outputs by name. `flat` is `state_out_flat`, in which secrets are masked, so none can get into one."""
    return {output.name: _first_present(output, flat) for output in outputs}


def _first_present(output: NamedOutput, flat: Mapping[str, str]) -> Value:
    found = (_READERS[output.type](flat, path) for path in output.paths)
    return next((value for value in found if value is not None), None)


def _string(flat: Mapping[str, str], path: str) -> str | None:
    parts = [lookup(flat, key) for key in path.split(":")]
    return ":".join(parts) if all(part and MASK not in part for part in parts) else None


def _number(flat: Mapping[str, str], path: str) -> int | None:
    try:
        return int(_string(flat, path) or "")
    except ValueError:
        return None


def _list(flat: Mapping[str, str], path: str) -> list[str] | None:
    keys = takewhile(lambda key: lookup(flat, key) is not None, (f"{path}[{index}]" for index in count()))
    return [text for key in keys if (text := _string(flat, key))] or None


_READERS = {"string": _string, "number": _number, "list": _list}
