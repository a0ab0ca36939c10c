"""SWIFT MT940. The library gets one entry at a time, so that a bad one costs no others."""

import logging
import re
from collections.abc import Callable, Iterator
from datetime import date
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from conversations.features.ledger.reading.parts import (
    Part,
    described,
    head,
    joined,
    layout_by_accounts,
)
from conversations.features.ledger.reading.statement import Answers, Reading, Row, Skipped
from conversations.files import opening
from conversations.files.errors import Unreadable

if TYPE_CHECKING:
    from mt940.models import Transactions

START = re.compile(rb"[\r\n]:60[FM]?: ?[CD]")
# The details in :86: stay with the entry before them.
FIELD = re.compile(r"^:(20|25|6[0-5])[A-Z]?:", re.MULTILINE)
BALANCE = re.compile(r"\s*([CD]) ?\d{6}([A-Z]{3})? ?(\d{1,15}(?:[,.]\d{0,3})?)(?![\d,.])")
DECIMAL_POINT = re.compile(r"^([\d ]{6,10}R?[CD][A-Z]?\d+)\.")
WHOLE_AMOUNT = re.compile(r"[\d ]{6,10}R?[CD][A-Z]? ?(?=[\d,]{1,15}[A-Z])\d*,?\d*[A-Z]")
TRAILER = re.compile(r"^(?:-$|-?\}|:NS:).*", re.MULTILINE | re.DOTALL)
NAME = re.compile(r"/NAME/([^/]*)|/CNTP/[^/]*/[^/]*/([^/]*)")
PURPOSE = re.compile(r"/REMI/(?:USTD//|STRD/CUR/)?(.*?)(?:/[A-Z]{4}/|/?$)")

# It would log the text of each entry that it cannot read.
logging.getLogger("mt940").setLevel(logging.CRITICAL)


def recognises(data: bytes) -> bool:
    start = head(data)
    return b":25:" in start and bool(START.search(start))


def read(data: bytes, answers_for: Callable[[str], Answers]) -> Reading:
    from mt940 import Options
    from mt940.models import Transactions

    options = Options.all()
    parts: list[Part] = []
    skipped, account, is_whole = [], "", False
    for line, tag, value in _fields("\n".join(opening.text(data).splitlines())):
        if tag == "20":
            is_whole = False
        elif tag == "25":
            account = value.partition("\n")[0].strip()
        elif tag == "60":
            balance, currency = _balance(value)
            parts.append(Part(account.removesuffix(currency).strip(), currency, balance))
        elif tag == "61" and parts:
            if row := _row(value, Transactions(options=options)):
                parts[-1].rows.append(row)
            else:
                skipped.append(Skipped(line, described(value), "Its date or amount is unclear."))
        elif tag == "62" and parts:
            parts[-1].closing, is_whole = _balance(value)[0], True
    if not is_whole or any(part.closing is None for part in parts):
        raise Unreadable(opening.DAMAGED)
    layout = layout_by_accounts("mt940", parts)
    return joined(parts, skipped, layout, answers_for(layout))


def _fields(text: str) -> Iterator[tuple[int, str, str]]:
    before, *pieces = FIELD.split(text)
    line = 1 + before.count("\n")
    for tag, value in zip(pieces[::2], pieces[1::2], strict=True):
        yield line, tag, value
        line += value.count("\n")


def _balance(value: str) -> tuple[Decimal, str]:
    if not (found := BALANCE.match(value)):
        raise Unreadable(opening.DAMAGED)
    size = Decimal(found[3].replace(",", "."))
    return -size if found[1] == "D" else size, found[2] or ""


def _row(value: str, parser: "Transactions") -> Row | None:
    entry, *details = TRAILER.sub("", value).split("\n:86:")
    entry, _, supplement = DECIMAL_POINT.sub(r"\1,", entry.strip()).partition("\n")
    if not WHOLE_AMOUNT.match(entry):
        return None
    text = f":61:{entry}\n:86:{' '.join(details)}" if details else f":61:{entry}"
    try:
        fields = parser.parse(text)[0].data
    except (RuntimeError, ValueError, ArithmeticError):
        return None
    day = fields.get("entry_date") or fields["date"]
    description = _description(fields) or described(
        fields.get("extra_details"), supplement, fields["customer_reference"].replace("NONREF", "")
    )
    return Row(date(day.year, day.month, day.day), fields["amount"].amount, "", description)


def _description(fields: dict[str, Any]) -> str:
    """Details come in German subfields, which the library reads, between slashes, or as prose."""
    if "transaction_details" not in fields:
        purpose = fields.get("purpose") or fields.get("posting_text")
        return described(fields.get("applicant_name"), purpose)
    details = fields["transaction_details"]
    unwrapped = details.replace("\n", "")
    name, purpose = NAME.search(unwrapped), PURPOSE.search(unwrapped)
    return described(name and (name[1] or name[2]), purpose and purpose[1]) or described(details)
