"""A user's export and a conversation's Markdown, each written a message at a time."""

from collections.abc import AsyncIterable, AsyncIterator

from asgiref.sync import sync_to_async
from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Prefetch, QuerySet
from pydantic import BaseModel

from conversations.files import zipping
from conversations.models import Conversation, Fact, Message, Profile, StoredFile, ToolCall
from conversations.models.message import MessageQuerySet
from conversations.seam import features
from conversations.transfer.entries import CardEntry, CardText, cards_of
from conversations.transfer.format import (
    CARDS,
    Archive,
    CallEntry,
    ConversationEntry,
    FactEntry,
    FileEntry,
    MessageEntry,
    ReplacedEntry,
)

ROWS_PER_QUERY = 500
CHARACTERS_PER_SEND = 2**16
FACTS = Fact.objects.select_related("assistant").order_by("stated_at", "id")
CALLS = ToolCall.objects.select_related(*CARDS)

Pieces = AsyncIterator[str]


async def export(user: User) -> Pieces:
    profile = await sync_to_async(Profile.of)(user.pk)
    archive = Archive.of(profile, conversations=())
    lists = {"conversations": _conversations(user), "facts": _facts(user), "files": _files(user)}
    for feature in features():
        lists |= {name: _objects(entries) for name, entries in feature.export(user).items()}
    unsent = ""
    async for piece in _object(archive, **lists):
        unsent += piece
        if len(unsent) >= CHARACTERS_PER_SEND:
            yield unsent
            unsent = ""
    yield unsent + "\n"


async def _conversations(user: User) -> AsyncIterator[Pieces]:
    async for row in _with_their_parts(user).aiterator(ROWS_PER_QUERY):
        entry = ConversationEntry.of(
            row, session_id=str(row.pk), assistant=row.assistant.slug, messages=()
        )
        messages = row.messages.all()
        if row.has_facts:
            messages = messages.prefetch_related(Prefetch("facts", FACTS, "stated"))
        if row.has_calls:
            messages = messages.prefetch_related(Prefetch("tool_calls", CALLS, "called"))
        lists = {"messages": _messages(messages.current(), MessageEntry)}
        if row.has_replaced:
            replaced = messages.exclude(replaced_at=None).order_by("turn", "created_at", "id")
            lists["replaced"] = _messages(replaced, ReplacedEntry)
        for name, kind in CARDS.items():
            if getattr(row, f"has_{name}"):
                lists[f"{name}s"] = _cards(row, kind)
        yield _object(entry, **lists)


def _with_their_parts(user: User) -> QuerySet:
    """Most conversations have only messages, and knowing so spares each of them five queries."""
    messages = Message.objects.filter(conversation=OuterRef("pk"))
    parts: dict[str, QuerySet] = {
        "facts": messages.filter(facts__isnull=False),
        "calls": messages.filter(tool_calls__isnull=False),
        "replaced": messages.exclude(replaced_at=None),
    }
    for name, kind in CARDS.items():
        parts[name] = kind.table.objects.filter(conversation=OuterRef("pk"))
    owned = Conversation.objects.owned_by(user).filter(temporary=False).select_related("assistant")
    flags = {f"has_{name}": Exists(rows) for name, rows in parts.items()}
    return owned.annotate(**flags).order_by("created_at", "id")


async def _messages(rows: MessageQuerySet, kind: type[MessageEntry]) -> AsyncIterator[Pieces]:
    async for row in rows.aiterator(ROWS_PER_QUERY):
        facts = [_fact(fact) for fact in getattr(row, "stated", [])]
        calls = [_call(call) for call in getattr(row, "called", [])]
        yield _object(kind.of(row, facts=facts, calls=calls))


def _call(row: ToolCall) -> CallEntry:
    cards = {name: CARDS[name].of(getattr(row, name)) for name in CARDS if hasattr(row, name)}
    return CallEntry.of(row, **cards)


async def _cards(conversation: Conversation, kind: type[CardEntry]) -> AsyncIterator[Pieces]:
    async for row in kind.table.objects.filter(conversation=conversation).by_hand():
        yield _object(kind.of(row))


async def _objects(entries: AsyncIterable[BaseModel]) -> AsyncIterator[Pieces]:
    async for entry in entries:
        yield _object(entry)


async def _facts(user: User) -> AsyncIterator[Pieces]:
    async for row in FACTS.filter(owner=user, source=None).aiterator(ROWS_PER_QUERY):
        yield _object(_fact(row))


async def _files(user: User) -> AsyncIterator[Pieces]:
    async for row in _kept_files(user).aiterator(ROWS_PER_QUERY):
        yield _object(FileEntry.of(row, path=_path(row), session_id=row.conversation_id))


def _kept_files(user: User) -> QuerySet[StoredFile]:
    return user.files.done().exclude(conversation__temporary=True)


def _path(file: StoredFile) -> str:
    return zipping.path("files", str(file.pk), file.name)


async def with_files(user: User) -> zipping.Members:
    yield "advisor.json", (piece.encode() async for piece in export(user))
    async for file in _kept_files(user):
        yield _path(file), zipping.content_of(file)


def _fact(row: Fact) -> FactEntry:
    return FactEntry.of(row, assistant=row.assistant.slug)


async def _object(entry: BaseModel, **lists: AsyncIterable[Pieces]) -> Pieces:
    """An entry as JSON, with its long lists filled in as they are read."""
    yield entry.model_dump_json(by_alias=True, exclude=set(lists)).removesuffix("}")
    for name, items in lists.items():
        yield f',"{name}":['
        separator = "\n"
        async for item in items:
            async for piece in item:
                yield separator + piece
                separator = ""
            separator = ",\n"
        yield "]"
    yield "}"


async def as_markdown(conversation: Conversation) -> AsyncIterator[str]:
    owner = await sync_to_async(Profile.of)(conversation.owner_id)
    yield f"# {conversation.title or 'Conversation'}\n"
    cards = await sync_to_async(cards_of)(conversation)
    for card in cards.get(None, []):
        yield _section(card)
    async for message in conversation.messages.current().aiterator(ROWS_PER_QUERY):
        speaker = "You" if message.role == Message.Role.USER else conversation.assistant.name
        outcome = "" if message.status == Message.Status.DONE else f" ({message.status})"
        said_at = message.created_at.astimezone(owner.zone)
        yield f"\n## {speaker}, {said_at:%Y-%m-%d %H:%M %Z}{outcome}\n"
        if text := message.content or message.error:
            yield f"\n{text}\n"
        for card in cards.get(message.pk, []):
            yield _section(card)


def _section(card: CardText) -> str:
    return f"\n### {card.title}\n\n" + "".join(f"- {line}\n" for line in card.lines)
