"""What makes a job fail although every value passed the catalogue's checks."""

from nubes.emulator.errors import JobFailed
from nubes.emulator.rules import applications, common, databases, dns, infrastructure  # noqa: F401
from nubes.emulator.rules.registry import RULES, Change

__all__ = ["RULES", "Change", "enforce"]


def enforce(change: Change) -> None:
    # The common rules speak first, since a missing reference explains what the others would find.
    for rule in sorted(RULES.values(), key=lambda rule: bool(rule.services)):
        enabled = rule.name not in change.account.platform.disabled_rules
        if enabled and rule.applies_to(change) and (error_log := rule.check(change)):
            raise JobFailed(error_log)
