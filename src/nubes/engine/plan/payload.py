"""The full form of an operation. A modify resets all that it is not sent, so every gap is filled."""

import hashlib
from dataclasses import dataclass, field
from typing import Any

from nubes.api.errors import RefusedError
from nubes.api.models import FormParam, OperationSchema, Payload
from nubes.catalog.model import Code, Operation, Param, Params
from nubes.catalog.resource_types import ResourceType
from nubes.common.json_values import as_text, is_empty, lookup
from nubes.common.messages import tr
from nubes.common.sentinels import MASK, is_masked
from nubes.engine.plan.merging import MergedEntry, merged_entries, merged_map
from nubes.values.basics import Entry, Values
from nubes.values.codec import default_of, make_default, parse, wire_text, wire_value
from nubes.values.entries import entries_of
from nubes.values.masks import completed, without_masks

_ABSENT = object()


@dataclass(frozen=True)
class Sources:
    """Where a value comes from, in this order, before its default. Each is keyed by parameter code.

    Where `prior` has the prior value of a desired list or free map, only what differs from it is changed.
    """

    desired: Params
    remote: Params = field(default_factory=dict)
    prior: Params = field(default_factory=dict)


def nested(values: Values) -> Params:
    """Turns values by attribute path into values by parameter code, with each field inside its object."""
    params: Params = {}
    for path, value in values.items():
        head, _, member = path.partition(".")
        code = Code(head)
        if member:
            params[code] = params.get(code, {}) | {member: value}
        else:
            params[code] = value
    return params


def with_random_defaults(resource_type: ResourceType, desired: Values, made_before: Values) -> Values:
    """Adds the random defaults of a create. A repeated create uses those that were made before."""
    random = (
        spec
        for spec in resource_type.attributes.values()
        if spec.param.random_default is not None and "create" in spec.by_role
    )
    return {spec.path: made_before.get(spec.path) or make_default(spec.param) for spec in random} | desired


def payload_for(operation: Operation, form: OperationSchema, sources: Sources) -> Payload:
    """The text to send for each parameter. The same sources always give the same payload."""
    builder = _PayloadBuilder(sources, is_instance_create=(operation.kind, operation.action) == ("instance", "create"))
    form_params = {form_param.code: form_param for form_param in form}
    payload: Payload = {}
    for param in operation.params:
        form_param = lookup(form_params, param.code)
        if form_param is None and lookup(sources.desired, param.code) is None:
            continue  # this stand no longer has it
        value = builder.known_param(param, form_param)
        if value is not None and not (param.unmanaged_when_empty and is_empty(value)):
            payload[param.code] = wire_text(param, value)
    for form_param in form:
        if operation.param(form_param.code) is None:
            text = builder.newer_param(form_param)
            if text is not None:
                payload[form_param.code] = text
    return payload


