"""A conversation's long-term memory, as the database holds it."""

from collections.abc import Iterable
from functools import cached_property

from conversations.memory import notes
from conversations.memory.past import Past, Query, Step
from conversations.models import Conversation, Fact, Passage, Profile, Receipt
from conversations.models.fact import FactQuerySet
from conversations.models.passage import scope_of
from conversations.recall.passages import position
from conversations.recall.search import search


class StoredSteps(Past):
    """Enough to tell where the window begins, which no note has a say in."""

    def __init__(self, conversation: Conversation, turn: int) -> None:
        self.conversation = conversation
        self.turn = turn

    def last_step(self) -> Step | None:
        replies = self.conversation.messages.filter(turn__lt=self.turn, receipt__isnull=False)
        latest = replies.order_by("-turn", "-id").values("pk")[:1]
        receipt = Receipt.objects.filter(pk__in=latest).first()
        if receipt is None or receipt.memory != self.conversation.memory:
            return None
        return Step(receipt.first_turn, frozenset(receipt.sources.get("facts", [])))


class StoredPast(StoredSteps):
    @cached_property
    def is_long_term(self) -> bool:
        return self.conversation.uses_long_term_memory()

    def facts(self) -> list[notes.Fact]:
        if not self.is_long_term:
            return []
        owner, assistant = self.conversation.owner_id, self.conversation.assistant_id
        facts = Fact.objects.filter(owner=owner, assistant=assistant).current()
        return as_notes(facts, self.conversation)

    def summary(self, window_start: int | None) -> notes.Summary | None:
        before = self.conversation.summaries.filter(through_turn__lt=window_start or self.turn)
        summary = before.first()
        return notes.Summary(summary.pk, summary.text) if summary else None

    def recall(self, query: Query, window_start: int | None) -> list[notes.Excerpt]:
        if not self.is_long_term:
            return []
        in_window = Passage.objects.filter(
            conversation=self.conversation, position__gte=position(window_start or self.turn)
        )
        excluded = set(in_window.values_list("pk", flat=True))
        return excerpts(search(scope_of(self.conversation), query, excluded))


def as_notes(facts: FactQuerySet, conversation: Conversation) -> list[notes.Fact]:
    rows = facts.values_list(
        "pk", "subject", "value", "stated_at", "pinned", "source__conversation", "source__turn"
    )
    owner = Profile.of(conversation.owner_id)
    return [
        notes.Fact(
            pk, subject, value, owner.day_of(at), pinned, turn if where == conversation.pk else None
        )
        for pk, subject, value, at, pinned, where, turn in rows
    ]


def excerpts(ids: Iterable[int]) -> list[notes.Excerpt]:
    """Those that still exist, in the order given."""
    places = {pk: place for place, pk in enumerate(ids)}
    fields = ["conversation", "position", "start", "pk", "message", "message__role"]
    rows = Passage.objects.filter(pk__in=places).texts(
        "conversation__owner", "message__created_at", *fields
    )
    owners = {pk: Profile.of(pk) for pk in {row[0] for row in rows}}
    found = [
        notes.Excerpt(owners[pk].day_of(at), str(where), *rest) for pk, at, where, *rest in rows
    ]
    return sorted(found, key=lambda excerpt: places[excerpt.id])
