"""A conversation's turns and its long-term memory, as the database holds them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain, groupby
from operator import attrgetter

from conversations.llm.messages import ChatMessage
from conversations.memory import Prompt, Turn, notes
from conversations.memory.policy import Past, Query, Step
from conversations.memory.stored.index import position
from conversations.memory.stored.search import search
from conversations.models import (
    Conversation,
    Fact,
    NextMessage,
    Passage,
    Profile,
    PromptRecord,
    Summary,
    ToolCall,
)
from conversations.models.memory import FactQuerySet, scope_of
from conversations.models.message import MessageQuerySet
from conversations.seam import features

TURNS_PER_QUERY = 32


def turns_before(messages: MessageQuerySet, before: int) -> Iterator[Turn]:
    """Newest first, a page at a time, so that a long history costs no more than a short one."""
    messages = messages.sendable().order_by("-turn", "id")
    numbers = messages.values_list("turn", flat=True)
    rows = messages.values_list("pk", "turn", "role", "content", named=True)
    while (latest := numbers.filter(turn__lt=before).first()) is not None:
        before = max(latest - TURNS_PER_QUERY + 1, 0)
        page = rows.filter(turn__range=(before, latest))
        calls = defaultdict(list)
        for call in ToolCall.objects.filter(reply__in=[m.pk for m in page if m.role != "user"]):
            calls[call.reply_id].append(call)
        for number, group in groupby(page, attrgetter("turn")):
            sent = (_as_sent(m.role, m.content, calls[m.pk]) for m in group)
            yield Turn(number, tuple(chain.from_iterable(sent)))


def rounds_of(calls: Iterable[ToolCall]) -> Iterator[ChatMessage]:
    """Calls go in a message with no text, since some templates show one or the other."""
    for _, together in groupby(calls, attrgetter("round")):
        results = [ChatMessage("tool", row.result, answers=row.as_call()) for row in together]
        yield ChatMessage("assistant", "", tuple(r.answers for r in results if r.answers))
        yield from results


def _as_sent(role: str, content: str, calls: list[ToolCall]) -> Iterator[ChatMessage]:
    yield from rounds_of(calls)
    yield ChatMessage("user" if role == "user" else "assistant", content)


class StoredSteps(Past):
    """Enough to tell where the window begins, which no note has a say in."""

    def __init__(self, conversation: Conversation, turn: int) -> None:
        self.conversation = conversation
        self.turn = turn

    @cached_property
    def last_record(self) -> PromptRecord | None:
        messages = self.conversation.messages.in_view()
        replies = messages.filter(turn__lt=self.turn, receipt__isnull=False)
        latest = replies.order_by("-turn", "-id").values("pk")[:1]
        record = PromptRecord.objects.filter(pk__in=latest).first()
        return record if record and record.memory == self.conversation.memory else None

    def last_step(self) -> Step | None:
        if not (record := self.last_record):
            return None
        return Step(record.first_turn, frozenset(record.sources.get("facts", [])))


class StoredPast(StoredSteps):
    by_meaning = True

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
        return _as_note(before.first())

    def standing_summary(self, window_start: int | None) -> notes.Summary | None:
        sent = self.last_record.sources.get("summary", []) if self.last_record else []
        return _as_note(self.conversation.summaries.filter(pk__in=sent).first())

    def recall(self, query: Query, window_start: int | None) -> list[notes.Excerpt]:
        if not self.is_long_term:
            return []
        in_window = Passage.objects.filter(
            conversation=self.conversation, position__gte=position(window_start or self.turn)
        )
        excluded = set(in_window.values_list("pk", flat=True))
        return excerpts(search(scope_of(self.conversation), query, excluded, self.by_meaning))

    def query(self, prompt: Prompt) -> Query:
        return replace(Query.of(prompt), turn=self.turn, by_meaning=self.by_meaning)

    def quotations(self, query: Query) -> list[notes.Quotation]:
        return [each for feature in features() for each in feature.recall(self.conversation, query)]

    def read_ahead(self) -> list[list[int]]:
        drafts = NextMessage.objects.filter(owner=self.conversation.owner_id, turn=self.turn)
        return drafts.values_list("recalled", flat=True).first() or []


def _as_note(summary: Summary | None) -> notes.Summary | None:
    return notes.Summary(summary.pk, summary.text) if summary else None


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
