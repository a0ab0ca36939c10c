"""Which of a user's conversations an entry of a file could be.

An imported conversation's id is derived from its owner and its source: the `sessionId` in the file,
or else all that it says. So it is found again with no record of imports, and if it has grown since,
by the id of its beginning.
"""

from collections import Counter
from collections.abc import Iterator
from uuid import NAMESPACE_OID, UUID, uuid5

from django.contrib.auth.models import User

from conversations.models import Conversation
from conversations.transfer.format import ConversationEntry


class Identities:
    """Gives out each id once, so that two equal entries of a file stay two conversations."""

    def __init__(self, user: User) -> None:
        self._namespace = uuid5(NAMESPACE_OID, f"import:{user.pk}")
        owned = Conversation.objects.owned_by(user).values_list("pk", flat=True)
        self._owned = {str(pk) for pk in owned}
        self._taken: set[str] = set()
        self._copies: Counter[str] = Counter()

    def known(self, entry: ConversationEntry) -> Iterator[str]:
        """The likeliest first."""
        for first_id in [*reversed(self._by_content(entry)), *self._by_session(entry)]:
            if (pk := self._next_copy(first_id)) in self._owned:
                yield pk
        if entry.session_id in self._owned and entry.session_id not in self._taken:
            yield entry.session_id

    def new(self, entry: ConversationEntry) -> str:
        for first_id in self._by_session(entry):
            if (pk := self._next_copy(first_id)) not in self._owned:
                return pk
        first_id = self._by_content(entry)[-1]
        while (pk := self._next_copy(first_id)) in self._owned:
            self._copies[first_id] += 1
        return pk

    def take(self, pk: str) -> None:
        self._taken.add(pk)

    def _next_copy(self, first_id: str) -> str:
        while True:
            copies = self._copies[first_id]
            pk = str(uuid5(UUID(first_id), str(copies))) if copies else first_id
            if pk not in self._taken:
                return pk
            self._copies[first_id] += 1

    def _by_session(self, entry: ConversationEntry) -> list[str]:
        if not entry.session_id:
            return []
        return [str(uuid5(self._namespace, f"{entry.assistant}\0{entry.session_id}"))]

    def _by_content(self, entry: ConversationEntry) -> list[str]:
        """The id that it would have had after each of its messages."""
        heading = f"{entry.assistant}\0{entry.session_id}\0{entry.title}\0{entry.created_at}"
        pk, ids = uuid5(self._namespace, heading), []
        for message in entry.messages:
            pk = uuid5(pk, f"{message.role}\0{message.created_at}\0{message.content}")
            ids.append(str(pk))
        return ids or [str(pk)]
