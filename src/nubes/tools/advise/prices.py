"""The user's price file, and the monthly cost of a plan by it. The platform's API has no prices."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal, localcontext
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Final, get_args

from msgspec import Struct

from nubes.advisor.reports.summary import Cost, Unit, Unknown
from nubes.catalog.catalog import Catalog
from nubes.catalog.typed import Mismatch, Steps, located, typed, unknown_format
from nubes.common.files import FileError
from nubes.common.limits import PRICE_FILE
from nubes.common.messages import Text, tr
from nubes.common.terminal import one_line, quoted
from nubes.common.yaml_files import read_yaml
from nubes.tools.advise.amounts import Amounts, Holding

FORMAT: Final = 1
_INSTANCE = "instance"  # the fee for an instance itself, whatever its size
_KEYS = (*get_args(Unit), _INSTANCE)
# Spaces may group the thousands. A comma is decimal only where it cannot be taken for such a group.
_PRICE = re.compile(
    r"(?P<whole>[0-9]{1,12}|[0-9]{1,3}(?:\s[0-9]{3}){1,3})(?:(?:\.|,(?![0-9]{3}$))(?P<part>[0-9]{1,8}))?"
)
_LONGEST_CURRENCY = 12
# More digits than the largest amount times the largest price, so that nothing is rounded.
_PRECISION = 100


class _File(Struct, forbid_unknown_fields=True, kw_only=True):
    format: int
    currency: str
    prices: dict[str, Any] = {}
    resources: dict[str, Any] = {}


@dataclass(frozen=True)
class Prices:
    """The price of each unit for one month: in general, and for single resource types."""

    currency: str
    general: dict[str, Decimal]
    by_type: dict[str, dict[str, Decimal]]

    def cost(self, holdings: Iterable[Holding]) -> Cost:
        sums = {"change": Decimal(), "frozen": Decimal(), "left": Decimal()}
        unpriced: list[Unknown] = []
        with localcontext(prec=_PRECISION):
            for holding in holdings:
                prices = self.general | self.by_type.get(holding.instance.resource_type.type_name, {})
                added = holding.instances_after - holding.existed
                sums["change"] += _priced(holding.change, added, prices)
                if holding.removal:
                    sums[holding.removal] += _priced(holding.remaining, holding.instance.is_instance, prices)
                label = holding.instance.label
                unpriced += [Unknown(resource=label, reason=str(reason)) for reason in _gaps(holding, prices)]
        change, frozen, left = sums.values()
        return Cost(currency=self.currency, change=change, frozen=frozen, left=left, unpriced=unpriced)


def read_prices(path: Path, catalog: Catalog) -> Prices:
    """Reads and checks a price file. Raises FileError."""
    source = read_yaml(path, PRICE_FILE, free_text=["prices", "resources"])
    if not isinstance(source.data, dict):
        raise FileError(
            tr("{path}: this is no price file. Begin it with `format: {format}`.", path=path, format=FORMAT)
        )
    try:
        return _checked(source.data, catalog)
    except Mismatch as error:
        raise FileError(located(source.place(error.steps), error.message)) from None


def _checked(raw: dict[str, Any], catalog: Catalog) -> Prices:
    # The version comes first, since a later format may have keys that this one lacks.
    if str(raw.get("format", FORMAT)) != str(FORMAT):
        raise Mismatch(("format",), unknown_format(FORMAT, raw["format"]))
    content = typed(raw, _File)
    currency = one_line(content.currency)
    if not 0 < len(currency) <= _LONGEST_CURRENCY:
        raise Mismatch(("currency",), tr("it must be a short name, such as RUB."))
    type_names = [resource_type.type_name for resource_type in catalog.instances.values()]
    by_type = {}
    for name, table in content.resources.items():
        if name not in type_names:
            nearest = get_close_matches(name.lower(), type_names, n=1, cutoff=0)[0]
            problem = tr("this is no resource type of an instance. The nearest is {nearest}.", nearest=nearest)
            raise Mismatch(("resources", name), problem)
        by_type[name] = _table(table, ("resources", name))
    return Prices(currency, _table(content.prices, ("prices",)), by_type)


def _table(raw: object, steps: Steps) -> dict[str, Decimal]:
    if not isinstance(raw, dict):
        raise Mismatch(steps, tr("it must be a mapping of prices, such as {{instance: 100}}."))
    table = {}
    for key, text in raw.items():
        if key not in _KEYS:
            problem = tr("there is no such key. The keys here are {keys}.", keys=", ".join(_KEYS))
            raise Mismatch((*steps, str(key)), problem)
        table[key] = _price(text, (*steps, key))
    return table


def _price(text: object, steps: Steps) -> Decimal:
    if text is None or text == "":
        raise Mismatch(steps, tr("it is empty. Give it a value, or take the key out."))
    match = _PRICE.fullmatch(text.strip()) if isinstance(text, str) else None
    if not match:
        problem = tr(
            "{value} is not a price. Write it as in 1200.50: with a dot, with no sign or currency, and with at most "
            "12 digits before the dot and 8 after it.",
            value=quoted(text),
        )
        raise Mismatch(steps, problem)
    whole = "".join(match["whole"].split())
    return Decimal(f"{whole}.{match['part']}" if match["part"] else whole)


def _priced(amounts: Amounts, instances: int, prices: dict[str, Decimal]) -> Decimal:
    fee = instances * prices.get(_INSTANCE, Decimal())
    return sum((amount * prices[unit] for unit, amount in amounts.items() if unit in prices), fee)


def _gaps(holding: Holding, prices: dict[str, Decimal]) -> Iterator[Text]:
    """Says what the sums leave out for one instance."""
    billed = holding.change | (holding.remaining if holding.removal else {})
    missing: list[str] = [unit for unit, amount in billed.items() if amount and unit not in prices]
    is_counted = holding.removal or holding.instances_after != holding.existed
    if is_counted and not holding.is_measured and _INSTANCE not in prices:
        missing.append(_INSTANCE)
    if missing:
        yield tr("The file has no price for: {keys}.", keys=", ".join(missing))
    if any(prices.get(unit) != 0 for unit in holding.unknown):
        yield tr("The amounts are not fully known.")
