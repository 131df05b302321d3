"""Turns a team's rule files into rules."""

import re
from collections.abc import AsyncIterator, Sequence
from pathlib import Path

from nubes.advisor.resources import Resource
from nubes.advisor.rule import Problem, Rule
from nubes.advisor.rules import RULES
from nubes.advisor.rules.exposure import public_bucket_unreadable
from nubes.advisor.rules.readers import number
from nubes.advisor.snapshot import Snapshot
from nubes.advisor.team_rules.attributes import Attribute, unknown_name
from nubes.advisor.team_rules.conditions import CompiledCondition
from nubes.advisor.team_rules.file import Condition, Limit, TeamRule, read_team_file, rule_files, with_location
from nubes.advisor.usage import Usage, takes_no_more, usage_index
from nubes.catalog.catalog import Catalog
from nubes.catalog.resource_types import InstanceType, ResourceType
from nubes.catalog.typed import Mismatch, Steps
from nubes.common.messages import Message, tr
from nubes.common.terminal import one_line

_ID = re.compile(r"[a-z0-9][a-z0-9_.-]{0,79}")


def load_team_rules(path: Path, catalog: Catalog) -> list[Rule]:
    """Loads the rules of a file, or of each file in a folder. Raises SettingsError."""
    rules: list[Rule] = []
    public_buckets: list[str] = []
    taken = {rule.id: tr("A built-in rule has this id. Choose another.") for rule in RULES}
    for file in rule_files(path):
        content, source = read_team_file(file)
        public_buckets += content.public_buckets
        try:
            for position, written in enumerate(content.rules):
                steps = ("rules", position)
                if not _ID.fullmatch(written.id):
                    raise Mismatch(
                        (*steps, "id"), tr("An id has up to 80 lower-case letters, digits, dots and dashes.")
                    )
                if written.id in taken:
                    raise Mismatch((*steps, "id"), taken[written.id])
                taken[written.id] = tr("A rule of {file} has this id. Choose another.", file=file.name)
                rules.append(_Policy(written, catalog, steps).as_rule())
        except Mismatch as error:
            raise with_location(source, error) from None
    return [*rules, public_bucket_unreadable(public_buckets)]


class _Policy:
    """A team rule, checked against the catalogue."""

    def __init__(self, written: TeamRule, catalog: Catalog, steps: Steps) -> None:
        self._written = written
        self._about = one_line(written.about)
        self._resource_types = _resource_types(written, catalog, steps)

        def tests(key: str, conditions: Sequence[Condition]) -> dict[str, list[CompiledCondition]]:
            return {
                resource_type.type_name: [
                    CompiledCondition(one, resource_type, catalog, (*steps, key, at))
                    for at, one in enumerate(conditions)
                ]
                for resource_type in self._resource_types
            }

        self._when, self._require = tests("when", written.when), tests("require", written.require)
        self._summed: dict[str, Attribute] = {}
        if not written.require and not written.limit:
            raise Mismatch(steps, tr("This rule demands nothing. Add require or limit."))
        if written.limit:
            self._compile_limit(written.limit, (*steps, "limit"))

    def _compile_limit(self, limit: Limit, steps: Steps) -> None:
        if limit.max < 0:
            raise Mismatch((*steps, "max"), tr("The limit is below 0, so nothing can pass."))
        for resource_type in self._resource_types:
            type_name = resource_type.type_name
            if not isinstance(resource_type, InstanceType):
                raise Mismatch(steps, tr("Only instances can be counted, and {type} is not one.", type=type_name))
            if limit.sum_of:
                self._summed[type_name] = Attribute.find(resource_type, limit.sum_of, (*steps, "sum_of"))
                if not self._summed[type_name].is_number:
                    raise Mismatch((*steps, "sum_of"), tr("{attribute} is not a number.", attribute=limit.sum_of))

    def as_rule(self) -> Rule:
        tests = [test for group in (*self._when.values(), *self._require.values()) for test in group]
        summed = [attribute.spec.path for attribute in self._summed.values() if attribute.spec]
        return Rule(
            id=self._written.id,
            severity=self._written.severity,
            confidence=100,
            about=self._about or tr("The team rule {id}.", id=self._written.id),
            on=lambda resource_type: resource_type.type_name in self._when,
            # No update changes a name, so a rule on names alone must not run for any.
            watches=("resource_name", *summed, *(path for test in tests for path in test.watches)),
            is_policy=True,
            check=self._check,
        )

    async def _selects(self, snapshot: Snapshot, resource: Resource) -> bool:
        for test in self._when[resource.resource_type.type_name]:
            if not await test.holds(snapshot, resource):
                return False
        return True

    async def _check(self, snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
        if not await self._selects(snapshot, resource):
            return
        for test in self._require[resource.resource_type.type_name]:
            for violation in await test.violations(snapshot, resource):
                spec = test.attribute.spec if violation.holder is resource else None
                yield Problem(
                    Message(violation.title, violation.evidence, self._about),
                    tr(
                        "Change {attribute} on {resource}.",
                        attribute=test.attribute.name,
                        resource=violation.holder.label,
                    ),
                    spec.attribute if spec else (),
                    (violation.holder,),
                    violation.fixes,
                )
        if (limit := self._written.limit) and not await takes_no_more(snapshot, resource, self._measure):
            usage = await usage_index(
                snapshot,
                self._measure,
                [resource_type.service.id for resource_type in self._resource_types],
                adding=True,
            )
            counted = usage.groups[None]
            if (total := counted.totals["amount"]) <= limit.max:
                usage.require_complete()
                return
            if limit.sum_of:
                title = tr(
                    "the sum of {attribute} comes to {total}, over the team's limit of {limit}",
                    attribute=limit.sum_of,
                    total=total,
                    limit=limit.max,
                )
            else:
                title = tr(
                    "the number of instances comes to {total}, over the team's limit of {limit}",
                    total=total,
                    limit=limit.max,
                )
            yield Problem(
                Message(
                    title,
                    tr("Counted in the account and the plan: {instances}.", instances=counted.names()),
                    self._about,
                ),
                tr("Remove or shrink some of them in an earlier apply, or raise the limit."),
                about="limit",
            )

    async def _measure(self, snapshot: Snapshot, instance: Resource) -> Usage:
        if not await self._selects(snapshot, instance):
            return {}
        summed = self._summed.get(instance.resource_type.type_name)
        return {None: {"amount": sum(map(number, (await summed.read(snapshot, instance))[0])) if summed else 1}}


def _resource_types(written: TeamRule, catalog: Catalog, steps: Steps) -> list[ResourceType]:
    if not written.resources:
        raise Mismatch((*steps, "resources"), tr("The list is empty. Name at least one resource type."))
    for position, name in enumerate(written.resources):
        if name not in catalog.resource_types:
            raise _unknown_type((*steps, "resources", position), name, catalog)
    return [catalog.resource_types[name] for name in written.resources]


def _unknown_type(steps: Steps, name: str, catalog: Catalog) -> Mismatch:
    return unknown_name(
        steps,
        name,
        catalog.resource_types,
        tr('There is no resource type "{name}".', name=name),
        lambda nearest: tr('There is no resource type "{name}". Did you mean {nearest}?', name=name, nearest=nearest),
    )
