"""From a PDF's entries to rows, if it is a statement at all."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import chain, islice, pairwise

from conversations.features.ledger.reading.parts import NO_DATE, Part, described, reading_of
from conversations.features.ledger.reading.pdf import signs, stated
from conversations.features.ledger.reading.pdf.days import days_of
from conversations.features.ledger.reading.pdf.entries import Account, Entry
from conversations.features.ledger.reading.pdf.fields import in_columns
from conversations.features.ledger.reading.pdf.lines import Line, lines_of
from conversations.features.ledger.reading.pdf.walk import Walk
from conversations.features.ledger.reading.question import layout_of, question
from conversations.features.ledger.reading.statement import Answers, Reading, Row, Skipped
from conversations.files import opening
from conversations.files.errors import Unreadable, WrongKind
from conversations.finance.currencies import DECIMALS

NO_STATEMENT = "The PDF is not a bank statement: it has no table of transactions."
BEYOND = "The rows before it already reach the closing balance."
THREE_DECIMALS = (
    "Amounts with three decimals are not read from a PDF. Download the statement as CSV or OFX, "
    "and add that."
)
MAX_PAGES = 300
TOO_LONG = f"The statement has over {MAX_PAGES} pages. Split it, or download it as CSV or OFX."
FIRST_LINES = 400
"""A statement has begun by then, so a long document is not read to its end."""


def read(data: bytes, answers_for: Callable[[str], Answers]) -> Reading:
    with opening.pdf(data) as document:
        unread = lines_of(document)
        if not (lines := list(islice(unread, FIRST_LINES))):
            raise Unreadable(opening.SCANNED)
        if not _is_statement(in_columns(lines)):
            raise WrongKind(NO_STATEMENT)
        if len(document) > MAX_PAGES:
            raise Unreadable(TOO_LONG)
        lines = in_columns([*lines, *unread])
    if b"%%EOF" not in data.rstrip(b"\0")[-2048:]:
        raise Unreadable(opening.DAMAGED)
    walk = Walk(lines)
    heading = _heading(lines, walk)
    is_card = stated.is_card(_first_page(heading))
    accounts = [account for account in walk.accounts if account.entries]
    skipped = walk.skipped + [row for account in accounts for row in _trim(account, is_card)]
    entries = [entry for account in accounts for entry in account.entries]
    numbers = list(_numbers(accounts, heading))

    layout = layout_of("pdf", *walk.names[:3], numbers[0])
    answers = answers_for(layout)
    days = days_of(entries, heading, answers.date_order)
    codes = stated.currencies(_symbols(accounts), walk.names, heading)
    currency = codes[0] if len(codes) == 1 else answers.currency
    if DECIMALS.get(currency) == 3:
        raise Unreadable(THREE_DECIMALS)
    signed = [signs.settled(account, is_card, answers.sign) for account in accounts]
    is_open = {"dateOrder": days is None, "currency": not currency, "sign": None in signed}
    if any(is_open.values()):
        shown = ([cell.text for cell in entry.line.cells] for entry in entries)
        raise question(filter(is_open.get, is_open), layout, [], shown)

    parts, remaining = [], iter(days or [])
    for account, number, own in zip(accounts, numbers, filter(None, signed), strict=True):
        part = Part(number, currency, own.opening, own.closing, is_card)
        skipped += _fill(part, list(zip(account.entries, remaining, strict=False)), own)
        parts.append(part)
    return reading_of(parts, skipped, layout)


def _is_statement(lines: Sequence[Line]) -> bool:
    """Invoices, receipts and contracts have dates and amounts too."""
    walk = Walk(lines)
    if not (accounts := [account for account in walk.accounts if account.entries]):
        return False
    heading = _first_page(_heading(lines, walk))
    titled, is_card = stated.is_statement(heading), stated.is_card(heading)
    is_proven = any(signs.proven(account, is_card) for account in accounts)
    if titled is False:
        return is_card and is_proven
    entries = [entry for account in accounts for entry in account.entries]
    days = len({entry.day for entry in entries})
    has_spending = any(
        role == "debit" or figure.minus or figure.direction
        for entry in entries
        for role, figure in entry.figures.items()
    )
    is_of_account = accounts[0].opening or (has_spending and stated.account(heading))
    is_titled = titled and (has_spending or days > 1)
    return is_proven or bool((walk.names or days > 2) and (is_titled or is_of_account))


def _heading(lines: Sequence[Line], walk: Walk) -> list[Line]:
    return [line for line in lines if line.number not in walk.taken]


def _first_page(lines: Sequence[Line]) -> list[Line]:
    return [line for line in lines if line.page == lines[0].page]


def _trim(account: Account, is_card: bool) -> list[Skipped]:
    """Drops the tables after the one that reaches the closing balance, as of cheques again."""
    entries = account.entries
    if not account.opening or not account.closing or signs.proven(account, is_card):
        return []
    ends = [n for n, pair in enumerate(pairwise(entries), 1) if pair[0].table != pair[1].table]
    for end in reversed(ends[-5:]):
        if signs.proven(replace(account, entries=entries[:end]), is_card):
            account.entries = entries[:end]
            return [Skipped(entry.line.number, entry.line.text, BEYOND) for entry in entries[end:]]
    return []


def _numbers(accounts: Sequence[Account], heading: Sequence[Line]) -> Iterator[str]:
    """Each account's number is given above its entries, or else is that of the one before."""
    start, number = 0, ""
    for account in accounts:
        end = account.entries[0].line.number
        number = stated.account(line for line in heading if start < line.number < end) or number
        start = account.entries[-1].line.number
        yield number


def _symbols(accounts: Sequence[Account]) -> Iterator[str]:
    for account in accounts:
        figures = chain.from_iterable(entry.figures.values() for entry in account.entries)
        yield from (f.symbol for f in (account.opening, account.closing, *figures) if f)


def _fill(
    part: Part, dated: list[tuple[Entry, date | None]], signed: signs.Signed
) -> list[Skipped]:
    skipped = []
    dated = dated[::-1] if signed.is_newest_first else dated
    for (entry, day), amount, balance in zip(dated, signed.amounts, signed.balances, strict=True):
        if day:
            text = described(" ".join(entry.texts))
            part.rows.append(Row(day, amount + 0, part.currency, text, part.account, balance))
        else:
            skipped.append(Skipped(entry.line.number, entry.line.text, NO_DATE))
    return skipped
