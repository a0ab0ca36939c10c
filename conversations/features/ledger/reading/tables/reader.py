"""From one table's cells to rows, or to the question that they leave."""

import datetime
import re
from collections.abc import Iterable
from decimal import Decimal

from conversations.features.ledger.reading.amounts import figure
from conversations.features.ledger.reading.balances import reconcile
from conversations.features.ledger.reading.dates import from_serial, read_dates
from conversations.features.ledger.reading.question import question
from conversations.features.ledger.reading.statement import (
    Answers,
    DateOrder,
    Reading,
    Row,
    Skipped,
)
from conversations.features.ledger.reading.tables import labels
from conversations.features.ledger.reading.tables.entries import AMOUNTS, Entries
from conversations.features.ledger.reading.tables.figures import Figures
from conversations.features.ledger.reading.tables.flows import flows
from conversations.features.ledger.reading.tables.ordering import oldest_first
from conversations.features.ledger.reading.tables.signs import SAMPLED, Amounts, pays_a_card
from conversations.features.ledger.reading.tables.summaries import Summaries
from conversations.features.ledger.reading.tables.titles import account_in, dates_in
from conversations.finance.currencies import DECIMALS

Dates = list[datetime.date | None]

ORDERS_IN_HEADINGS: dict[DateOrder, str] = {"DMY": r"dd\W?mm\W?y", "MDY": r"mm\W?dd\W?y"}
SUMMARY = "It is a balance or a total, and no transaction."


def read_table(
    entries: Entries, answers: Answers, other_dates: Iterable[str]
) -> tuple[Reading, Answers]:
    """With what is then settled, for the file's other tables."""
    table, figures = entries.table, Figures(entries, answers.currency)
    dates = _dates(entries, answers.date_order, other_dates)
    amounts, sign = flows(figures, answers.sign)
    is_open = {
        "dateOrder": dates is None,
        "currency": figures.lack_currency,
        "sign": amounts is None,
        "columns": not entries.columns.is_settled,
    }
    if dates is None or amounts is None or any(is_open.values()):
        raise question(filter(is_open.get, is_open), table.layout, table.header, table.sample)
    summaries = Summaries(entries, amounts, figures["balance"])
    rows, skipped = _rows(figures, dates, amounts, summaries)
    if not rows:
        return Reading([], table.layout, skipped), answers
    rows, shows_debt = oldest_first(rows)
    opening, closing = summaries.ends(rows, dates)
    if opening is not None and closing is not None and "balance" not in entries.cells:
        shows_debt = opening != closing and opening - closing == sum(row.amount for row in rows)
    if shows_debt:
        opening, closing = opening and -opening, closing and -closing
    reconciliation = reconcile(rows, opening, closing)
    if reconciliation and reconciliation.agrees:
        skipped = [line for line in skipped if line.reason != SUMMARY]
    is_paid_off = any(row.amount > 0 and pays_a_card(row.description) for row in rows[:SAMPLED])
    is_card = entries.names_a_card or is_paid_off or shows_debt or sign == "positive"
    reading = Reading(rows, table.layout, skipped, reconciliation, is_card)
    return reading, Answers(answers.date_order, rows[0].currency, sign)


def _dates(entries: Entries, answer: DateOrder | None, others: Iterable[str]) -> Dates | None:
    columns = entries.columns
    heading = columns.roles["date"].heading.lower()
    stated = (order for order, form in ORDERS_IN_HEADINGS.items() if re.search(form, heading))
    others = {*others, *dates_in(entries.table.titles)}
    others |= {cell for each in columns.profiles if each.holds_dates for cell in each.cells}
    days = [from_serial(cell) for cell in entries.cells["date"]]
    _fill_down(days, entries)
    return read_dates(days, next(stated, answer), others)


def _fill_down(days: list[str], entries: Entries) -> None:
    """Some statements write each date once, beside the first row of the day."""
    own = [place for place in range(len(days)) if place not in entries.labels]
    blanks = [place for place in own if not days[place]]
    inner = [place for place in blanks if place + 1 < len(days) and days[place + 1]]
    if len(inner) > 1 and len({days[place] for place in own}) == len(own) - len(blanks) + 1:
        for place in blanks:
            if place and entries.descriptions[place]:
                days[place] = days[place - 1]


def _rows(
    figures: Figures, dates: Dates, amounts: Amounts, summaries: Summaries
) -> tuple[list[Row], list[Skipped]]:
    entries, balances = figures.entries, figures["balance"]
    rows, skipped = [], list(entries.skipped)
    accounts = entries.cells.get("account") or [account_in(entries.table.titles)] * len(entries)
    last = max((place for place, day in enumerate(dates) if day), default=0)
    for place, (day, amount) in enumerate(zip(dates, amounts, strict=True)):
        if place in summaries.kinds:
            if day:
                skipped.append(entries.skip(place, SUMMARY))
        elif reason := _fault(figures, place, day, amount):
            line = entries.odd.get(place)
            is_footer = place > last and line and not any(map(figure, line.cells))
            if not is_footer:
                skipped.append(entries.skip(place, reason))
        elif day and amount is not None:
            text, currency = entries.descriptions[place], figures.currencies[place]
            rows.append(Row(day, amount, currency, text, accounts[place], balances[place]))
    return rows, sorted(skipped)


def _fault(figures: Figures, place: int, day: datetime.date | None, amount: Decimal | None) -> str:
    cells, currency = figures.entries.cells, figures.currencies[place]
    if "status" in cells and labels.is_not_booked(status := cells["status"][place]):
        return f"Its status is “{status}”, so the bank has not booked it."
    if not day:
        return "It has no date that can be read."
    for role in AMOUNTS:
        if role in cells and figures.by_role[role][place] is None:
            cell = cells[role][place]
            if any(map(str.isalnum if not amount else str.isdigit, cell)):
                return f"“{cell[:40]}” is not an amount, or can be read in two ways."
    if amount is None:
        is_written = "amount" in cells and cells["amount"][place]
        return "It does not show if the money came or went." if is_written else "It has no amount."
    if not currency:
        return "It names no currency."
    if amount != round(amount, max(DECIMALS.get(currency, 2), 2)):
        return f"Its amount has more decimals than {currency} has."
    return ""
