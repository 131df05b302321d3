"""What the model is told. Secrets stay out, and everything that people named travels as JSON data."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from nubes.advisor.ai.instructions import EXAMPLES, instructions
from nubes.advisor.findings import Finding
from nubes.advisor.plan_file.contents import Plan
from nubes.advisor.reports.document import Report
from nubes.advisor.resources import Resource
from nubes.api.models import Instance
from nubes.catalog.model import ValuePath
from nubes.catalog.resource_types import ChildType, ResourceType
from nubes.common.json_values import is_empty
from nubes.common.secrets import Redactor, passwords_in
from nubes.common.sentinels import MASK, UNKNOWN, is_known
from nubes.common.translation import in_language, language
from nubes.values.attributes import from_params
from nubes.values.basics import Values
from nubes.values.codec import parse
from nubes.values.equality import satisfies
from nubes.values.public_params import public_params
from nubes.values.secret_params import secrets_in

MOST_RESOURCES = 40
_MOST_FINDINGS = 20
_LONGEST_TEXT = 200
_LONGEST_LIST = 10


@dataclass(frozen=True)
class Prompt:
    messages: Sequence[tuple[str, str]]  # each with its role; the last is the data
    subjects: Mapping[str, Resource]  # what the model was shown, by the name that it was shown under
    reviewed: Sequence[str] = ()  # the names of those that it is asked about

    def __str__(self) -> str:
        return "\n\n".join(f"--- {role} ---\n{text}" for role, text in self.messages)


def worth_showing(findings: Iterable[Finding], plan: Plan | None, remote: Iterable[Resource]) -> list[Resource]:
    """Orders the resources for the model: those in findings, then changes, then the rest."""
    named = (link for finding in findings if finding.checked for link in (finding.resource, *finding.chain))
    planned = sorted(plan.resources if plan else (), key=lambda resource: not resource.is_changing)
    return list(dict.fromkeys([*named, *planned, *remote]))


def build_prompt(
    resources: Sequence[Resource], instances: Mapping[str, Instance], report: Report, plan: Plan
) -> Prompt:
    """Builds the prompt, which asks for advice in the user's language.

    `instances` has the details of the existing ones among the first MOST_RESOURCES. `report` must be in English.
    """
    messages = [("system", instructions(language()))]
    for entries, advice in EXAMPLES:
        messages += [("user", _document({"resources": entries})), ("assistant", _json({"advice": advice}))]

    shown = resources[:MOST_RESOURCES]
    with in_language("en"):
        names = {resource.uid: resource.label for resource in resources if resource.uid}
        cleaner = _Cleaner(_redactor(resources, instances, plan), names)
        entries = [cleaner.clean(_entry(resource, instances, plan.hidden.get(resource, ()))) for resource in shown]
    planned = [entry for entry, resource in zip(entries, shown, strict=True) if resource.change_type != "remote"]
    reviewed = planned or entries
    checked = [finding for finding in report.findings if finding.checked]
    found = [
        {"resource": finding.resource, "severity": finding.severity, "problem": finding.title, "fix": finding.remedy}
        for finding in checked[:_MOST_FINDINGS]
    ]
    left_out = {"resources": len(resources) - len(shown), "findings": len(checked) - len(found)}
    # What is to be reviewed comes last, since a small model answers about what it read last.
    data = {
        "account": [entry for entry in entries if entry not in reviewed],
        "default_params": _default_params(shown),
        "findings": [cleaner.clean(finding) for finding in found],
        "left_out": left_out if any(left_out.values()) else None,
        "resources": reviewed,
    }
    messages.append(("user", _document(data)))
    return Prompt(messages, _subjects(entries, shown), [entry["resource"] for entry in reviewed])


def _redactor(resources: Iterable[Resource], instances: Mapping[str, Instance], plan: Plan) -> Redactor:
    redactor = Redactor()
    redactor.add(list(plan.secrets.values()))
    for resource in resources:
        redactor.keep_visible(resource.name)
        redactor.keep_visible(resource.address)
        if instance := instances.get(resource.uid or ""):
            redactor.add(secrets_in(resource.resource_type, from_params(resource.resource_type, instance.params)))
            redactor.add(list(passwords_in([*instance.params.items(), *instance.out.items()])))
    return redactor


def _subjects(entries: Sequence[Mapping[str, Any]], shown: Sequence[Resource]) -> dict[str, Resource]:
    """Maps each name that a model may use to its resource. A display name counts if it fits only one."""
    pairs = [
        (called, resource)
        for entry, resource in zip(entries, shown, strict=True)
        for called in {entry["resource"], entry.get("name", entry["resource"])}
    ]
    uses = Counter(called for called, _ in pairs)
    return {called: resource for called, resource in pairs if uses[called] == 1}


def _entry(resource: Resource, instances: Mapping[str, Instance], hidden: Collection[str]) -> dict[str, Any]:
    instance = instances.get(resource.uid or "") if resource.row else None
    values = from_params(resource.resource_type, instance.params) if instance else resource.values
    # An unknown value that is not written is only a default to come.
    telling = {path: value for path, value in values.items() if value is not UNKNOWN or resource.sets(path)}
    telling = {path: value for path, value in telling.items() if not _is_left_at_default(resource, path)}
    telling |= {path: MASK for path, value in telling.items() if path in hidden and not is_empty(value)}
    return {
        "resource": resource.label,
        "service": resource.resource_type.service.service.english,
        "name": resource.name,
        "action": "live" if resource.change_type == "remote" else resource.change_type,
        "status": resource.row.status.value if resource.row else resource.attributes.get("status"),
        "parent": _parent(resource),
        "meanings": _meanings(resource, telling),
        "params": public_params(resource.resource_type, _spelled(telling)),
        "uses": list(dict.fromkeys(link.label for links in resource.links.values() for link in links)) or None,
    }


def _is_left_at_default(resource: Resource, path: ValuePath) -> bool:
    param, value = resource.resource_type.attributes[path].param, resource.values.get(path)
    if resource.change_type == "remote" or resource.sets(path) or param.default is None:
        return False
    return is_known(value) and satisfies(param, parse(param, param.default), value)


def _default_params(resources: Iterable[Resource]) -> dict[str, Any]:
    """The defaults that the plan uses, once for each type. Among a resource's own values they would drown those."""
    by_type: dict[str, tuple[ResourceType, Values]] = {}
    for resource in resources:
        used = {path: value for path, value in resource.values.items() if _is_left_at_default(resource, path)}
        if used:
            by_type.setdefault(resource.resource_type.type_name, (resource.resource_type, {}))[1].update(used)
    return {name: public_params(resource_type, values) for name, (resource_type, values) in by_type.items()}


