"""Which way the money of each row went."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from statistics import median

from conversations.features.ledger.reading import labels, words
from conversations.features.ledger.reading.statement import Sign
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


def evident_sign(
    amounts: Amounts, descriptions: Sequence[str], *, is_card: bool, adds_to_balance: bool
) -> Sign | None:
    """How one column writes money out, if the rows leave little doubt."""
    pairs = zip(amounts[:SAMPLED], descriptions, strict=False)
    rows = [(amount, fold(text)) for amount, text in pairs if amount]
    minuses = [-amount for amount, _ in rows if amount < 0]
    pluses = [amount for amount, _ in rows if amount > 0]
    votes = [way * (1 if amount > 0 else -1) for amount, text in rows if (way := _way(text))]
    usual, opposite = votes.count(1), votes.count(-1)
    if len(minuses) >= len(pluses) and (usual >= opposite or len(minuses) >= 2 * len(pluses)):
        return "negative"
    if not minuses and opposite:
        # Without a sign anywhere, money in and out may be mixed.
        return "positive" if is_card and not usual else None
    if opposite > 3 * usual and (is_card or opposite > 1):
        return "positive"
    if usual > 3 * opposite and (minuses or usual * 2 > len(rows)):
        return "negative"
    if is_card or opposite > usual:
        return None
    # Incomes are larger than purchases, but what pays off a card is larger too.
    is_like_income = len(minuses) * 3 >= len(pluses) and median(minuses) < median(pluses)
    return "negative" if is_like_income or (adds_to_balance and minuses) else None


def pays_a_card(description: str) -> bool:
    return bool(labels.pattern(words.CARD_PAYMENTS).search(fold(description)))


def _way(text: str) -> int:
    if pays_a_card(text) or labels.pattern(words.INCOME).search(text):
        return 1
    return -1 if labels.pattern(words.SPENDING).search(text) else 0
