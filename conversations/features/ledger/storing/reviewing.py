"""What follows from all of a user's rows and rules. It is worked out anew after each change."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from operator import attrgetter
from sys import intern

from ..categories import Category
from ..models import RecurringCharge, Rule, Transaction
from . import recurring, transfers
from .entry import NUMBERS, Entry
from .writing import Outdated, batches, shown_statements, turn


class Rules:
    def __init__(self, owner_id: int) -> None:
        self.by_payee = {
            (rule.payee, rule.is_for_income): (rule.merchant or rule.payee, rule.category)
            for rule in Rule.objects.filter(owner=owner_id)
        }

    def about(self, payee: str, guess: str, mills: int) -> tuple[str, str]:
        """The merchant to show, and the category if the user has chosen one."""
        if not (rule := self.by_payee.get((payee, guess == Category.INCOME))):
            return payee, ""
        merchant, category = rule
        return merchant, "" if mills < 0 and category == Category.INCOME else category


def review(owner_id: int) -> None:
    with suppress(Outdated):  # The change that overtook it has a review of its own.
        _review(owner_id)


def _review(owner_id: int) -> None:
    statements, rules = shown_statements(owner_id), Rules(owner_id)

    @contextmanager
    def writing() -> Iterator[None]:
        with turn(owner_id):
            has_same_rules = Rules(owner_id).by_payee == rules.by_payee
            if not has_same_rules or shown_statements(owner_id) != statements:
                raise Outdated
            yield

    entries = _entries(owner_id)
    for (merchant, category), ids in _correct(entries, rules).items():
        for batch in batches(ids):
            with writing():
                Transaction.objects.filter(pk__in=batch).update(
                    merchant=merchant, category=category
                )
    charges = list(recurring.find(owner_id, entries))
    with writing():
        RecurringCharge.objects.filter(owner=owner_id).delete()
        RecurringCharge.objects.bulk_create(charges)


def _entries(owner_id: int) -> list[Entry]:
    """The oldest first. Equal texts share their memory."""
    rows = Transaction.objects.owned_by(owner_id).values_list(*Entry._fields).iterator()
    entries = [Entry(*row[:NUMBERS], *map(intern, row[NUMBERS:])) for row in rows]
    return sorted(entries, key=attrgetter("date", "id"))


def _correct(entries: list[Entry], rules: Rules) -> dict[tuple[str, str], list[int]]:
    """Change them in place, and give the ids that need each merchant and category."""
    paired = transfers.find(
        entry
        for entry in entries
        if entry.transfer_odds
        and rules.about(entry.payee, entry.guess, entry.mills)[1] in {"", Category.TRANSFER}
    )
    changes = defaultdict(list)
    for place, entry in enumerate(entries):
        merchant, category = rules.about(entry.payee, entry.guess, entry.mills)
        category = category or (Category.TRANSFER if entry.id in paired else entry.guess)
        if (merchant, category) != (entry.merchant, entry.category):
            changes[merchant, category].append(entry.id)
            entries[place] = entry._replace(merchant=merchant, category=category)
    return changes
