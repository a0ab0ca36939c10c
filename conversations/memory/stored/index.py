"""Keeping the index up with history: by words at once, by meaning as the embedder allows."""

import logging
from collections.abc import Callable
from hashlib import blake2b
from itertools import pairwise

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from semantic_text_splitter import TextSplitter

from conversations.inference import embedding
from conversations.llm.errors import ModelError, Rejected
from conversations.memory.notes import spelt
from conversations.memory.reading.words import terms
from conversations.memory.stored.embedded import Embedded
from conversations.models import Assistant, Backoff, Conversation, Lease, Message, Passage, Profile
from conversations.models.accounts import digest_of
from conversations.models.memory import scope_of
from conversations.models.message import UNFINISHED, MessageQuerySet

PASSAGE_CHARACTERS = 900
logger = logging.getLogger(__name__)

MESSAGES_PER_BATCH = 200
PASSAGES_PER_CALL = 8
CALL_SECONDS = 25

_splitter = TextSplitter(PASSAGE_CHARACTERS)


def index_term(scope: str, term: str) -> str:
    """A word as the index holds it. No two users share one, so none slows another's search."""
    return "t" + blake2b(f"{scope} {term}".encode(), digest_size=7).hexdigest()


def position(turn: int, role: str = Message.Role.USER) -> int:
    return 2 * turn + (role != Message.Role.USER)


def passages_of(message: Message, owner: Profile | None = None) -> list[Passage]:
    """Those that it already has get new terms, and keep their ids and vectors."""
    owner = owner or Profile.of(message.conversation.owner_id)
    day = spelt(owner.day_of(message.created_at))
    passages = list(message.passages.all()) or _split(message)
    for passage in passages:
        found_by = terms(f"{message.content[passage.start : passage.end]} {day}")
        passage.terms = " ".join(index_term(passage.scope, term) for term in found_by)
    return passages


def _split(message: Message) -> list[Passage]:
    text = message.content
    starts = [start for start, _ in _splitter.chunk_indices(text)]
    return [
        Passage(
            message=message,
            conversation_id=message.conversation_id,
            scope=scope_of(message.conversation),
            position=position(message.turn, message.role),
            start=start,
            end=end,
            message_length=len(text),
        )
        for start, end in pairwise([0, *starts[1:], len(text)])
    ]


def catch_up(may_go_on: Callable[[], bool] = lambda: True) -> None:
    """`may_go_on` is asked between calls to the embedder, so each run makes some progress."""
    with Lease.on("index") as lease:
        while lease and _split_batch() and lease.renew():
            pass
    if not (model := _working_embedder()):
        return
    with Lease.on("embed") as lease:
        try:
            while lease and _embed_batch(model) and lease.renew():
                Backoff.clear(_job(model))
                if not may_go_on():
                    return
        except ModelError as error:
            logger.warning("embedding failed=%s", error.code)
            Backoff.record(_job(model))


def is_behind() -> bool:
    model = _working_embedder()
    return _to_split().exists() or bool(model and _to_embed(model))


def unindexed(user: User) -> int:
    """How many of a user's messages cannot yet be found in every way that is available."""
    waiting = Message.objects.owned_by(user).memorable().filter(indexed=False).count()
    if model := embedding.embedder():
        scopes = [f"{user.pk}:{pk}" for pk in Assistant.objects.values_list("pk", flat=True)]
        lacking = Passage.objects.filter(scope__in=scopes).exclude(embedder=model)
        waiting += lacking.values("message").distinct().count()
    return waiting


def redate(before: Profile, after: Profile) -> None:
    """A passage is also found by its day, which a change of time zone can move."""
    said = Message.objects.filter(conversation__owner=after.pk).memorable().order_by()
    times = said.values_list("pk", "created_at").iterator()
    moved = [pk for pk, at in times if before.day_of(at) != after.day_of(at)]
    for start in range(0, len(moved), MESSAGES_PER_BATCH):
        said.filter(pk__in=moved[start : start + MESSAGES_PER_BATCH]).update(indexed=False)


def _job(model: str) -> str:
    return f"embed:{digest_of(model)[:16]}"


def _working_embedder() -> str:
    model = embedding.embedder()
    return "" if Backoff.delays(_job(model)) else model


def _to_split() -> MessageQuerySet:
    return Message.objects.arrived().filter(indexed=False).exclude(status__in=UNFINISHED)


def _split_batch() -> bool:
    newest = _to_split().select_related("conversation").defer("reasoning").order_by("-id")
    messages = list(newest.prefetch_related("passages")[:MESSAGES_PER_BATCH])
    if not messages:
        return False
    owners = {pk: Profile.of(pk) for pk in {each.conversation.owner_id for each in messages}}
    passages = [
        passage
        for message in reversed(messages)
        for passage in passages_of(message, owners[message.conversation.owner_id])
    ]
    return _store(messages, passages)


@transaction.atomic
def _store(messages: list[Message], passages: list[Passage]) -> bool:
    """False if all their conversations are busy, which leaves them for a later run."""
    # Conversations first, as deleting takes them, or each could wait for the other.
    theirs = Conversation.objects.filter(pk__in={message.conversation_id for message in messages})
    held = set(theirs.select_for_update(no_key=True, skip_locked=True).values_list("pk", flat=True))
    ids = [message.pk for message in messages if message.conversation_id in held]
    batch = Message.objects.filter(pk__in=ids, indexed=False)
    # Chosen under lock, since a message may have been deleted or forgotten meanwhile.
    kept = set(batch.memorable().select_for_update().values_list("pk", flat=True))
    passages = [passage for passage in passages if passage.message_id in kept]
    Passage.objects.bulk_update([passage for passage in passages if passage.pk], ["terms"])
    Passage.objects.bulk_create(passage for passage in passages if not passage.pk)
    batch.update(indexed=True)
    return bool(held)


def _to_embed(model: str) -> QuerySet | None:
    """A few passages of one table, as ids and texts. Those of messages come first."""
    tables = [table._default_manager for table in Embedded.__subclasses__()]
    for rows in [Passage.objects.texts("pk"), *(each.values_list("pk", "text") for each in tables)]:
        # Asked as ranges of the index, as "not equal" would read the whole table.
        embedders = rows.order_by("embedder").values_list("embedder", flat=True)
        for others in (embedders.filter(embedder__lt=model), embedders.filter(embedder__gt=model)):
            if (other := others.first()) is not None:
                return rows.filter(embedder=other).order_by("-id")[:PASSAGES_PER_CALL]
    return None


def _embed_batch(model: str) -> bool:
    if not (batch := _to_embed(model)):
        return False
    table, texts = batch.model.objects.all(), dict(batch)
    try:
        _embed(model, table, texts)
    except Rejected:
        # If this is refused too, the fault is the model's and not a passage's.
        embedding.embed(model, ["hello"], "passage", CALL_SECONDS)
        for pk, text in texts.items():
            try:
                _embed(model, table, {pk: text})
            except Rejected:
                table.filter(pk=pk).update(embedder=model, vector=None, sketch="")
    return True


def _embed(model: str, table: QuerySet, texts: dict[int, str]) -> None:
    vectors = embedding.embed(model, list(texts.values()), "passage", CALL_SECONDS)
    with transaction.atomic():
        for pk, vector in zip(texts, vectors, strict=True):
            table.filter(pk=pk).update(
                embedder=model, vector=embedding.packed(vector), sketch=embedding.sketch(vector)
            )
