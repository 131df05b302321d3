"""Which rules are in force."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

from nubes.advisor.rule import Rule
from nubes.advisor.rules import RULES
from nubes.api.errors import SettingsError
from nubes.catalog.catalog import Catalog
from nubes.common.messages import tr


def chosen_rules(catalog: Catalog, rules_path: Path | None = None, ignore: Iterable[str] = ()) -> list[Rule]:
    """Returns the built-in rules and the team's, without the ignored ones. Raises SettingsError."""
    rules = {rule.id: rule for rule in RULES}
    if rules_path is not None:
        from nubes.advisor.team_rules.loader import load_team_rules

        rules |= {rule.id: rule for rule in load_team_rules(rules_path, catalog)}
    ignored = set(ignore)
    if unknown_ids := ignored - rules.keys():
        unknown = min(unknown_ids)
        nearest = get_close_matches(unknown, rules, n=1, cutoff=0)[0]
        raise SettingsError(
            "ignore_findings",
            tr('There is no rule "{unknown}". The nearest is {nearest}.', unknown=unknown, nearest=nearest),
        )
    return [rule for rule in rules.values() if rule.id not in ignored]
