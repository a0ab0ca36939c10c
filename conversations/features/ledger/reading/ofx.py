"""OFX and QFX. Version 1 is SGML and version 2 is XML, but banks mix the two and break both.

In either, a value is the text after an opening tag, so one scan of the tags reads them all.
"""

import html
import re
from collections.abc import Callable, Iterator
from datetime import date
from decimal import Decimal

from conversations.features.ledger.reading.amounts import figure
from conversations.features.ledger.reading.parts import (
    NO_AMOUNT,
    NO_DATE,
    PENDING,
    Part,
    described,
    head,
    joined,
    layout_by_accounts,
)
from conversations.features.ledger.reading.statement import Answers, Reading, Row, Skipped
from conversations.files import opening
from conversations.files.errors import Unreadable

START = re.compile(rb"OFXHEADER\s*[:=]|<OFX[\s>]", re.IGNORECASE)
TAG = re.compile(r"<(/?[A-Za-z][\w.]*+)[^<>]*+>([^<]*+(?:<(?![/A-Za-z!])[^<]*+)*+)")
CDATA = re.compile(r"<!\[CDATA\[((?:(?!<!\[|\]\]>).)*+)\]\]>", re.DOTALL)
ENTITY = re.compile(r"&#?\w{1,8};")
PLAIN_AMOUNT = re.compile(r"[-+]?0*\d{1,13}(?:\.\d{1,6})?", re.ASCII)
STATEMENTS = {"STMTRS", "CCSTMTRS", "INVSTMTRS"}
UNREAD = {"STMTTRNP": PENDING, "INVTRAN": "It is a trade in securities."}
RECORDS = {"STMTTRN", "LEDGERBAL", *UNREAD}
ENDS = {f"/{tag}" for tag in (*RECORDS, *STATEMENTS, "BANKTRANLIST")} | RECORDS | {"AVAILBAL"}
PAYMENTS = {"DEBIT", "POS", "ATM", "CHECK", "FEE", "SRVCHG", "DIRECTDEBIT", "CASH", "PAYMENT"}

Fields = dict[str, str]


def recognises(data: bytes) -> bool:
    return bool(START.search(head(data)))


def read(data: bytes, answers_for: Callable[[str], Answers]) -> Reading:
    text = opening.text(data)
    if "</OFX>" not in text[-1000:].upper():
        raise Unreadable(opening.DAMAGED)
    parts, skipped = [Part()], []
    kinds: list[list[str]] = [[]]
    for line, tag, fields in _records(text):
        part = parts[-1]
        if tag in STATEMENTS:
            parts.append(Part(is_card=tag == "CCSTMTRS"))
            kinds.append([])
        elif tag == "CURDEF":
            part.currency = fields[tag].upper()
        elif tag == "ACCTID":
            part.account = part.account or fields[tag]
        elif tag == "LEDGERBAL":
            part.closing = _amount(fields.get("BALAMT", ""))
        elif tag in RECORDS:
            row = UNREAD.get(tag) or _row(fields)
            if isinstance(row, str):
                skipped.append(Skipped(line, " ".join(fields.values()), row))
            else:
                part.rows.append(row)
                kinds[-1].append(fields.get("TRNTYPE", "").upper())
    layout = layout_by_accounts("ofx", parts)
    answers, needs = answers_for(layout), []
    for part, own in zip(parts, kinds, strict=True):
        if by_kind := _signed_by_kind(part.rows, own):
            needs = [] if answers.sign else ["sign"]
            part.rows = by_kind if answers.sign == "positive" else part.rows
    return joined(parts, skipped, layout, answers, needs)


def _records(text: str) -> Iterator[tuple[int, str, Fields]]:
    """Each of RECORDS with the values within it, and each other tag with its own."""
    text = CDATA.sub(lambda found: html.escape(found[1]), text)
    line, counted = 1, 0
    record: tuple[int, str, Fields] | None = None
    for found in TAG.finditer(text):
        tag, value = found[1].upper(), found[2].strip()
        if "&" in value:
            # Only whole entities, since banks also leave the ampersand of "B&notes" bare.
            value = ENTITY.sub(lambda entity: html.unescape(entity[0]), value)
        if record and tag in ENDS:
            yield record
            record = None
        if tag in RECORDS:
            line, counted = line + text.count("\n", counted, found.start()), found.start()
            record = line, tag, {}
        elif not record:
            yield line, tag, {tag: value}
        elif value or tag == "ORIGCURRENCY":
            record[2].setdefault(tag, value)


def _row(fields: Fields) -> Row | str:
    """Or why there is none."""
    if (amount := _amount(fields.get("TRNAMT", ""))) is None:
        return NO_AMOUNT
    try:
        # The day is the one at the bank, whatever time zone follows.
        day = date.fromisoformat(
            fields.get("DTPOSTED", fields.get("DTUSER", "")).replace("-", "")[:8]
        )
    except ValueError:
        return NO_DATE
    # An amount with an original currency has been converted already.
    currency = "" if "ORIGCURRENCY" in fields else fields.get("CURSYM", "").upper()
    description = described(*map(fields.get, ("NAME", "EXTDNAME", "MEMO")))
    kind = described(fields.get("TRNTYPE"), fields.get("CHECKNUM"))
    return Row(day, amount, currency, description or kind)


def _amount(text: str) -> Decimal | None:
    if PLAIN_AMOUNT.fullmatch(text):
        return Decimal(text)
    if not (found := figure(text)) or found.doubt:
        return None
    return -found.size if found.minus or found.direction < 0 else found.size


def _signed_by_kind(rows: list[Row], kinds: list[str]) -> list[Row] | None:
    """Only for a file that, against the standard, has every debit as a positive amount."""
    debits = [row.amount for row, kind in zip(rows, kinds, strict=True) if kind == "DEBIT"]
    if not debits or min(debits) <= 0:
        return None
    negative = {kind for row, kind in zip(rows, kinds, strict=True) if row.amount < 0}
    if negative and "CREDIT" not in negative:
        return None
    return [
        row._replace(amount=-row.amount) if negative or kind in PAYMENTS else row
        for row, kind in zip(rows, kinds, strict=True)
    ]
