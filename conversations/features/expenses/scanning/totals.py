"""What was paid, among the amounts that a receipt prints. Labels propose, and sums confirm."""

import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from conversations.features.expenses.scanning import words
from conversations.finance.currencies import DECIMALS
from conversations.finance.spelling import fold

START, END = r"(?<![\d/])(?<!\d[.,:])", r"(?![\d/]|[.,:]\d| ?%)"
GROUPED = r"\d{1,3}(?:[.,']\d{3}){1,3}|\d{1,2}(?:,\d\d){1,2},\d{3}"
# Only those who write a decimal comma group by spaces. "2 150.00" is a count and a price.
WITH_CENTS = re.compile(
    rf"{START}(\d{{1,3}} \d{{3}}(?=,)|{GROUPED}|\d{{1,7}})(?:[.,] ?| \.)(\d\d|-){END}"
)
WHOLE = re.compile(rf"{START}(\d{{1,3}}(?: \d{{3}})+|{GROUPED}|\d{{1,7}})(){END}(?=\D{{0,5}}$)")
WITH_THOUSANDTHS = re.compile(rf"{START}(\d{{1,7}})[.,](\d{{3}}){END}")
LARGEST_ROUNDING = Decimal("0.05")
WEIGHTS = {"final": 4, "total": 3, "table": 1}
ADJUSTMENTS = {"tax", "tip", "discount", "rounding"}
# The first that fits a row names it.
LABELS = [
    ("other", words.SUGGESTED),
    ("change", words.CHANGE),
    ("subtotal", words.SUBTOTAL),
    ("final", words.FINAL),
    ("rounding", words.ROUNDING),
    ("discount", words.DISCOUNT),
    ("tax", words.TAX),
    ("tip", words.TIP),
    ("cash", words.CASH),
    ("card", words.CARD),
    ("total", words.TOTAL),
]


class Row(NamedTuple):
    kind: str
    amount: Decimal


def find(lines: list[str], currency: str) -> Decimal | None:
    rows = list(_rows([fold(line) for line in lines], currency))
    paid = _paid(rows)
    scores: Counter[Decimal] = Counter()
    for place, (kind, amount) in enumerate(rows):
        if kind in WEIGHTS and amount:
            score = WEIGHTS[kind] + 3 * (amount in paid) + 2 * _adds_up(rows, place)
            scores[amount] = max(scores[amount], score)
    for amount in _superseded(rows):
        del scores[amount]
    if not scores:  # The label was lost, but a payment repeats an amount above it.
        printed = [row.amount for row in rows if row.kind in ("other", "subtotal")]
        scores.update(amount for amount in paid if amount in printed)
    best = [amount for amount, score in scores.items() if score == max(scores.values())]
    if len(best) != 1:
        return None
    return _as_paid(best[0], paid, rows)


def _rows(lines: list[str], currency: str) -> Iterator[Row]:
    if DECIMALS.get(currency) == 3:
        form = WITH_THOUSANDTHS
    else:
        form = WITH_CENTS if any(map(WITH_CENTS.search, lines)) and currency != "JPY" else WHOLE
    for above, line in pairwise(["", *lines]):
        if not (matches := list(form.finditer(line))):
            continue
        amounts = [Decimal(re.sub(r"\D", "", m[1]) + "." + m[2].strip("-")) for m in matches]
        kind = _kind(line[: matches[-1].start()])
        is_alone = not re.search(r"[^\W\d]{4}", line) and len(amounts) == 1
        if kind == "other" and is_alone and not form.search(above) and len(above.split()) < 4:
            kind = _kind(above)
        if kind == "total" and words.COUNT.search(line):
            kind = "other" if form is WHOLE else "table"
        if kind in WEIGHTS and len(amounts) > 1:  # Such as the foot of a table of taxes.
            yield Row("table", max(amounts))
        elif kind in WEIGHTS and re.search(r"-[$€£]?$", line[: matches[-1].start()]):
            yield Row("refund", amounts[-1])
        else:
            yield Row(kind, amounts[-1])


def _kind(label: str) -> str:
    kind = next((kind for kind, pattern in LABELS if pattern.search(label)), "other")
    if kind in ("tax", "tip", "discount") and (total := words.TOTAL.search(label)):
        is_inclusive = words.WITH_TAX.search(label, total.end())
        return "total" if is_inclusive and not words.OF_WHICH.search(label) else kind
    return "tax" if kind == "final" and re.match(r"\W*(gst|vat|tax) ?payable", label) else kind


def _paid(rows: list[Row]) -> set[Decimal]:
    """What the payments say that the total is."""
    change = next((row.amount for row in rows if row.kind == "change"), None)
    cards = {row.amount for row in rows if row.kind == "card"}
    cash = {row.amount for row in rows if row.kind == "cash"}
    if change is None:
        return cards or cash & {row.amount for row in rows if row.kind == "subtotal"}
    return {amount - change for amount in cash or cards if amount > change} | (
        cards if cash else set()
    )


def _adds_up(rows: list[Row], place: int) -> bool:
    """Whether the rows just above sum to it."""
    total, running = rows[place].amount, Decimal(0)
    for kind, amount in reversed(rows[:place]):
        running += -amount if kind == "discount" else amount
        if running == total:
            return True
    return False


def _superseded(rows: list[Row]) -> Iterator[Decimal]:
    """Totals that a tip, tax, discount or rounding then turns into another."""
    totals = [place for place, row in enumerate(rows) if row.kind in ("total", "final")]
    for first, second in pairwise(totals):
        before, after = rows[first].amount, rows[second].amount
        between = [row for row in rows[first + 1 : second] if row.kind in ADJUSTMENTS]
        added = sum(-amount if kind == "discount" else amount for kind, amount in between)
        slack = max([LARGEST_ROUNDING, *(2 * r.amount for r in between if r.kind == "rounding")])
        is_tipped = Row("tip", after - before) in between
        is_adjusted = abs(before + added - after) <= slack and (between or after * 20 % 1 == 0)
        if after and before != after and (is_tipped or is_adjusted):
            yield before


def _as_paid(total: Decimal, paid: set[Decimal], rows: list[Row]) -> Decimal | None:
    if not paid or total in paid:
        return total
    for amount in paid:
        if Row("rounding", abs(amount - total)) in rows or Row("tip", amount - total) in rows:
            return amount
    # The payment disagrees, so a digit may be misread. A second witness settles it.
    places = [place for place, row in enumerate(rows) if row.amount == total]
    is_split = sum(row.amount for row in rows if row.kind in ("card", "cash")) == total
    return total if len(places) > 1 or is_split or _adds_up(rows, places[0]) else None
