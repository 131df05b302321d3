"""Whether one scalar, as text, fits a parameter."""

import re
from difflib import get_close_matches

from nubes.catalog.model import Param
from nubes.common.messages import Text, catalogue_text, tr, trn

_INTEGER = re.compile(r"-?[0-9]{1,18}")


def violation(param: Param, text: str, *, secret: bool = False) -> Text | None:
    """What is wrong with `text`, with the nearest valid value where there is one."""
    # The label is the one that Terraform shows in a plan.
    value = "(sensitive value)" if secret or param.sensitive else f'"{text}"'
    if param.type == "boolean" and text.lower() not in ("true", "false"):
        return tr("{value} is not a boolean. Write true or false.", value=value)
    if param.is_integer and not _INTEGER.fullmatch(text):
        return tr("{value} is not a whole number. Write digits only.", value=value)
    choice = text.lower() if param.type == "boolean" else text
    if param.values and choice not in param.values:
        return tr(
            "{value} is not one of {choices}. The nearest is {nearest}.",
            value=value,
            choices=", ".join(param.values),
            nearest=nearest_choice(param, text),
        )
    if param.is_integer and int(text) < lowest(param):
        return tr("{value} is too small. The least is {least}.", value=value, least=lowest(param))
    if param.is_integer and param.max is not None and int(text) > param.max:
        return tr("{value} is too large. The most is {most}.", value=value, most=param.max)
    return _text_violation(param, text, value)


def nearest_choice(param: Param, text: str) -> str:
    """The allowed value that is closest to `text`: by size for numbers, else by spelling."""
    if _INTEGER.fullmatch(text) and all(_INTEGER.fullmatch(choice) for choice in param.values):
        return min(param.values, key=lambda choice: abs(int(choice) - int(text)))
    by_folded = {choice.casefold(): choice for choice in param.values}
    return by_folded[get_close_matches(text.casefold(), by_folded, n=1, cutoff=0)[0]]


def lowest(param: Param) -> int:
    """The least value that an integer parameter takes."""
    return max(1 if param.type == "integer > 0" else 0, param.min or 0)


def _text_violation(param: Param, text: str, value: str) -> Text | None:
    if param.min_length is not None and len(text) < param.min_length:
        return trn(
            "{value} is too short. Use at least {count} character.",
            "{value} is too short. Use at least {count} characters.",
            param.min_length,
            value=value,
        )
    if param.max_length is not None and len(text) > param.max_length:
        return trn(
            "{value} is too long. Use at most {count} character.",
            "{value} is too long. Use at most {count} characters.",
            param.max_length,
            value=value,
        )
    if not param.regex or re.search(param.regex, text):
        return None
    if param.regex_hint:
        return tr("{value} does not match the pattern for {hint}.", value=value, hint=catalogue_text(param.regex_hint))
    return tr("{value} does not match the pattern {pattern}", value=value, pattern=param.regex)
