"""Adding a file to what a user has: all of it or nothing, and nothing twice."""

from datetime import datetime

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from conversations.memory import POLICIES
from conversations.models import Assistant, Calculation, Conversation, Fact, Message, Profile
from conversations.models.message import UNFINISHED
from conversations.text import one_line
from conversations.transfer.format import (
    Archive,
    BadFile,
    ConversationEntry,
    FactEntry,
    MessageEntry,
)
from conversations.transfer.identity import Identities
from conversations.transfer.inserting import insert
from conversations.transfer.merging import Changes, compare, in_turns

ROWS_PER_INSERT = 1000


@transaction.atomic
def store(user: User, archive: Archive) -> list[str]:
    """The ids of the file's conversations, in its order."""
    # Puts two imports by one user in order, so that the second sees what the first added.
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    batch = Batch(user)
    ids = [batch.add(entry, f"conversations[{n}]") for n, entry in enumerate(archive.conversations)]
    for n, fact in enumerate(archive.facts):
        batch.add_fact(fact, batch.assistant(fact.assistant, f"facts[{n}]"))
    batch.flush()
    if not archive.remembers and not Profile.of(user.pk).switched:
        Profile.objects.update_or_create(user=user, defaults={"remembers": False})
    return ids


class Batch:
    """New rows on their way to the database."""

    def __init__(self, user: User) -> None:
        self.user = user
        self.remembers = Profile.of(user.pk).remembers
        self.identities = Identities(user)
        self.assistants = {each.slug.lower(): each for each in Assistant.objects.all()}
        forgotten = Message.objects.owned_by(user).filter(forgotten=True)
        self.forgotten = set(forgotten.values_list("created_at", "content"))
        self.known_facts = set(user.facts.values_list("assistant", "subject", "value", "stated_at"))
        self.conversations: list[Conversation] = []
        self.messages: list[Message] = []
        self.facts: list[Fact] = []

    def assistant(self, slug: str, place: str) -> Assistant:
        if slug not in self.assistants:
            fault = f"There is no assistant {slug[:50]!r}. Choose one of: "
            raise BadFile(f"{place}.assistant", fault + ", ".join(self.assistants))
        return self.assistants[slug]

    def add(self, entry: ConversationEntry, place: str) -> str:
        assistant = self.assistant(entry.assistant, place)
        messages = in_turns(entry)
        for pk in self.identities.known(entry):
            conversation = Conversation.objects.select_for_update().get(pk=pk)
            if changes := compare(messages, conversation.messages.all()):
                self._update(conversation, entry, changes)
                messages = changes.new
                break
        else:
            pk = self.identities.new(entry)
            conversation = self._start(pk, entry, assistant)
        self.identities.take(pk)
        date = conversation.created_at
        for message in messages:
            date = message.created_at or date
            self._add_message(message, conversation, date, assistant)
        self._add_calculations(entry, conversation)
        return pk

    def add_fact(
        self, entry: FactEntry, assistant: Assistant, source: Message | None = None
    ) -> None:
        if (assistant.pk, entry.subject, entry.value, entry.stated_at) not in self.known_facts:
            columns = entry.columns("assistant")
            self.facts.append(Fact(owner=self.user, assistant=assistant, source=source, **columns))

    def flush(self) -> None:
        Conversation.objects.bulk_create(self.conversations, ROWS_PER_INSERT)
        insert(self.messages)
        Fact.objects.bulk_create(self.facts, ROWS_PER_INSERT)
        self.conversations, self.messages, self.facts = [], [], []

    def _start(self, pk: str, entry: ConversationEntry, assistant: Assistant) -> Conversation:
        dates = _dates(entry)
        created_at = entry.created_at or min(dates, default=timezone.now())
        opening = entry.messages[0].content if entry.messages else ""
        policy = entry.memory or POLICIES[assistant.default_memory].model_validate({})
        conversation = Conversation(
            pk=pk,
            owner=self.user,
            assistant=assistant,
            title=entry.title or one_line(opening, Conversation.AUTOMATIC_TITLE_LENGTH),
            memory=policy.to_json(),
            temporary=entry.temporary,
            created_at=created_at,
            last_active_at=entry.last_active_at or max(dates, default=created_at),
        )
        self.conversations.append(conversation)
        return conversation

    def _update(
        self, conversation: Conversation, entry: ConversationEntry, changes: Changes
    ) -> None:
        changes.retire(conversation)
        if changes.new:
            latest = entry.last_active_at or max(_dates(entry), default=timezone.now())
            conversation.last_active_at = max(conversation.last_active_at, latest)
            conversation.save(update_fields=["last_active_at"])

    def _add_calculations(self, entry: ConversationEntry, conversation: Conversation) -> None:
        if entry.calculations:
            self.flush()
            known = list(conversation.calculations.by_hand().values_list("created_at", flat=True))
            new = [card for card in entry.calculations if card.created_at not in known]
            for card in new[: Calculation.MAX_BY_HAND - len(known)]:
                conversation.calculations.create(**card.columns())

    def _add_message(
        self, entry: MessageEntry, conversation: Conversation, date: datetime, assistant: Assistant
    ) -> None:
        # Marked as mined, or a large file would keep the chat model busy for hours.
        message = Message(
            conversation_id=conversation.pk, mined=True, **entry.columns("facts", "calls")
        )
        message.created_at = date
        message.recallable &= self.remembers and not conversation.temporary
        if message.status in UNFINISHED:
            message.status = Message.Status.STOPPED
        if (date, message.content) in self.forgotten:
            message.forgotten, entry.facts = True, ()
        if entry.facts or entry.calls:
            # They need its id, and ids must follow the order of the file.
            self.flush()
            message.save()
            for fact in entry.facts:
                self.add_fact(fact, assistant, message)
            for call in entry.calls if entry.role == Message.Role.ASSISTANT else ():
                row = message.tool_calls.create(**call.columns("calculation"))
                if call.calculation:
                    conversation.calculations.create(call=row, **call.calculation.columns())
        else:
            self.messages.append(message)
        if len(self.messages) >= ROWS_PER_INSERT:
            self.flush()


def _dates(entry: ConversationEntry) -> list[datetime]:
    return [message.created_at for message in entry.messages if message.created_at]
