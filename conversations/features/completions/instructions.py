"""A client's system message: keeping it for the worker, and forgetting what it says."""

import re
from collections.abc import Iterator
from functools import partial
from uuid import UUID

from conversations.erasure.repeats import Repeat, Search
from conversations.models import Conversation, PromptRecord

from .digests import digest
from .models import Exchange, Instructions

HEADING = "Instructions for your reply:\n"
SENTENCE_END = re.compile(r"(?<=\n)|(?<=[.!?] )")
LEFT_OUT = "A client's system message says it too. That sentence will be left out from now on."


def of(conversation_id: UUID) -> str:
    stored = Instructions.objects.filter(conversation=conversation_id)
    return stored.values_list("text", flat=True).first() or ""


def note(conversation: Conversation) -> str:
    text = of(conversation.pk)
    return text and HEADING + text


def keep(conversation: Conversation, text: str) -> None:
    if text:
        Instructions.objects.update_or_create(conversation=conversation, defaults={"text": text})
    else:
        Instructions.objects.filter(conversation=conversation).delete()


def without_the_forgotten(owner_id: int, text: str) -> str:
    sentences = [(each, digest(owner_id, "system", each)) for each in SENTENCE_END.split(text)]
    marks = Exchange.objects.filter(owner=owner_id, digest__in={key for _, key in sentences})
    forgotten = set(marks.values_list("digest", flat=True))
    return "".join(each for each, key in sentences if key not in forgotten).strip()


def repeats(search: Search) -> Iterator[Repeat]:
    conversations, sentences = set(), set()
    for conversation_id, text in _ever_sent(search.owner):
        if search.holds(text):
            holding = {each for each in SENTENCE_END.split(text) if search.holds(each, text)}
            sentences |= holding
            conversations.add(conversation_id)
    if conversations:
        forget = partial(_forget, search.owner, conversations, sentences)
        yield Repeat(LEFT_OUT, conversations, forget)


def _ever_sent(owner_id: int) -> Iterator[tuple[UUID, str]]:
    """Prompt records have copies of those that a client has since changed."""
    latest = Instructions.objects.filter(conversation__owner=owner_id)
    yield from latest.values_list("conversation", "text")
    records = PromptRecord.objects.filter(
        reply__conversation__owner=owner_id, feature_notes__contains=HEADING
    )
    for pk, notes in records.values_list("reply__conversation", "feature_notes").distinct():
        yield pk, notes.partition(HEADING)[2]


def _forget(owner_id: int, conversations: set[UUID], sentences: set[str]) -> None:
    """An exchange without a question marks its digest as erased."""
    Exchange.objects.bulk_create(
        Exchange(owner_id=owner_id, digest=digest(owner_id, "system", each)) for each in sentences
    )
    for stored in Instructions.objects.filter(conversation__in=conversations):
        keep(stored.conversation, without_the_forgotten(owner_id, stored.text))
