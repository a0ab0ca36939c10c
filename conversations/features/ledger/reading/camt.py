"""ISO 20022 statements (camt.053), and the reports (052) and notices (054) of the same shape."""

import re
from collections.abc import Callable, Iterator
from datetime import date
from decimal import Decimal
from io import BytesIO
from xml.etree.ElementTree import Element, ParseError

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
from conversations.files.errors import Unreadable
from conversations.files.opening import DAMAGED

START = re.compile(rb"<(?:[\w.-]+:)?BkToCstmr(?:Stmt|AcctRpt|DbtCdtNtfctn)")
STATEMENTS = {"Stmt", "Rpt", "Ntfctn"}
AMOUNT = re.compile(r"\+?0*\d{1,13}(?:\.\d{0,6})?|\.\d{1,6}", re.ASCII)
SIGNS = {"CRDT": 1, "DBIT": -1}
UNBOOKED = {"PDNG", "INFO", "FUTR"}


def recognises(data: bytes) -> bool:
    return bool(START.search(head(data)))


def read(data: bytes, answers_for: Callable[[str], Answers]) -> Reading:
    parts: list[Part] = []
    rows: list[Row] = []
    skipped, number = [], 0
    for element in _elements(data):
        if element.tag == "Ntry":
            number += 1
            if isinstance(found := _rows(element), str):
                skipped.append(Skipped(number, described(" ".join(element.itertext())), found))
            else:
                rows += found
        else:
            parts.append(_part(element, rows))
            rows = []
        element.clear()
    layout = layout_by_accounts("camt", parts)
    return joined(parts, skipped, layout, answers_for(layout))


def _elements(data: bytes) -> Iterator[Element]:
    """Each entry and statement as it ends, without the namespaces, which differ by version."""
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import iterparse

    try:
        for _, element in iterparse(BytesIO(data.lstrip()), forbid_dtd=True):
            element.tag = element.tag.rpartition("}")[2]
            if element.tag == "Ntry" or element.tag in STATEMENTS:
                yield element
    except DefusedXmlException:
        raise Unreadable(
            "The XML declares a document type, which no bank's statement does. "
            "Download it again, and add that."
        ) from None
    except (ParseError, LookupError, ValueError):  # The last two are of an unknown encoding.
        raise Unreadable(DAMAGED) from None


def _part(statement: Element, rows: list[Row]) -> Part:
    balances = [
        (_text(balance, "Tp/CdOrPrtry/Cd", "Tp/Cd"), _amount(balance))
        for balance in statement.findall("Bal")
    ]
    return Part(
        _text(statement, "Acct/Id/IBAN", "Acct/Id//Id", "Acct/Id/BBAN"),
        _text(statement, "Acct/Ccy"),
        next((amount for code, amount in balances if code in {"OPBD", "PRCD"}), None),
        dict(balances).get("CLBD"),
        _text(statement, "Acct/Tp/Cd") == "CARD",
        rows,
    )


def _rows(entry: Element) -> list[Row] | str:
    """One for each payment in a batch, if they add up to it. Or why there are none."""
    if _text(entry, "Sts", "Sts/Cd") in UNBOOKED:
        return PENDING
    if (total := _amount(entry)) is None:
        return NO_AMOUNT
    try:
        day = date.fromisoformat(_text(entry, "BookgDt/*", "ValDt/*")[:10])
    except ValueError:
        return NO_DATE
    currency = entry.findall("Amt")[0].get("Ccy", "")
    payments = entry.findall("NtryDtls/TxDtls") or entry.findall("TxDtls")
    if len(payments) == 1:
        return [Row(day, total, currency, _description(entry, payments[0], total))]
    shares = [_amount(payment, _text(entry, "CdtDbtInd")) for payment in payments]
    if payments and None not in shares and sum(filter(None, shares)) == total:
        return [
            Row(day, share, currency, _description(entry, payment, share))
            for payment, share in zip(payments, shares, strict=True)
            if share is not None
        ]
    return [Row(day, total, currency, _description(entry, Element("TxDtls"), total))]


def _amount(element: Element, usual_direction: str = "") -> Decimal | None:
    """A reversal's direction is already that in which the money moves."""
    size = _text(element, "Amt", "AmtDtls/TxAmt/Amt", "AmtDtls/InstdAmt/Amt")
    sign = SIGNS.get(_text(element, "CdtDbtInd") or usual_direction)
    has_own = usual_direction or element.find("Amt") is not None
    return sign * Decimal(size) if sign and has_own and AMOUNT.fullmatch(size) else None


def _description(entry: Element, payment: Element, amount: Decimal) -> str:
    # A reversal names the parties as the payment that it undoes did.
    is_reversal = _text(entry, "RvslInd") in {"true", "1"}
    party = "Cdtr" if (amount < 0) != is_reversal else "Dbtr"
    name = _text(payment, f"RltdPties/Ultmt{party}//Nm", f"RltdPties/{party}//Nm")
    purpose = " ".join(line.text or "" for line in payment.findall("RmtInf/Ustrd"))
    note = purpose or _text(payment, "AddtlTxInf") or _text(entry, "AddtlNtryInf")
    return described(name, note) or _text(entry, ".//CdtrRefInf/Ref", "BkTxCd/Prtry/Cd")


def _text(element: Element, *paths: str) -> str:
    """At the first of the paths that has any."""
    for path in paths:
        if text := element.findtext(path, "").strip():
            return text
    return ""
