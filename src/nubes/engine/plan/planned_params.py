"""The maps `state_params`, `state_params_flat` and `state_params_secrets` in a plan: only changed keys are unknown.

A plan that knows a map also fixes its keys, so the whole map is unknown where they cannot be foreseen. Terraform plans
again at apply, and that plan must agree with all that the first one knew. So an unknown value leaves a map known only
if every value that it may turn out to be gives the same keys.
"""

from collections.abc import Mapping
from contextlib import suppress
from types import EllipsisType
from typing import Any, TypeAlias

from nubes.api.errors import RefusedError
from nubes.api.models import Instance
from nubes.catalog.model import Params
from nubes.catalog.resource_types import AttributeSpec, InstanceType
from nubes.common.json_values import is_empty, lookup
from nubes.common.sentinels import UNKNOWN, is_known
from nubes.engine.plan.outputs import outputs_of
from nubes.engine.plan.payload import Sources, nested, payload_for
from nubes.values.attributes import from_params
from nubes.values.basics import Values
from nubes.values.codec import default_of, parse

Texts: TypeAlias = Mapping[str, Any]
PlannedTexts: TypeAlias = Texts | EllipsisType


def planned_params(
    resource_type: InstanceType, prior: Mapping[str, Any], changed: Values, current: Values
) -> dict[str, PlannedTexts | None]:
    """The three maps, by name, after the `changed` values are sent. `prior` is the state, and `current` its values."""
    changed = _first_defaults(resource_type, prior["state_params"], changed) | changed
    forecast = _Forecast(resource_type, prior["state_params"], current)
    steps = {"state_params": _top, "state_params_flat": forecast.flat, "state_params_secrets": forecast.secrets}
    planned = {name: prior[name] for name in steps}
    for path, value in changed.items():
        for name, step in steps.items():
            if isinstance(planned[name], Mapping):
                planned[name] = step(planned[name], resource_type.attributes[path], value)
    return planned


def _first_defaults(resource_type: InstanceType, params: Params, changed: Values) -> Values:
    """The parameters that only a modify takes, and which the first one fills in with their defaults."""
    if all(resource_type.attributes[path].create_only for path in changed):
        return {}
    remote = from_params(resource_type, params)
    is_certain = any(map(is_known, changed.values()))
    return {
        path: default_of(spec.param) if is_certain else UNKNOWN
        for path, spec in resource_type.attributes.items()
        if "create" not in spec.by_role and path not in remote and spec.param.default and not spec.param.unreadable
    }


def _top(texts: Texts, spec: AttributeSpec, value: Any) -> PlannedTexts:
    """`state_params` after one change."""
    if key := _key(texts, spec.code):
        return {**texts, key: UNKNOWN}
    return _with_new_key(texts, spec.code, spec, value)


class _Forecast:
    """Foresees the keys that one change touches, in the two maps that have a key for each leaf."""

    def __init__(self, resource_type: InstanceType, params: Params, current: Values) -> None:
        self._resource_type = resource_type
        self._params = params
        self._current = current

    def flat(self, texts: Texts, spec: AttributeSpec, value: Any) -> PlannedTexts:
        """`state_params_flat` after one change."""
        # A value that is masked, or that the platform returns as JSON text, has one key whatever it holds.
        for path in (spec.path, spec.code):
            key = _key(texts, path)
            is_scalar = path == spec.path and not spec.param.is_json
            if key and (is_scalar or texts[key]):
                return {**texts, key: UNKNOWN}
        if not spec.param.is_json:
            has_place = spec.path == spec.code or _under(texts, spec.code).keys() - {spec.code}
            return _with_new_key(texts, spec.path, spec, value) if has_place else UNKNOWN
        # The platform has several spellings for an empty value, so one tells nothing about the keys.
        had = _under(texts, spec.path)
        if not is_known(value) or is_empty(value) or not any(had.values()):
            return UNKNOWN
        with suppress(RefusedError):
            return _replaced(texts, had, self._shown(spec, self._sent(spec, value), "state_params_flat"))
        return UNKNOWN

    def secrets(self, texts: Texts, spec: AttributeSpec, value: Any) -> PlannedTexts:
        """`state_params_secrets` after one change. Any text can be a secret, by being a URL with a credential."""
        had = _under(texts, spec.code if _key(texts, spec.code) else spec.path)
        if not is_known(value):
            may_be_secret = spec.sensitive or not (spec.param.is_integer or spec.param.type == "boolean")
            return UNKNOWN if had or may_be_secret else texts
        foreseen = self._shown(spec, lookup(nested({spec.path: value}), spec.code), "state_params_secrets")
        if had.keys() == foreseen.keys() or (had and spec.param.is_free_map):
            return _replaced(texts, had, foreseen)
        return UNKNOWN

    def _sent(self, spec: AttributeSpec, value: Any) -> Any:
        """The whole parameter as the modify will send it, with the defaults and the live fields of its entries."""
        operation = self._resource_type.operations["create" if spec.create_only else "modify"]
        sources = Sources(nested({spec.path: value}), self._params, nested(self._current))
        payload = payload_for(operation, (), sources)
        return parse(operation.param(spec.code) or spec.param, lookup(payload, spec.code))

    def _shown(self, spec: AttributeSpec, param_value: Any, output: str) -> Texts:
        """The attribute's keys in an output, if the platform returns this value for its parameter."""
        instance = Instance(instance_uid="", state={"params": {spec.code: param_value}})
        return _under(outputs_of(self._resource_type.service, instance, {})[output], spec.path)


def _with_new_key(texts: Texts, key: str, spec: AttributeSpec, value: Any) -> PlannedTexts:
    if not is_known(value):
        return UNKNOWN
    return texts if spec.param.unreadable else {**texts, key: UNKNOWN}


def _replaced(texts: Texts, had: Texts, foreseen: Texts) -> Texts:
    """The map with the foreseen keys in place of those it had. One whose text stays the same stays known."""
    kept = {key: text for key, text in texts.items() if key not in had}
    return kept | {key: text if had.get(key) == text else UNKNOWN for key, text in foreseen.items()}


def _key(texts: Texts, path: str) -> str | None:
    """The key as the platform spells it."""
    key: str | None = lookup({each: each for each in texts}, path)
    return key


def _under(texts: Texts, path: str) -> Texts:
    """The key `path`, and those of its members."""
    folded = path.casefold()
    members = (f"{folded}.", f"{folded}[")
    return {key: text for key, text in texts.items() if key.casefold() == folded or key.casefold().startswith(members)}
