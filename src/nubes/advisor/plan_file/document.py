"""The parts of `terraform show -json` that we read."""

import json
from typing import Any

import msgspec
from msgspec import Struct

from nubes.common.limits import PLAN_DEPTH
from nubes.common.sentinels import UNKNOWN

HOW_TO_MAKE = "Run `terraform plan -out=tfplan`, and give tfplan or the output of `terraform show -json tfplan`."
# A saved plan is a zip archive.
SAVED_PLAN_START = b"PK\x03\x04"


class PlanError(Exception):
    """The text names the cause and the remedy."""


class Change(Struct, frozen=True):
    actions: list[str]
    before: dict[str, Any] | None = None
    after: dict[str, Any] | None = None
    # Each has the shape of its value, with true in place of a part that is unknown, or sensitive.
    after_unknown: Any = None
    before_sensitive: Any = None
    after_sensitive: Any = None


class ResourceChange(Struct, frozen=True, kw_only=True):
    address: str
    module_address: str = ""
    mode: str
    type: str
    name: str
    index: int | str | None = None
    deposed: str | None = None
    change: Change


class Expression(Struct, frozen=True):
    references: list[str] = []
    constant_value: Any = UNKNOWN  # Terraform evaluates no function here


class Body(Struct, frozen=True, kw_only=True):
    """Of a resource, a module call or a provider block."""

    expressions: dict[str, Any] = {}  # other providers' nested blocks have another shape
    count_expression: Expression | None = None
    for_each_expression: Expression | None = None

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
    mode: str
    provider_config_key: str = ""


class Output(Struct, frozen=True):
    expression: Expression = Expression()


class Module(Struct, frozen=True):
    resources: list[ConfiguredResource] = []
    module_calls: dict[str, "ModuleCall"] = {}
    outputs: dict[str, Output] = {}


class ModuleCall(Body, frozen=True, kw_only=True):
    module: Module = Module()


class Configuration(Struct, frozen=True):
    root_module: Module = Module()
    provider_config: dict[str, Body] = {}


class Variable(Struct, frozen=True):
    value: Any = None


class PlanDocument(Struct, frozen=True):
    resource_changes: list[ResourceChange] = []
    configuration: Configuration = Configuration()
    variables: dict[str, Variable] = {}
    complete: bool = True
    errored: bool = False


def decode_plan(content: bytes, name: str) -> PlanDocument:
    """Raises PlanError. `name` is how to call the file."""
    if content.startswith(SAVED_PLAN_START):
        raise PlanError(f"{name} is a saved plan, which Terraform cannot read from a pipe. Give the name of its file.")
    too_deep = PlanError(f"{name} is nested more than {PLAN_DEPTH} levels deep, the limit for a plan. {HOW_TO_MAKE}")
    try:
        # From bytes, json.loads takes UTF-8, UTF-16 and UTF-32, with a byte-order mark or without.
        raw = json.loads(content)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        cause = "it is empty" if not content.strip() else f"it is not one JSON document ({error})"
        if b'"@level"' in content[:200].replace(b"\0", b""):
            cause = "it is the log that `terraform plan -json` prints"
        raise PlanError(f"{name} is not a plan: {cause}. {HOW_TO_MAKE}") from None
    if _is_too_deep(raw):
        raise too_deep
    keys = set(raw) if isinstance(raw, dict) else set()
    if "format_version" not in keys or not keys & {"planned_values", "resource_changes"}:
        is_state = keys & {"values", "lineage"}
        raise PlanError(f"{name} is {'a state' if is_state else 'JSON'}, but not a plan. {HOW_TO_MAKE}")
    if str(raw["format_version"]).partition(".")[0] != "1":
        raise PlanError(f"{name} has the plan format {raw['format_version']}, and only 1.x is known. Upgrade nubes.")
    try:
        return msgspec.convert(raw, PlanDocument)
    except msgspec.ValidationError as error:
        raise PlanError(f"{name} is a damaged plan: {error}. {HOW_TO_MAKE}") from None


def _is_too_deep(raw: Any) -> bool:
    level = [raw] if isinstance(raw, dict | list) else []
    for _ in range(PLAN_DEPTH):
        members = (member for holder in level for member in (holder.values() if isinstance(holder, dict) else holder))
        level = [member for member in members if isinstance(member, dict | list)]
    return bool(level)
