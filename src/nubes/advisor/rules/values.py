"""Values that break a check of the catalogue. The plan itself refuses those that are certain without the cloud."""

from collections.abc import AsyncIterator
from dataclasses import replace

from nubes.advisor.findings import Severity
from nubes.advisor.fixes import Fix
from nubes.advisor.resources import Resource
from nubes.advisor.rule import PLANNED, Problem, Rule, rule
from nubes.advisor.rules.items import all_items, subresource_type
from nubes.advisor.rules.operands import Operands, has_check, operands_of
from nubes.advisor.snapshot import Snapshot
from nubes.catalog.model import Check, ValuePath
from nubes.catalog.resource_types import InstanceType, ResourceType
from nubes.common.messages import Message, Text, catalogue_text, tr
from nubes.common.sentinels import is_known
from nubes.engine.plan.value_checks import (
    Reading,
    Violation,
    compares_values,
    new_violations,
    own_readings,
    violations,
)


def _sends_values(resource: Resource) -> bool:
    """Whether the apply runs a create or a modify, which carries every value."""
    return resource.is_new or any(map(resource.changes, resource.resource_type.attributes))


def _is_own(check: Check) -> bool:
    return all(operand.rpartition(":")[0] in ("", "before") for operand in check.operands)


def _is_worth_a_look(snapshot: Snapshot, resource: Resource, check: Check) -> bool:
    """Whether the check can matter to this change. A value that is fixed at create was taken as it is."""
    if resource.is_new:
        return True
    own = (resource.resource_type.locate(operand.removeprefix("before:")) for operand in check.operands)
    specs = [found[0] for found in own if found]
    if any(resource.changes(spec.path) for spec in specs):
        return True
    can_change = any(not spec.create_only for spec in specs)
    return can_change and (snapshot.complete or (check.severity == "error" and _sends_values(resource)))


def _fixes(resource: Resource, operands: Operands, found: Violation) -> tuple[Fix, ...]:
    owner = operands.owners.get(found.check.param or "", resource)
    if found.repair is None or owner.change_type not in PLANNED or (found.spec.create_only and not owner.is_new):
        return ()
    # To undo a change that the platform only advises against is the user's choice.
    if found.check.severity == "warning" and (found.check.other or "").startswith("before:"):
        return ()
    return (Fix(owner, found.spec.attribute, found.repair, found.cell.inside),)


async def broken_checks(snapshot: Snapshot, resource: Resource, *kinds: str) -> AsyncIterator[Problem]:
    """Yields a problem for each value that breaks a check of these kinds."""
    resource_type = resource.resource_type
    for check in resource_type.checks:
        if check.kind not in kinds or not compares_values(resource_type, check):
            continue
        if not _is_worth_a_look(snapshot, resource, check):
            continue
        operands = await operands_of(snapshot, resource, check)
        found = list(violations(check, operands.readings))
        fresh = found
        if found and _is_own(check):
            fresh = list(new_violations(resource_type, check, operands.readings, operands.current))
        for each in found:
            if each not in fresh and each.spec.create_only:
                continue
            severity: Severity | None = None
            if check.no_effect:
                severity = "info"
            elif check.severity == "warning" or each not in fresh or not _sends_values(resource):
                severity = "warning"
            yield Problem(
                each.message.extended(facts={"check": check.name}),
                each.remedy,
                () if each.cell.owner else each.spec.attribute,
                tuple(operands.owners.values()),
                _fixes(resource, operands, each),
                severity,
                confidence=70 if check.severity == "warning" else None,
            )


def _rule(rule_id: str, about: Text, *kinds: str) -> Rule:
    declare = rule(rule_id, "error", 90, about, on=has_check(*kinds), change_types=PLANNED)
    return declare(lambda snapshot, resource: broken_checks(snapshot, resource, *kinds))


value_reserved = _rule("value-reserved", tr("A name is one that the platform keeps for itself."), "reserved")
value_malformed = _rule("value-malformed", tr("A value lacks the form that the platform wants."), "format", "regex")
value_required = _rule("value-required", tr("A value is missing that another one makes necessary."), "required")
value_conflicts = _rule(
    "value-conflicts",
    tr("A value does not go with another one, or with what the platform offers."),
    *("one_of", "none_of", "among", "same_as", "differs_from"),
)
value_out_of_bounds = _rule(
    "value-out-of-bounds", tr("A number is above or below the limit that another one sets."), "at_most", "at_least"
)
value_has_no_effect = replace(
    _rule("value-has-no-effect", tr("A value is set for something that is turned off."), "no_effect"),
    severity="info",
    only_in_advise=True,
)


def _limits_on_items(resource_type: ResourceType) -> list[Check]:
    """The checks in which a value of the instance is the limit for a value of its items."""
    if not isinstance(resource_type, InstanceType):
        return []
    return [
        check
        for check in resource_type.service.checks
        if check.subresource and check.severity != "off" and (check.at_most or "").startswith("parent:")
    ]


@rule(
    "limit-below-items",
    "warning",
    80,
    tr("A value of an instance is lowered below what its topics or other items need."),
    on=lambda resource_type: bool(_limits_on_items(resource_type)),
    change_types=("update",),
)
async def limit_below_items(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    for check in _limits_on_items(resource.resource_type):
        operand = check.at_most or ""
        spec = resource.resource_type.attributes.get(ValuePath(operand.removeprefix("parent:")))
        if spec is None or not resource.changes(spec.path) or not is_known(resource.values.get(spec.path)):
            continue
        item_type = subresource_type(snapshot, resource.resource_type.service, check.subresource or "")
        limit = {operand: Reading(spec, None, resource.values.get(spec.path), resource.label)}
        for item in (await all_items(snapshot, resource, item_type)).present.values():
            # With the whole plan, an item's own resource reports it.
            if item.resource and snapshot.complete and item.resource.change_type != "destroy":
                continue
            readings = own_readings(item_type, check, {}, item.values) | limit
            if found := next(violations(check, readings), None):
                cell = found.cell._replace(owner=item.label)
                yield Problem(
                    Message(
                        tr("{attribute} is too low for {item}", attribute=spec.name, item=item.label),
                        cell.describe(),
                        catalogue_text(check.explanation),
                    ),
                    tr(
                        "Keep {attribute} at {needed} or more, or change that item in an earlier apply.",
                        attribute=spec.name,
                        needed=cell.value,
                    ),
                    spec.attribute,
                )
                break


RULES = (
    value_reserved,
    value_malformed,
    value_required,
    value_conflicts,
    value_out_of_bounds,
    value_has_no_effect,
    limit_below_items,
)
