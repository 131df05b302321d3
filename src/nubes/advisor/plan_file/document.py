"""The parts of `terraform show -json` that we read."""

import json
from typing import Any

import msgspec
from msgspec import Struct

from nubes.common.limits import PLAN_DEPTH
from nubes.common.messages import MessageError, Text, tr
from nubes.common.sentinels import UNKNOWN

HOW_TO_MAKE = tr("Run `terraform plan -out=tfplan`, and give tfplan or the output of `terraform show -json tfplan`.")
# A saved plan is a zip archive. OpenTofu's encrypted one is JSON with one of these keys first.
SAVED_PLAN_STARTS = (b"PK\x03\x04", b'{"meta"', b'{"encrypted_data"')


class PlanError(MessageError):
    """A plan that cannot be read."""


class Change(Struct, frozen=True):
    actions: list[str]
    before: dict[str, Any] | None = None
    after: dict[str, Any] | None = None
    # Each has the shape of its value, with true in place of a part that is unknown, or sensitive.
    after_unknown: Any = None
    before_sensitive: Any = None
    after_sensitive: Any = None
    replace_paths: tuple[tuple[str | int, ...], ...] = ()
    importing: dict[str, Any] | None = None


class ResourceChange(Struct, frozen=True, kw_only=True):
    address: str
    previous_address: str | None = None
    module_address: str = ""
    mode: str
    type: str
    name: str
    index: int | str | None = None
    deposed: str | None = None
    action_reason: str | None = None
    change: Change


class OutputChange(Struct, frozen=True):
    actions: list[str] = []


class ActionTrigger(Struct, frozen=True):
    triggering_resource_address: str = ""


class ActionInvocation(Struct, frozen=True, kw_only=True):
    address: str
    type: str
    name: str
    config_values: dict[str, Any] | None = None
    config_unknown: Any = None
    config_sensitive: Any = None
    lifecycle_action_trigger: ActionTrigger | None = None


class Expression(Struct, frozen=True):
    references: list[str] = []
    constant_value: Any = UNKNOWN  # Terraform evaluates no function here


class Body(Struct, frozen=True, kw_only=True):
    """The arguments of a resource, a module call or a provider block."""

    expressions: dict[str, Any] = {}  # other providers' nested blocks have another shape
    count_expression: Expression | None = None
    for_each_expression: Expression | None = None
    depends_on: list[str] = []

    @property
    def repeats(self) -> bool:
        return self.count_expression is not None or self.for_each_expression is not None

    def expression(self, name: str) -> Expression | None:
        try:
            return msgspec.convert(self.expressions[name], Expression)
        except (KeyError, msgspec.ValidationError):
            return None

    def arguments(self) -> dict[str, Expression]:
        return {name: found for name in self.expressions if (found := self.expression(name))}


class ConfiguredResource(Body, frozen=True, kw_only=True):
    address: str  # within its module
    type: str
    mode: str = "action"
    provider_config_key: str = ""
    provisioners: list[Any] = []


class ProviderConfig(Body, frozen=True, kw_only=True):
    name: str = ""
    full_name: str = ""
    alias: str | None = None
    module_address: str = ""


class Output(Struct, frozen=True):
    expression: Expression = Expression()
    depends_on: list[str] = []


class Module(Struct, frozen=True):
    resources: list[ConfiguredResource] = []
    actions: list[ConfiguredResource] = []
    module_calls: dict[str, "ModuleCall"] = {}
    outputs: dict[str, Output] = {}


class ModuleCall(Body, frozen=True, kw_only=True):
    module: Module = Module()


class Configuration(Struct, frozen=True):
    root_module: Module = Module()
    provider_config: dict[str, ProviderConfig] = {}


class Variable(Struct, frozen=True):
    value: Any = None


class PlanDocument(Struct, frozen=True):
    resource_changes: list[ResourceChange] = []
    resource_drift: list[ResourceChange] = []
    action_invocations: list[ActionInvocation] = []
    output_changes: dict[str, OutputChange] = {}
    configuration: Configuration = Configuration()
    variables: dict[str, Variable] = {}
    prior_state: dict[str, Any] | None = None
    complete: bool | None = None  # OpenTofu does not say, nor does Terraform before 1.8
    errored: bool = False


def decode_plan(content: bytes, name: Text | str) -> PlanDocument:
    """Parses the JSON of a plan. `name` is what messages call the file. Raises PlanError."""
    if content.startswith(SAVED_PLAN_STARTS):
        raise PlanError(
            tr("{name} is a saved plan, which Terraform cannot read from a pipe. Give the name of its file.", name=name)
        )
    too_deep = _plan_error(
        tr("{name} is nested more than {limit} levels deep, the limit for a plan.", name=name, limit=PLAN_DEPTH)
    )
    try:
        # From bytes, json.loads takes UTF-8, UTF-16 and UTF-32, with a byte-order mark or without.
        raw = json.loads(content)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        if not content.strip():
            cause = tr("{name} is not a plan: it is empty.", name=name)
        elif b'"@level"' in content[:200].replace(b"\0", b""):
            cause = tr("{name} is not a plan: it is the log that `terraform plan -json` prints.", name=name)
        else:
            cause = tr("{name} is not a plan: it is not one JSON document ({error}).", name=name, error=str(error))
        raise _plan_error(cause) from None
    if _is_too_deep(raw):
        raise too_deep
    keys = set(raw) if isinstance(raw, dict) else set()
    if "format_version" not in keys or not keys & {"planned_values", "resource_changes"}:
        if keys & {"values", "lineage"}:
            raise _plan_error(tr("{name} is a state, but not a plan.", name=name))
        raise _plan_error(tr("{name} is JSON, but not a plan.", name=name))
    if str(raw["format_version"]).partition(".")[0] != "1":
        raise PlanError(
            tr(
                "{name} has the plan format {format_version}, and only 1.x is known. Upgrade nubes.",
                name=name,
                format_version=raw["format_version"],
            )
        )
    try:
        return msgspec.convert(raw, PlanDocument)
    except msgspec.ValidationError as error:
        raise _plan_error(tr("{name} is a damaged plan: {error}.", name=name, error=str(error))) from None


def _plan_error(cause: Text) -> PlanError:
    return PlanError(cause, remedies=[HOW_TO_MAKE])


def _is_too_deep(raw: Any) -> bool:
    level = [raw] if isinstance(raw, dict | list) else []
    for _ in range(PLAN_DEPTH):
        members = (member for holder in level for member in (holder.values() if isinstance(holder, dict) else holder))
        level = [member for member in members if isinstance(member, dict | list)]
    return bool(level)
