"""What was paid, among the amounts that a receipt prints. Labels propose, and sums confirm."""

import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from difflib import get_close_matches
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
SIGNED_WHOLE = re.compile(r"(?<=[$€£₹]) ?(\d{1,3}(?:,\d{3})+|\d{1,7})()$")
MOST_SUMMED = 100
LARGEST_ROUNDING = Decimal("0.05")
WEIGHTS = {"final": 6, "total": 3, "table": 1}
IF_PAID, IF_SUMMED = 6, 2
OFTEN_MISREAD = ["total", "subtotal", "payable", "rounding"]
ADJUSTMENTS = {"tax", "tip", "discount", "rounding"}
# The first that fits a row names it.
LABELS = [
    ("other", words.ASIDE),
    ("change", words.CHANGE),
    ("subtotal", words.SUBTOTAL),
    ("final", words.FINAL),
    ("total", words.TOTAL_PAID),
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
    lines = [part for line in lines for part in _parts(fold(line))]
    rows = _with_payments_known(_with_change_known(list(_rows(lines, currency))))
    paid, superseded = _paid(rows), set(_superseded(rows))
    scores: Counter[Decimal] = Counter()
    for place, (kind, amount) in enumerate(rows):
        if kind in WEIGHTS and amount and amount not in superseded:
            score = WEIGHTS[kind] + IF_PAID * (amount in paid) + IF_SUMMED * _adds_up(rows, place)
            scores[amount] = max(scores[amount], score)
    best = [amount for amount, score in scores.items() if score == max(scores.values())]
    candidates = best or list(_unlabelled(rows, paid))
    if len(candidates) != 1:
        return None
    # Far below its subtotal with nothing taken off, it is the amount of a neighbouring row.
    least = min(_amounts(rows, "subtotal"), default=0) / 2
    if candidates[0] < least and not (candidates[0] in paid or any(_amounts(rows, "discount"))):
        return None
    return _as_paid(candidates[0], paid, rows)


def _parts(line: str) -> list[str]:
    """A total may share its row with the tax or the payment."""
    line = re.sub(r"\([a-z][^()]*\d[.,]\d\d\)", "", line)
    if (first := WITH_CENTS.search(line)) and WITH_CENTS.search(line, first.end()):
        head, tail = line[: first.end()], line[first.end() :]
        if _kind(head) in WEIGHTS and _kind(tail) in ("tax", "cash", "card", "change"):
            return [head, tail]
    return [line]


def _rows(lines: list[str], currency: str) -> Iterator[Row]:
    usual, is_in_tax_table = _form(lines, currency), False
    for above, line in pairwise(["", *lines]):
        is_in_tax_table |= bool(words.TAX_TABLE.search(line))
        if not (matches := list(usual.finditer(line)) or list(SIGNED_WHOLE.finditer(line))):
            continue
        amounts = [Decimal(re.sub(r"\D", "", m[1]) + "." + m[2].strip("-")) for m in matches]
        label = line[: matches[-1].start()]
        kind = _kind(label)
        if kind == "other":
            kind = _kind(re.sub(r"[a-z]{4,9}", _respelt, label))
        is_alone = not re.search(r"[^\W\d]{4}", line) and len(amounts) == 1
        if kind == "other" and is_alone and not usual.search(above) and len(above.split()) < 4:
            kind = _kind(above)
        if kind == "total" and words.COUNT.search(line):
            kind = "other" if usual is WHOLE else "table"
        if kind == "final" and 0 < amounts[-1] <= LARGEST_ROUNDING:
            kind = "rounding"
        if kind in WEIGHTS and (len(amounts) > 1 or (is_in_tax_table and kind == "total")):
            yield Row("table", max(amounts))
        elif kind in WEIGHTS and re.search(r"(?<!-)-[$€£]?$", label):
            yield Row("refund", amounts[-1])
        else:
            yield Row(kind, amounts[-1])


def _form(lines: list[str], currency: str) -> re.Pattern[str]:
    if DECIMALS.get(currency) == 3:
        return WITH_THOUSANDTHS
    return WITH_CENTS if any(map(WITH_CENTS.search, lines)) and currency != "JPY" else WHOLE


def _kind(label: str) -> str:
    label = re.sub(r"total(?=[a-z]{2})", "total ", label)  # OCR drops spaces.
    kind = next((kind for kind, pattern in LABELS if pattern.search(label)), "other")
    if kind in ("tax", "tip", "discount") and (total := words.TOTAL.search(label)):
        is_inclusive = words.WITH_TAX.search(label, total.end())
        return "total" if is_inclusive and not words.OF_WHICH.search(label) else kind
    return "tax" if re.match(r"\W*(total )?(gst|vat|tax) ?payable", label) else kind


def _respelt(word: re.Match[str]) -> str:
    return next(iter(get_close_matches(word[0], OFTEN_MISREAD, cutoff=0.8)), word[0])


def _with_change_known(rows: list[Row]) -> list[Row]:
    """Whatever their labels, a round sum after the total and then the difference are a payment."""
    for place, (total, given, back) in enumerate(zip(rows, rows[1:], rows[2:], strict=False)):
        is_change = (
            back.kind in ("other", "final") and 0 < back.amount == given.amount - total.amount
        )
        if total.kind in WEIGHTS and given.amount % 5 == 0 and is_change:
            payment = [Row("cash", given.amount), Row("change", back.amount)]
            return rows[: place + 1] + payment + rows[place + 3 :]
    return rows


def _with_payments_known(rows: list[Row]) -> list[Row]:
    """A "chocolate bar" among the goods is no payment, and a "total paid" that gets change is."""
    first = next((n for n, row in enumerate(rows) if row.kind in (*WEIGHTS, "subtotal")), 0)
    totals = {row.amount for row in rows if row.kind in WEIGHTS}
    tendered = {total + change for total in totals for change in _amounts(rows, "change") if change}
    known = []
    for place, (kind, amount) in enumerate(rows):
        if place < first and kind in ("cash", "card", "change"):
            kind = "other"
        elif kind in WEIGHTS and amount in tendered:
            kind = "cash"
        known.append(Row(kind, amount))
    return known


def _amounts(rows: list[Row], *kinds: str) -> set[Decimal]:
    return {row.amount for row in rows if row.kind in kinds}


def _paid(rows: list[Row]) -> set[Decimal]:
    """What the payments say that the total is."""
    cards, cash = _amounts(rows, "card"), _amounts(rows, "cash")
    if not (changes := _amounts(rows, "change")):
        return cards
    kept = {amount - change for amount in cash or cards for change in changes if amount > change}
    return kept | cards if cash else kept


def _unlabelled(rows: list[Row], paid: set[Decimal]) -> set[Decimal]:
    """An amount that a payment repeats, the sum of a subtotal and its tax, or cash less change."""
    repeated = (paid or _amounts(rows, "cash")) & _amounts(rows, "other", "subtotal")
    summed = {
        row.amount
        for place, row in enumerate(rows[1:], 1)
        if row.kind in ("other", "cash", "card")
        and rows[place - 1].kind in ADJUSTMENTS
        and _adds_up(rows, place)
    }
    return repeated or summed or (paid if _amounts(rows, "change") else set())


def _adds_up(rows: list[Row], place: int) -> bool:
    """Whether the rows just above sum to it."""
    total, running = rows[place].amount, Decimal(0)
    for kind, amount in reversed(rows[max(0, place - MOST_SUMMED) : place]):
        running += -amount if kind == "discount" else amount
        if running == total:
            return True
    return False


def _superseded(rows: list[Row]) -> Iterator[Decimal]:
    """Totals that a tip, tax, discount or rounding turns into another, and mere balances."""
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
        elif before > after and Row("card", before - after) in rows[first:second]:
            yield after  # What is left to pay after a deposit.


def _as_paid(total: Decimal, paid: set[Decimal], rows: list[Row]) -> Decimal | None:
    if total in paid:
        return total
    places = [place for place, row in enumerate(rows) if row.amount == total]
    below = rows[places[-1] + 1 :]
    for amount in sorted(paid | _amounts(below, "other", "cash", "rounding")):
        step = abs(amount - total)
        is_rounded = Row("rounding", step) in below or (
            Row("rounding", amount) in below and step <= LARGEST_ROUNDING
        )
        if is_rounded or Row("tip", amount - total) in below:
            return amount
    for amount in paid:
        is_in_coins = abs(amount - total) <= Decimal("0.02") and amount * 20 % 1 == 0
        if is_in_coins or Row("tax", amount - total) in below:
            return amount
    if not paid:
        return total
    # The payment disagrees, so a digit may be misread. A second witness settles it.
    unpaid = total - sum(row.amount for row in rows if row.kind in ("card", "cash"))
    is_split = not unpaid or Row("final", unpaid) in below
    return total if len(places) > 1 or is_split or _adds_up(rows, places[0]) else None
