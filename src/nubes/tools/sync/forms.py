"""Converts the platform's description of an operation's inputs to the catalogue's terms."""

import html
import string
from dataclasses import replace
from typing import Any

from nubes.api.models import FormParam, unwrap
from nubes.common.json_values import as_text
from nubes.common.terminal import printable
from nubes.tools.sync.reported import ReportedParam


class _Described(FormParam, frozen=True):
    label: str | None = None
    ref_svc_id: int | None = None
    unique_scope: str | None = None


def reported_params(form: dict[str, Any], what: str) -> tuple[ReportedParam, ...]:
    """Reads the parameters of a form. Raises BadReplyError, in which `what` names the request."""
    return tuple(map(_param, unwrap(form, "cfsParams", list[_Described], what))) if form["cfsParams"] else ()


def with_random_defaults(
    first: tuple[ReportedParam, ...], second: tuple[ReportedParam, ...]
) -> tuple[ReportedParam, ...]:
    """Marks as random each default that differs between two reads of a form, so that it is not saved."""
    again = {param.code: param for param in second}
    return tuple(_with_random_default(param, again.get(param.code, param)) for param in first)


def _with_random_default(param: ReportedParam, again: ReportedParam) -> ReportedParam:
    facts = dict(param.facts)
    draws = [facts.get("default"), again.facts.get("default")]
    if all(draws) and draws[0] != draws[1] and facts.get("type", "string") == "string":
        first, second = (str(draw).rstrip(string.ascii_letters + string.digits) for draw in draws)
        facts |= {"default": None, "random_default": first if first == second else ""}
    return replace(param, facts=facts, fields=param.fields and with_random_defaults(param.fields, again.fields or ()))


def plain_text(value: object) -> str:
    return printable(html.unescape(as_text(value)))


def _param(param: _Described) -> ReportedParam:
    facts = _common_facts(param.data_type, param.is_required, param.default_value) | {"id": param.id}
    if param.label and param.label != param.code:
        facts["label"] = plain_text(param.label)
    if param.ref_svc_id:
        facts["ref"] = param.ref_svc_id
    if param.unique_scope in ("parent", "provider"):
        facts["unique_scope"] = param.unique_scope
    fields = tuple(_field(code, param.data_descriptor[code]) for code in param.field_codes)
    return ReportedParam(plain_text(param.code), facts, fields or None)


def _field(code: str, described: Any) -> ReportedParam:
    if not isinstance(described, dict):
        return ReportedParam(plain_text(code), {})
    facts = _common_facts(described.get("dataType"), described.get("isRequired"), described.get("defaultValue"))
    return ReportedParam(plain_text(code), facts)


def _common_facts(data_type: Any, required: Any, default: Any) -> dict[str, Any]:
    facts: dict[str, Any] = {"default": plain_text(default) or None}
    if data_type:
        facts["type"] = plain_text(data_type).strip()
    if isinstance(required, bool):
        facts["required"] = required
    return facts
