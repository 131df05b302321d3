"""The controls. Each is a thread-safe method of Control, and a URL of the same name under /_emulator."""

from nubes.emulator.control.account import AccountControls
from nubes.emulator.control.base import CONTROLS, control
from nubes.emulator.control.jobs import JobControls
from nubes.emulator.control.platform import PlatformControls
from nubes.emulator.control.traffic import TrafficControls

__all__ = ["CONTROLS", "READING", "Control"]

READING = frozenset({"instance", "instances", "jobs", "requests", "faults", "switches", "now"})


class Control(AccountControls, JobControls, TrafficControls, PlatformControls):
    """All controls. An `instance` is a display name or a uid; a `service` is a name, an id or a resource type."""

    @control
    def heal(self) -> None:
        """Clears the faults, makes the token valid again and ends the active jobs."""
        self.clear_faults()
        self._state.gateway.expired = False
        self.finish_jobs()