def _parent(resource: Resource) -> Any:
    if isinstance(resource.resource_type, ChildType):
        return resource.attributes.get(resource.resource_type.parent_attribute)
    return None


def _meanings(resource: Resource, values: Values) -> dict[str, str]:
    """Describes each number and switch that somebody chose, from the catalogue. Else a model guesses the units."""
    meanings = {}
    for path, value in values.items():
        spec = resource.resource_type.attributes[path]
        if isinstance(value, int) and (resource.change_type == "remote" or resource.sets(path)):
            meanings[spec.name] = spec.param.about
    return meanings


def _spelled(values: Values) -> Values:
    return {path: "(known after apply)" if value is UNKNOWN else value for path, value in values.items()}


@dataclass(frozen=True)
class _Cleaner:
    redactor: Redactor
    names: Mapping[str, str]  # by UUID: a name tells the model more

    def clean(self, value: Any, is_parameter: bool = False) -> Any:
        """Masks and shortens a value. People wrote those under "params" and "parent"; all else is our own words."""
        if isinstance(value, dict):
            cleaned = (
                (self.clean(key), self.clean(member, is_parameter or key in ("params", "parent")))
                for key, member in value.items()
                if member is not UNKNOWN
            )
            # An empty parameter says something, such as that an access list admits everyone.
            kept: tuple[object, ...] = ([], "") if is_parameter else ()
            return {key: member for key, member in cleaned if member in kept or not is_empty(member)}
        if isinstance(value, list):
            rest = [f"and {len(value) - _LONGEST_LIST} more"] if len(value) > _LONGEST_LIST else []
            return [*(self.clean(member, is_parameter) for member in value[:_LONGEST_LIST]), *rest]
        if isinstance(value, str):
            redact = self.redactor.redact if is_parameter else self.redactor.redact_message
            text = redact(self.names.get(value.lower(), value))
            return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"
        return MASK if type(value) is int and self.redactor.redact(str(value)) == MASK else value


def _document(parts: Mapping[str, Any]) -> str:
    """A JSON object of the parts that hold something, with each entry of a list on its own line."""
    lines = []
    for name, part in parts.items():
        if part and isinstance(part, list):
            lines.append(f'"{name}": [' + ",".join(f"\n{_json(item)}" for item in part) + "\n]")
        elif part:
            lines.append(f'"{name}": {_json(part)}')
    return "{" + ",\n".join(lines) + "}"


def _json(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    # Servers take <|im_end|> and the like for the end of a message, even in the middle of one.
    return "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in text).replace("<", "\\u003c")
