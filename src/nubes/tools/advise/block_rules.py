"""The rules in force for each provider block of a plan."""

from collections.abc import AsyncIterator, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from nubes.advisor.plan_file.providers import ProviderBlock
from nubes.advisor.resources import Resource
from nubes.advisor.rule import Problem, Rule
from nubes.advisor.rule_selection import check_rule_ids, chosen_rules
from nubes.advisor.snapshot import Snapshot
from nubes.catalog.catalog import Catalog
from nubes.common.messages import Text, tr
from nubes.common.sentinels import is_known
from nubes.common.settings import Settings

_COMPUTED_PATH = tr("The provider block computes rules_path, and the plan does not hold it. Give it with --rules-path.")
_COMPUTED_IGNORE = tr(
    "The provider block computes ignore_findings, and the plan does not hold it. Give each rule with --ignore."
)


class BlockRules:
    """The rules that `terraform plan` ran under each block, unless the options say otherwise."""

    def __init__(
        self, catalog: Catalog, blocks: Iterable[ProviderBlock], folder: Path, path: Path | None, ignore: Sequence[str]
    ) -> None:
        """`path` replaces the rules_path of every block, and `ignore` adds to each. Raises SettingsError."""
        self.notes: list[Text] = []
        self._by_block: dict[ProviderBlock, list[Rule]] = {}
        loaded: dict[Path | None, list[Rule]] = {}
        for block in blocks:
            settings = Settings({name: value for name, value in block.arguments.items() if is_known(value)})
            configured = settings.rules_path
            if configured and "rules_path" in settings.given:
                configured = folder / configured
            if (source := path or configured) not in loaded:
                loaded[source] = chosen_rules(catalog, source)
            check_rule_ids(settings.ignore_findings, loaded[source])
            self._by_block[block] = self._without({*settings.ignore_findings, *ignore}, loaded[source])
            if not path and not is_known(block.arguments.get("rules_path")):
                self.notes.append(_COMPUTED_PATH)
            if not ignore and not is_known(block.arguments.get("ignore_findings")):
                self.notes.append(_COMPUTED_IGNORE)
        self.known = list({rule.id: rule for rules in loaded.values() for rule in rules}.values())
        check_rule_ids(ignore, self.known)

    def over(self, blocks: Mapping[Resource, ProviderBlock], default: ProviderBlock) -> list[Rule]:
        """Returns the rules for one account, each limited to the resources whose block has it.

        `default` stands for the block of any other resource, such as an instance that the plan does not manage.
        """
        used = dict.fromkeys([default, *blocks.values()])
        # By identity, because the files of two blocks may give one id to different rules.
        holders: dict[int, tuple[Rule, set[ProviderBlock]]] = {}
        for block in used:
            for rule in self._by_block[block]:
                holders.setdefault(id(rule), (rule, set()))[1].add(block)
        return [
            rule if len(having) == len(used) else _limited(rule, having, blocks, default)
            for rule, having in holders.values()
        ]

    def _without(self, ignored: Collection[str], rules: Sequence[Rule]) -> list[Rule]:
        for rule in rules:
            if rule.is_loss and rule.id in ignored:
                self.notes.append(
                    tr("{rule} finds a loss, so it cannot be ignored. Accept a loss with --accept-loss.", rule=rule.id)
                )
        return [rule for rule in rules if rule.is_loss or rule.id not in ignored]


def _limited(
    rule: Rule, having: Collection[ProviderBlock], blocks: Mapping[Resource, ProviderBlock], default: ProviderBlock
) -> Rule:
    async def check(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
        if blocks.get(resource, default) in having:
            async for problem in rule.check(snapshot, resource):
                yield problem

    return replace(rule, check=check)
