"""What all controls share: the lock, the registry, and the checking of arguments."""

import functools
from collections.abc import Callable
from typing import Annotated, Any, Concatenate, ParamSpec, TypeAlias, TypeVar

from msgspec import Meta

from nubes.catalog.typed import Mismatch, typed
from nubes.emulator.cabinet import Cabinet
from nubes.emulator.errors import ControlError
from nubes.emulator.state import EmulatorState

Days: TypeAlias = Annotated[float, Meta(ge=0, le=10_000)]
P = ParamSpec("P")
T = TypeVar("T")
C = TypeVar("C", bound="Controls")

CONTROLS: dict[str, Callable[..., Any]] = {}


def control(method: Callable[Concatenate[C, P], T]) -> Callable[Concatenate[C, P], T]:
    """Registers a method as a control. It runs under the lock, after the jobs have caught up with the clock."""

    @functools.wraps(method)
    def locked(self: C, /, *args: P.args, **kwargs: P.kwargs) -> T:
        with self._state.lock:
            self._jobs.settle()
            return method(self, *args, **kwargs)

    CONTROLS[method.__name__] = locked
    return locked


def checked(raw: Any, model: type[T]) -> T:
    """Converts an argument to `model`, or raises ControlError."""
    try:
        return typed(raw, model)
    except Mismatch as error:
        raise ControlError(error.message) from None


class Controls:
    def __init__(self, state: EmulatorState) -> None:
        self._state = state
        self._account = state.account
        self._jobs = state.jobs
        self._platform = state.account.platform
        self.cabinet = Cabinet(self._account, self._jobs)

    def _service_id(self, service: str | int | None) -> int | None:
        return None if service is None else self.cabinet.service(service).id
