"""Which way the money of each row went."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from statistics import median

from conversations.features.ledger.reading.statement import Sign
from conversations.features.ledger.reading.tables import labels, words
from conversations.finance.spelling import fold

Amounts = list[Decimal | None]

SAMPLED = 400


def usual_sign(amounts: Iterable[Decimal | None]) -> int:
    """That of most of them, and 0 if there are none."""
    signs = [1 if amount > 0 else -1 for amount in amounts if amount]
    return 0 if not signs else 1 if sum(signs) >= 0 else -1


def from_two_columns(debits: Amounts, credits: Amounts) -> Amounts:
    """Either may be written with a minus throughout. One against its column is a reversal."""
    out, into = -usual_sign(debits), usual_sign(credits)
    return [
        None if debit is None and credit is None else _times(debit, out) + _times(credit, into)
        for debit, credit in zip(debits, credits, strict=True)
    ]


def _times(amount: Decimal | None, sign: int) -> Decimal:
    return amount * sign if amount else Decimal(0)


def from_direction(amounts: Amounts, cells: Sequence[str]) -> Amounts:
    """By a column that says debit or credit. None where it must say and does not."""
    ways = [labels.direction(cell) for cell in cells]
    if -1 not in ways:  # Only money in is marked.
        ways = [way if cell else -1 for way, cell in zip(ways, cells, strict=True)]
    out, into = (
        usual_sign(amount for amount, way in zip(amounts, ways, strict=True) if way == wanted)
        for wanted in (-1, 1)
    )
    if out == into or not any(amount < 0 for amount in amounts if amount):
        return [
            amount and (amount * way * (out or 1) if way else None)
            for amount, way in zip(amounts, ways, strict=True)
        ]
    return flipped(amounts) if out > into else amounts


def flipped(amounts: Amounts) -> Amounts:
    return [amount and -amount for amount in amounts]


def sign_of(
    amounts: Amounts,
    descriptions: Sequence[str],
    answer: Sign | None,
    *,
    is_card: bool,
    adds_to_balance: bool,
) -> Sign | None:
    """How one column writes money out. None if the rows leave doubt and there is no answer.

    Clear evidence comes before the answer, which may be of another account with these headings.
    """
    rows = [(a, fold(text)) for a, text in zip(amounts, descriptions, strict=False) if a]
    minuses = [-amount for amount, _ in rows if amount < 0]
    pluses = [amount for amount, _ in rows if amount > 0]
    votes = [way * (1 if amount > 0 else -1) for amount, text in rows if (way := _way(text))]
    usual, opposite = votes.count(1), votes.count(-1)
    is_card = is_card or any(amount < 0 and pays_a_card(text) for amount, text in rows)
    if not usual and len(pluses) >= 3 * len(minuses):
        # Among many positive rows, a bare "Payment" pays off a card.
        paid = sum(a < 0 and bool(labels.pattern(words.PAYMENTS).search(text)) for a, text in rows)
        opposite, is_card = opposite + paid, is_card or paid > 0
    is_contradicted = opposite > 3 * usual
    if len(minuses) >= 2 * len(pluses) and (len(minuses) > 2 or not is_contradicted):
        return "negative" if len(minuses) > 2 or usual else answer or "negative"
    if is_contradicted:
        # Without a minus anywhere, money in and out may be mixed.
        is_clear = (is_card or opposite > 1) if minuses else (is_card and not usual)
        return "positive" if is_clear else answer
    if usual > 3 * opposite and (minuses or usual * 2 > len(rows)):
        return "negative"
    if answer or not minuses:
        return answer
    # Incomes are far larger than purchases. So are purchases than a card's refunds, but less so.
    is_like_income = len(minuses) * 2 >= len(pluses) and 10 * median(minuses) < median(pluses)
    is_usual = len(minuses) >= len(pluses) or is_like_income or adds_to_balance
    return "negative" if is_usual and not is_card else None


def pays_a_card(description: str) -> bool:
    return bool(labels.pattern(words.CARD_PAYMENTS).search(fold(description)))


def _way(text: str) -> int:
    if pays_a_card(text) or labels.pattern(words.INCOME).search(text):
        return 1
    return -1 if labels.pattern(words.SPENDING).search(text) else 0
