from collections.abc import AsyncIterable

from django.contrib.auth.models import User

from conversations.seam import Feature
from conversations.transfer.entries import Entry

from .export import lists_of
from .reader import StatementReader


class Ledger(Feature):
    readers = [StatementReader()]
    urls = "conversations.features.ledger.pages"
    api = "conversations.features.ledger.api"

    def export(self, user: User) -> dict[str, AsyncIterable[Entry]]:
        return lists_of(user)


FEATURE = Ledger()
