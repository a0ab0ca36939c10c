"""The words that Unicode's locale data (CLDR) has for money and time."""

import pickle
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

# Looked for in running text. Each further language would bring words that mean other things.
LANGUAGES = "en es pt fr de it nl ru hi zh zh_Hant ja ko"
# A field that holds nothing but a date can take more.
FIELD_LANGUAGES = f"{LANGUAGES} ar cs da el fi he hr hu id no pl ro sv tr uk"
NAMED_CURRENCIES = (
    "USD EUR GBP JPY CNY INR KRW RUB BRL CHF CAD AUD NZD SGD HKD TWD MXN ARS CLP COP SEK NOK DKK "
    "PLN CZK HUF TRY UAH ZAR AED SAR THB PHP IDR MYR VND PKR NGN EGP ILS"
)
# Above this, languages disagree: a German Billion is an English trillion.
LARGEST_SCALE = 10**9

Entry = tuple[str, Any]


def words(topic: str, languages: str = LANGUAGES) -> list[Entry]:
    """Each word on a topic with its meaning, in the order of the languages."""
    return [entry for language in languages.split() for entry in _topics(language)[topic]]


@cache
def _topics(language: str) -> dict[str, list[Entry]]:
    from babel.localedata import resolve_locale_filename

    # Babel's Locale would keep all of a language in memory for good, over a megabyte each.
    with open(resolve_locale_filename(language), "rb") as file:  # noqa: PTH123
        data = pickle.load(file)
    return {
        "currencies": list(_currencies(data)),
        "scales": list(_scales(data)),
        "units": list(_units(data)),
        "months": list(_names(data["months"], "wide")),
        "short months": list(_names(data["months"], "abbreviated")),
        "weekdays": list(_names(data["days"], "wide")),
        "short weekdays": list(_names(data["days"], "abbreviated")),
        "days": [(word, days) for days, word in data["date_fields"]["day"]["relative"].items()],
        "ago": list(_ago(data)),
    }


def _currencies(data: dict[str, Any]) -> Iterator[Entry]:
    for code in NAMED_CURRENCIES.split():
        symbol = data["currency_symbols"].get(code, "")
        names = [data["currency_names"].get(code), "" if symbol.isalpha() else symbol]
        names += data["currency_names_plural"].get(code, {}).values()
        yield from ((name, code) for name in names if name)


def _scales(data: dict[str, Any]) -> Iterator[Entry]:
    for patterns in data["compact_decimal_formats"].get("long", {}).values():
        for size, pattern in patterns.items():
            found = re.fullmatch(r"0\s?([^\s0]+)", pattern.pattern)
            if found and int(size) <= LARGEST_SCALE:
                yield found[1], int(size)


def _units(data: dict[str, Any]) -> Iterator[Entry]:
    for unit in ("duration-year", "duration-month", "concentr-percent"):
        for patterns in data["unit_patterns"].get(unit, {}).values():
            for form, pattern in patterns.items():
                word = pattern.removeprefix("{0}").strip().removesuffix(".")
                # A lone letter, such as the m of months, means too many things.
                is_initial = len(word) == 1 and word < "\u3000"
                if form != "per" and pattern.startswith("{0}") and not is_initial:
                    yield word, unit.partition("-")[2]


def _names(contexts: dict[str, Any], width: str) -> Iterator[Entry]:
    for widths in contexts.values():
        for number, name in widths.get(width, {}).items():
            if not re.search(r"\d", name):
                yield name.rstrip(".॰"), number


def _ago(data: dict[str, Any]) -> Iterator[Entry]:
    for unit in ("day", "week", "month", "year"):
        for pattern in data["date_fields"][unit].get("past", {}).values():
            if "{0}" in pattern:
                yield pattern, unit
