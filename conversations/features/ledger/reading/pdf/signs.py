"""Which way each entry's money goes. The balances choose among the ways to read a table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise, product
from typing import NamedTuple

from conversations.features.ledger.reading.amounts import Figure
from conversations.features.ledger.reading.balances import gaps
from conversations.features.ledger.reading.pdf import wording
from conversations.features.ledger.reading.pdf.entries import Account, Entry
from conversations.features.ledger.reading.statement import Sign
from conversations.finance.spelling import fold


class Signed(NamedTuple):
    amounts: list[Decimal]
    balances: list[Decimal | None]
    opening: Decimal | None
    closing: Decimal | None
    is_newest_first: bool = False
    """Of the entries. The amounts are then in the other order."""

    @property
    def agrees(self) -> bool:
        """A misprinted balance is wrong by as much as the next one is right again."""
        steps = zip(self.amounts, self.balances, strict=True)
        found = [gap for _, gap in gaps([(None, self.opening), *steps, (None, self.closing)])]
        return not sum(found) and 2 * found.count(Decimal(0)) >= len(found) > 0

    def negated(self) -> "Signed":
        opening, closing, *balances = (
            b and -b for b in (self.opening, self.closing, *self.balances)
        )
        amounts = [-amount for amount in self.amounts]
        return Signed(amounts, balances, opening, closing, self.is_newest_first)


def settled(account: Account, is_card: bool, answer: Sign | None) -> Signed | None:
    """None if the user must say."""
    entries = account.entries
    by_section, proof = _by_section(entries, is_card), proven(account, is_card)
    usual = -1 if _prints_debts(entries, is_card) else 1
    found = proof or _signed(account, by_section or _as_written(entries, is_card), usual)
    is_marked = any("amount" not in e.figures or e.figures["amount"].direction for e in entries)
    spent = sum(amount < 0 for amount in found.amounts) / len(entries)
    # A card that is not seen to be one agrees with its balances too, with its purchases as income.
    is_likely = spent > 0.25 or len(entries) < 4 if proof else spent >= 0.5
    if is_card or by_section or is_marked or is_likely or answer == "negative":
        return found
    return found.negated() if answer else None


def proven(account: Account, is_card: bool) -> Signed | None:
    """The reading that agrees with the balances, which may be of what the user owes."""
    usual = -1 if _prints_debts(account.entries, is_card) else 1
    backwards = replace(account, entries=account.entries[::-1])
    for owed, own in product((usual, -usual), (account, backwards)):
        for amounts in _candidates(own, is_card, owed):
            if (found := _signed(own, amounts, owed)).agrees:
                return found._replace(is_newest_first=own is backwards)
    return None


def _candidates(account: Account, is_card: bool, owed: int) -> Iterator[list[Decimal]]:
    entries, figures = account.entries, _figures(account.entries)
    if by_section := _by_section(entries, is_card):
        yield by_section
    yield (written := _as_written(entries, is_card))
    if not entries[0].table:  # The columns were guessed.
        yield [-amount for amount in written]
    if any("amount" not in entry.figures for entry in entries):
        return
    if is_card and any(figure.minus for figure in figures):  # A plus adds to the debt.
        yield [-_value(figure, 1) for figure in figures]
    signed = _signed(account, written, owed)
    balances = [balance for balance in (signed.opening, *signed.balances) if balance is not None]
    if len(balances) > len(entries) and not any(f.minus or f.direction for f in figures):
        steps = zip(written, pairwise(balances), strict=True)
        yield [size.copy_sign(after - before) for size, (before, after) in steps]


def _signed(account: Account, amounts: list[Decimal], owed: int) -> Signed:
    figures = [
        *(entry.figures.get("balance") for entry in account.entries),
        account.opening,
        account.closing or account.carried,
    ]
    *balances, opening, closing = (_value(f, owed) if f else None for f in figures)
    return Signed(amounts, balances, opening, closing)


def _prints_debts(entries: Sequence[Entry], is_card: bool) -> bool:
    """Most cards print what is spent and owed as positive."""
    purchases = [
        entry.figures["amount"]
        for entry in entries
        if is_card
        and "amount" in entry.figures
        and not wording.REPAYMENT.search(fold(" ".join(entry.texts)))
    ]
    return is_card and 2 * sum(figure.minus for figure in purchases) <= len(purchases)


def _as_written(entries: Sequence[Entry], is_card: bool) -> list[Decimal]:
    figures = _figures(entries)
    # Where only money in is marked, with CR or a plus, the rest is money out.
    only_in = {-1 if figure.minus else figure.direction for figure in figures} == {0, 1}
    usual = -1 if only_in or _prints_debts(entries, is_card) else 1
    debits = [entry.figures["debit"] for entry in entries if "debit" in entry.figures]
    debit_sign = 1 if 2 * sum(figure.minus for figure in debits) > len(debits) else -1
    amounts = []
    for entry in entries:
        debit, credit = entry.figures.get("debit"), entry.figures.get("credit")
        if debit or credit:
            paid = _value(debit, debit_sign) if debit else Decimal(0)
            received = (credit.size if is_card else _value(credit, 1)) if credit else 0
            amounts.append(paid + received)
        else:
            amounts.append(_value(entry.figures["amount"], usual))
    return amounts


def _by_section(entries: Sequence[Entry], is_card: bool) -> list[Decimal] | None:
    """Where deposits and withdrawals are listed apart, some of them without signs."""
    directions = [_direction(entry.section, is_card) for entry in entries]
    if not all(directions) or any("amount" not in entry.figures for entry in entries):
        return None
    figures = _figures(entries)
    if len(set(directions)) == 1 and len({figure.minus for figure in figures}) > 1:
        return None
    unsigned = {e.section for e, f in zip(entries, figures, strict=True) if not f.minus}
    return [
        _value(figure, direction if entry.section in unsigned else -direction)
        for entry, figure, direction in zip(entries, figures, directions, strict=True)
    ]


def _direction(title: str, is_card: bool) -> int:
    is_in, is_out = bool(wording.MONEY_IN.search(title)), bool(wording.MONEY_OUT.search(title))
    if not is_in and not is_out and wording.PAYMENTS.search(title):
        return 1 if is_card else -1
    return is_in - is_out


def _figures(entries: Sequence[Entry]) -> list[Figure]:
    return [
        e.figures.get("amount") or e.figures.get("debit") or e.figures["credit"] for e in entries
    ]


def _value(figure: Figure, usual: int) -> Decimal:
    """`usual` is the sign of a figure that has no mark."""
    if figure.direction and not figure.minus:
        return figure.size * figure.direction
    return figure.size * (-usual if figure.minus else usual)
