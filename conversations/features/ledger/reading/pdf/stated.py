"""What a statement says of itself outside its rows."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from conversations.features.ledger.reading.amounts import Figure
from conversations.features.ledger.reading.pdf import wording
from conversations.features.ledger.reading.pdf.fields import is_day, take_amounts, take_date
from conversations.features.ledger.reading.pdf.lines import Cell, Line
from conversations.features.ledger.reading.tables import labels
from conversations.finance.currencies import DECIMALS, codes_for
from conversations.finance.spelling import fold

Kind = Literal["opening", "closing", "carried"]

LABELS: dict[Kind, re.Pattern[str]] = {
    "opening": wording.OPENING,
    "closing": wording.CLOSING,
    "carried": wording.CARRIED,
}
SUMMARIES: dict[str, Kind] = {"opening": "opening", "closing": "carried"}
LONGEST_TITLE = 8
CODE = re.compile(r"\b[A-Z]{3}\b|[A-Z]{0,2}[$€£¥₹]")


class Balance(NamedTuple):
    kind: Kind
    figure: Figure


def balances_at(lines: Sequence[Line], place: int) -> list[Balance]:
    """Each amount that follows a balance's label on the line, or stands under it."""
    line, found = lines[place], []
    day, cells = take_date(line.cells)
    cells = take_date(cells)[1]
    for index, cell in enumerate(cells):
        label = fold(cell.text).lstrip("=+- ")
        kind = _kind(label)
        # A shop can be called New Balance.
        if not kind or (day and label.startswith("new ")):
            continue
        after = [cell, *(other for other in cells[index + 1 :] if not _is_filler(other))][:2]
        under = [
            other
            for below in lines[place + 1 : place + 2]
            for other in below.cells
            if below.below(line) < 3 and other.overlap(cell) > 0
        ]
        amounts = [a for a in take_amounts(after)[0] if a.has_cents or a.cell in cells]
        if not amounts and kind != "carried":
            amounts = [a for a in take_amounts(under)[0] if a.has_cents and a.cell in under]
        if amounts:
            # A sign that stands apart is joined only when the whole line is read.
            whole = [a for a in take_amounts(cells)[0] if a.cell.overlap(amounts[0].cell) > 0]
            found.append(Balance(kind, (whole or amounts)[0].figure))
    return found


def is_statement(lines: Iterable[Line]) -> bool | None:
    """By the first title that names a kind of paper. None if none does."""
    for line in lines:
        for title in _titles(line):
            if wording.OTHER_PAPER.search(title):
                return False
            if wording.STATEMENT.search(title):
                return True
    return None


def is_card(lines: Sequence[Line]) -> bool:
    """An account with an overdraft has a credit limit too, and a bank advertises its cards."""
    text = "\n".join(title for line in lines for title in _titles(line))
    return len(set(wording.CARD.findall(text))) > len(set(wording.BANK.findall(text)))


def account(lines: Iterable[Line]) -> str:
    found = (wording.ACCOUNT.search(fold(line.text)) for line in lines)
    number = next((match[1] or match[2] for match in found if match), "")
    return number.replace(" ", "").upper()


def currencies(signs: Iterable[str], names: Iterable[str], lines: Iterable[Line]) -> list[str]:
    """Those that fit the amounts' signs, the columns' names and any line that says which."""
    told = [*names, *(line.text for line in lines if wording.CURRENCY.search(fold(line.text)))]
    found = {sign for sign in signs if sign}
    for text in told:
        named = {sign for sign in CODE.findall(text) if sign in DECIMALS or not sign.isalpha()}
        if len(codes_for(sorted(found))) != 1 and codes_for(sorted(found | named)):
            found |= named
    return codes_for(sorted(found))


def _titles(line: Line) -> list[str]:
    return [fold(cell.text) for cell in line.cells if len(cell.words) <= LONGEST_TITLE]


def _kind(label: str) -> Kind | None:
    found = next((kind for kind, words in LABELS.items() if words.search(label)), None)
    return found or SUMMARIES.get(labels.summary(label))


def _is_filler(cell: Cell) -> bool:
    text = cell.text
    return text in {":", "=", "-"} or bool(codes_for([text])) or (is_day(text) and len(text) > 5)
