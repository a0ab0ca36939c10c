"""QIF: a field on each line, named by its first letter, and a caret after each record."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from conversations.features.ledger.reading.amounts import read_amounts
from conversations.features.ledger.reading.dates import read_dates
from conversations.features.ledger.reading.parts import (
    HEADER,
    NO_AMOUNT,
    NO_DATE,
    Part,
    described,
    head,
    reading_of,
)
from conversations.features.ledger.reading.question import layout_of, question
from conversations.features.ledger.reading.statement import Answers, Reading, Row, Skipped
from conversations.files import opening
from conversations.files.errors import Unreadable

START = re.compile(rb"(?:^|[\r\n])!(?:type:|account\s|option:)", re.IGNORECASE)
CARD, INVESTMENTS = "ccard", "invst"
LISTS = {"account", "cat", "class", "memorized", "prices", "security", "tag", "budget"}
# Quicken writes 5 January 2004 as 1/ 5' 4.
SHORT_YEAR = re.compile(r"' ?(\d\d?)$")
PADDING = re.compile(r"(?<=[/.-]) ")


class Record(NamedTuple):
    line: int
    kind: str
    account: str
    codes: str
    """The order of its date and its amount, which is the bank's own."""
    date: str
    description: str
    amount: str


def recognises(data: bytes) -> bool:
    return bool(START.search(head(data)))


def read(data: bytes, answers_for: Callable[[str], Answers]) -> Reading:
    records = list(_records(opening.text(data)))
    layout = layout_of("qif", *sorted({f"{r.kind} {r.account} {r.codes}" for r in records}))
    answers = answers_for(layout)
    dates = read_dates([_plain(record.date) for record in records], answers.date_order)
    amounts = read_amounts([record.amount for record in records], answers.currency)
    # The format has spending negative, but some issuers of cards write it as they print it.
    charges = [a > 0 for r, a in zip(records, amounts, strict=True) if a and r.kind == CARD]
    may_be_reversed = 2 * sum(charges) > len(charges)
    is_open = {
        "dateOrder": dates is None,
        "currency": not answers.currency,
        "sign": may_be_reversed and not answers.sign,
    }
    if records and any(is_open.values()):
        shown = ((record.date, record.description, record.amount) for record in records)
        raise question(filter(is_open.get, is_open), layout, HEADER, shown)

    parts: dict[str, Part] = {}
    skipped = []
    for record, day, amount in zip(records, dates or [], amounts, strict=True):
        reason = _why_unread(record)
        if reason or day is None or amount is None:
            text = f"{record.date} {record.description} {record.amount}"
            skipped.append(Skipped(record.line, text, reason or (NO_AMOUNT if day else NO_DATE)))
            continue
        is_card = record.kind == CARD
        if is_card and may_be_reversed and answers.sign == "positive":
            amount = -amount
        part = parts.setdefault(record.account, Part(record.account, is_card=is_card))
        part.rows.append(Row(day, amount, answers.currency, record.description, record.account))
    return reading_of(parts.values(), skipped, layout)


def _records(text: str) -> Iterator[Record]:
    """Those of transactions. The last account that was listed is the one that they are in."""
    kind, account, line, start = "", "", "", 0
    fields: dict[str, str] = {}
    for number, line in enumerate(text.splitlines(), 1):
        line = line.strip("\ufeff\x1a \t")
        if line.startswith("!"):
            if not line.lower().startswith(("!option", "!clear")):
                kind, fields = line[1:].lower().removeprefix("type:").strip(), {}
        elif line.startswith("^"):
            if kind == "account":
                account = fields.get("N", "")
            elif fields and kind not in LISTS:
                codes = "".join(code for code in fields if code in "DTU")
                description = described(fields.get("P"), fields.get("M")) or fields.get("L", "")
                amount = fields.get("T") or fields.get("U", "")
                yield Record(start, kind, account, codes, fields.get("D", ""), description, amount)
            fields = {}
        elif line:
            start = start if fields else number
            if line[0] == "T" and "T" in fields:  # Two records have run together.
                raise Unreadable(opening.DAMAGED)
            fields.setdefault(line[0], line[1:].strip())
    if fields or (line.startswith("!") and text.endswith(line)):
        raise Unreadable(opening.DAMAGED)


def _plain(date: str) -> str:
    mark = next((mark for mark in "/.-" if mark in date), "/")
    date = SHORT_YEAR.sub(lambda year: f"{mark}20{year[1]:0>2}", PADDING.sub("", date))
    return date.replace("'", mark)


def _why_unread(record: Record) -> str:
    if record.kind == INVESTMENTS:
        return "It is in an account for securities."
    return "It is the opening balance." if record.description.lower() == "opening balance" else ""
