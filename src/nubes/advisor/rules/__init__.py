"""The built-in rules. docs/reference/findings.md has an entry for each."""

from nubes.advisor.rule import Rule
from nubes.advisor.rules import addresses, apps, cluster, exposure, limits, names, ownership, waste

RULES: tuple[Rule, ...] = (
    *names.RULES,
    *limits.RULES,
    *cluster.RULES,
    *addresses.RULES,
    *ownership.RULES,
    *apps.RULES,
    *exposure.RULES,
    *waste.RULES,
)