@dataclass(frozen=True)
class _PayloadBuilder:
    """Chooses each value of one payload, in its wire form. None means that it is not sent."""

    sources: Sources
    # Jobs have failed on a text key that a create left out, so working clients send "". [CONFIDENCE: 85%]
    is_instance_create: bool

    def known_param(self, param: Param, form_param: FormParam | None) -> Any:
        """The value of a parameter that our catalogue has."""
        desired, remote = lookup(self.sources.desired, param.code), _remote(param, self.sources.remote)
        prior = without_masks(parse(param, lookup(self.sources.prior, param.code)))
        if param.is_object and isinstance(desired, dict | None):
            return self._object(param, desired, remote, prior, form_param.field_codes if form_param else [])
        value = self._value(param, desired, remote, prior)
        is_blank = value is None and self.is_instance_create and param.is_text and not param.required
        return "" if is_blank else value

    def newer_param(self, form_param: FormParam) -> str | None:
        """The text of a parameter that only the platform's form has. It must keep its value too."""
        remote, default = lookup(self.sources.remote, form_param.code), form_param.default_value
        if remote not in (None, "") and not is_masked(remote):
            return repr(remote) if isinstance(remote, float) else as_text(remote)
        if form_param.is_required:
            return as_text(default) if default else None
        is_blank = remote == "" or (self.is_instance_create and not default)
        return "" if is_blank and (form_param.data_type or "string") == "string" else None

    def _value(self, param: Param, desired: Any, remote: Any, prior: Any) -> Any:
        if desired is None or (param.unmanaged_when_empty and is_empty(desired)):
            return _unchanged(param, remote, prior)
        if param.fields and isinstance(desired, list) and all(isinstance(entry, dict) for entry in desired):
            return self._list(param, [] if is_empty(desired) else desired, remote, prior)
        if param.is_free_map and all(isinstance(value, dict) for value in (desired, remote, prior)):
            return _unless_masked(param.code, merged_map(desired, prior, remote))
        return wire_value(param, desired)

    def _object(self, param: Param, desired: Any, remote: Any, prior: Any, form_codes: list[str]) -> Entry | None:
        fields = self._fields(param, desired, remote, prior)
        is_whole = all(member.code in fields for member in param.fields if member.required)
        is_unused = desired is None and not param.required and not isinstance(remote, dict)
        if is_unused and not is_whole:
            return None
        if self.is_instance_create and (fields or not is_unused):
            fields |= {member.code: "" for member in param.fields if member.is_text and member.code not in fields}
        newer = _newer_fields(param, remote)
        if form_codes:
            # The form takes no others, such as those that only a create takes.
            newer = {code: lookup(newer, code) for code in form_codes if lookup(newer, code) is not None}
        return fields | newer

    def _list(self, param: Param, desired: list[Entry], remote: Any, prior: Any) -> Any:
        if prior is None and self.sources.prior and is_masked(remote):
            prior = []  # the state cannot hold such entries, so no plan has shown that they go
        entries = merged_entries(param, desired, prior, remote, dict(self.sources.remote))
        sent = [self._entry(param, entry) for entry in entries]
        _name_new_entries(param, sent, entries_of(remote))
        return sent or wire_value(param, [])

    def _entry(self, param: Param, entry: MergedEntry) -> Any:
        if entry.desired is None:
            return wire_value(param, _unless_masked(param.code, [entry.remote]), verbatim=True)[0]
        if entry.remote:
            # The default must not take the place of a value that is set and hidden.
            known = completed(param, entry.remote, entry.prior or {})
            unwritten = [member.code for member in param.fields if entry.desired.get(member.code) is None]
            _unless_masked(param.code, [{code: known.get(code) for code in unwritten}])
        return self._fields(param, entry.desired, entry.remote, entry.prior) | _newer_fields(param, entry.remote)

    def _fields(self, param: Param, desired: Any, remote: Any, prior: Any) -> Entry:
        fields = {
            member.code: self._value(
                member, lookup(desired, member.code), _remote(member, remote), lookup(prior, member.code)
            )
            for member in param.fields
        }
        return {code: value for code, value in fields.items() if value is not None}


def _remote(param: Param, holder: Any) -> Any:
    raw = lookup(holder, param.code, _ABSENT)
    return _ABSENT if raw is _ABSENT or param.unreadable else parse(param, raw)


def _unchanged(param: Param, remote: Any, prior: Any) -> Any:
    """What to send for a value that nobody asks to change."""
    if remote is _ABSENT or remote == MASK:
        known = default_of(param) if prior is None else prior
        return None if known is None else wire_value(param, known)
    if param.is_json or remote not in (None, ""):
        return wire_value(param, _unless_masked(param.code, completed(param, remote, prior)), verbatim=True)
    if param.required or not param.is_text:
        return None if param.default is None else wire_value(param, default_of(param))
    # Left out, an empty text would turn into the default.
    return "" if remote == "" or param.default else None


def _unless_masked(code: str, value: Any) -> Any:
    """Returns the value, or raises if a part of it is masked. The mask must never be sent."""
    if not is_masked(value):
        return value
    holders = value if isinstance(value, list) else [value]
    keys = {key for holder in holders if isinstance(holder, dict) for key in holder if is_masked(holder[key])}
    raise RefusedError(
        tr("{code} cannot be sent back as it is", code=code),
        tr(
            "The operation replaces it whole, and the platform hides a part of it: {keys}.",
            keys=", ".join(sorted(keys)) or MASK,
        ),
        remedies=[tr("Write its whole value in the configuration, with all that the cloud has, and apply again.")],
    )


def _newer_fields(param: Param, remote: Any) -> Entry:
    """The remote fields that our catalogue lacks."""
    if not isinstance(remote, dict):
        return {}
    unknown = {code: value for code, value in remote.items() if param.field(code) is None}
    return {code: value for code, value in unknown.items() if value is not None and not is_masked(value)}


def _name_new_entries(param: Param, entries: list[Entry], remote: list[Entry]) -> None:
    """Gives a key to each entry that leaves it to chance. A digest, unlike a draw, is the same on a second try."""
    key = param.key_field
    if key is None or key.random_default is None:
        return
    for position, entry in enumerate(entries):
        if is_empty(entry.get(key.code)):
            seed = as_text([position, [other.get(key.code) for other in remote]])
            entry[key.code] = key.random_default + hashlib.sha256(seed.encode()).hexdigest()[:8]
