"""The built-in rules: the `RULES` of every module of this package. docs/reference/rules has an entry for each."""

import importlib
import pkgutil

from nubes.advisor.rule import Rule

# Findings of one severity on one resource are shown in this order. The other modules follow by name.
_FIRST = ("names", "limits", "cluster", "addresses", "ownership", "apps", "exposure", "waste")


def _collect() -> tuple[Rule, ...]:
    others = sorted({module.name for module in pkgutil.iter_modules(__path__)}.difference(_FIRST))
    modules = (importlib.import_module(f"{__name__}.{name}") for name in (*_FIRST, *others))
    return tuple(rule for module in modules for rule in getattr(module, "RULES", ()))


RULES = _collect()
