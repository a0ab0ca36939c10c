"""Finding all else that holds the values of facts, so that it can be forgotten with them.

The values are looked for once, when they are forgotten. So none has to be kept as a filter, and
one that the user says again is remembered like any other.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cache
from itertools import groupby
from uuid import UUID

from conversations.memory.reading.subjects import thing_of
from conversations.memory.reading.traces import Trace, Value
from conversations.models import Conversation, Fact, Message, Summary, ToolCall
from conversations.seam import features

ROWS_PER_QUERY = 500
EVER = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True)
class Repeat:
    """Rows of a feature that hold the value."""

    remark: str
    """Tells the user what becomes of them."""
    conversations: Collection[UUID] = ()
    """Those whose prompts had a note of them."""
    forget: Callable[[], object] = lambda: None


@dataclass(frozen=True)
class Repeats:
    facts: list[Fact]
    """Those to forget, with any that say the same, as another assistant's may."""
    messages: list[Message]
    quoting: list[Fact]
    titled: list[Conversation]
    summaries: list[Summary]
    lookalikes: list[Fact]
    """Facts about other things that happen to have such a value. They stay."""
    in_features: list[Repeat]


class Search:
    """It keeps what it has read: a run before a transaction makes the one inside it short."""

    def __init__(self, fact: Fact, *, alone: bool = False) -> None:
        """With `alone`, the subject's other values are spared, and so is what was said before."""
        self.fact, self.alone, self.owner = fact, alone, fact.owner_id
        self.since = fact.stated_at if alone else EVER
        self.values: list[Value] = []
        self.rivals: list[Value] = []
        self.asked: set[int] = set()
        """The ids of the questions that are forgotten."""
        self._value = cache(Value)
        self._trace = cache(Value.trace_in)
        self._names = cache(Value.is_named_in)

    def run(self) -> Repeats:
        facts, others = self._facts()
        lookalikes = [fact for fact in others if self._is_alike(fact)]
        self.rivals = [self._value(fact.subject, fact.value) for fact in lookalikes]
        messages = list(self._messages(facts))
        conversations = Conversation.objects.filter(owner=self.owner)
        summaries = Summary.objects.filter(conversation__owner=self.owner)
        self.asked = {message.pk for message in messages if message.role == Message.Role.USER}
        return Repeats(
            facts=facts,
            messages=messages,
            quoting=[fact for fact in others if self._quotes(fact)],
            titled=[
                each
                for each in conversations.filter(last_active_at__gte=self.since)
                if self.holds(each.title)
            ],
            summaries=[summary for summary in summaries if self.holds(summary.text)],
            lookalikes=lookalikes,
            in_features=[repeat for feature in features() for repeat in feature.repeats(self)],
        )

    def _facts(self) -> tuple[list[Fact], list[Fact]]:
        """Those that go, and those that stay."""
        versions = self.fact.versions()
        facts = list(versions.filter(pk=self.fact.pk) if self.alone else versions)
        kept = tuple(fact.value for fact in versions if fact not in facts)
        self.values = [self._value(fact.subject, fact.value, kept) for fact in facts]
        known = Fact.objects.filter(owner=self.owner).select_related("source", "assistant")
        twins = [f for f in known.filter(stated_at__gte=self.since) if self._is_a_twin(f)]
        going = {*facts, *twins}
        if not self.alone:
            # Or a value that the twin had replaced would be current again.
            for twin in known.current().filter(pk__in=[twin.pk for twin in twins]):
                going.update(twin.versions())
            self.values += [self._value(f.subject, f.value) for f in going - {*facts, *twins}]
        return [f for f in known if f in going], [f for f in known if f not in going]

    def _is_a_twin(self, fact: Fact) -> bool:
        """It has the value, and is about the same thing or names it."""
        thing = replace(thing_of(fact.subject), aspect="")
        for value in self.values:
            trace = self._trace(value, fact.value)
            if trace == Trace.CLEAR and self._names(value, fact.value):
                return True
            is_same = thing == replace(value.thing, aspect="")
            if is_same and (trace == Trace.CLEAR or fact.value == value.text):
                return True
        return False

    def _is_alike(self, fact: Fact) -> bool:
        line = f"{fact.subject}: {fact.value}"
        return any(self._trace(value, line) == Trace.CLEAR for value in self.values)

    def _quotes(self, fact: Fact) -> bool:
        if fact.source_id in self.asked:
            return any(self._trace(value, fact.quote) for value in self.values)
        return self.holds(fact.quote)

    def _messages(self, facts: list[Fact]) -> Iterator[Message]:
        """A question takes its replies along, as they were written from it."""
        stating = {(f.source.conversation_id, f.source.turn) for f in facts if f.source}
        before: dict[tuple[UUID, int], list[str]] = {}
        for (conversation, number), rows in groupby(self._texts(), lambda row: _place(row[0])):
            turn = dict(rows)
            around = [*turn.values(), *before.get((conversation, number - 1), ())]
            holding = [m for m, text in turn.items() if self.holds(text, *around)]
            asked = {m.replaced_at for m in holding if m.role == Message.Role.USER}
            if None in asked or (conversation, number) in stating:
                in_view = (m for m in turn if m.role == Message.Role.USER and not m.set_aside_at)
                asked |= {None, *(question.replaced_at for question in in_view)}
            going = (m for m in turn if m in holding or _question_of(m) in asked)
            yield from (message for message in going if not message.forgotten)
            before = {(conversation, number): list(turn.values())}

    def _texts(self) -> Iterator[tuple[Message, str]]:
        """Every version of every message, with the text of its calls."""
        calls: dict[int, list[str]] = defaultdict(list)
        rows = ToolCall.objects.filter(reply__conversation__owner=self.owner)
        for reply, *texts in rows.values_list("reply", "arguments", "result"):
            calls[reply] += texts
        messages = Message.objects.filter(
            created_at__gte=self.since, conversation__owner=self.owner
        ).only(
            "conversation", "turn", "role", "content", "forgotten", "replaced_at", "set_aside_at"
        )
        for message in messages.order_by("conversation_id", "turn", "id").iterator(ROWS_PER_QUERY):
            yield message, "\n".join([message.content, *calls.get(message.pk, ())])

    def holds(self, text: str, *around: str) -> bool:
        """What is `around` the text helps to tell what it speaks of."""

        def speaks_of(value: Value) -> bool:
            return any(self._names(value, each) for each in (text, *around))

        for value in self.values:
            trace = self._trace(value, text)
            if trace and speaks_of(value):
                return True
            if trace == Trace.CLEAR and not any(
                self._trace(rival, text) and speaks_of(rival) for rival in self.rivals
            ):
                return True
        return False


def _question_of(message: Message) -> datetime | None:
    """The `replaced_at` of the question that it is, or answers."""
    return message.replaced_at if message.role == Message.Role.USER else message.set_aside_at


def _place(message: Message) -> tuple[UUID, int]:
    return message.conversation_id, message.turn
