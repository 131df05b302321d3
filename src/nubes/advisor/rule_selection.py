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
    check_rule_ids(ignored, rules.values())
    return [rule for rule in rules.values() if rule.id not in ignored]


def check_rule_ids(ids: Iterable[str], rules: Iterable[Rule]) -> None:
    """Raises SettingsError if one of the ids to ignore names no rule."""
    known = [rule.id for rule in rules]
    if unknown_ids := set(ids).difference(known):
        unknown = min(unknown_ids)
        nearest = get_close_matches(unknown, known, n=1, cutoff=0)[0]
        raise SettingsError(
            "ignore_findings",
            tr('There is no rule "{unknown}". The nearest is {nearest}.', unknown=unknown, nearest=nearest),
        )
