"""Storing what a message tells of its writer."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import F

from conversations.memory import filing
from conversations.memory.reading import Reading, Told
from conversations.memory.subjects import filed_under
from conversations.models import Claim, Fact, Message
from conversations.recall import facts, forgetting


def is_wanted(message: Message) -> bool:
    """What is spent and claimed back is no lasting fact."""
    unread = Message.objects.memorable().filter(pk=message.pk, mined=False)
    return (
        unread.exists()
        and message.conversation.uses_long_term_memory()
        and not Claim.objects.filter(filled_by__in=forgetting.turn_of(message)).exists()
    )


def note_question(reply: Message) -> None:
    """Store the figures that code can read at once. The rest waits for an idle model."""
    questions = forgetting.turn_of(reply).current().filter(role=Message.Role.USER, mined=False)
    for question in questions.select_related("conversation"):
        reading = note_figures(question)
        if reading.told and not reading.unread:
            questions.update(mined=True)


def note_figures(message: Message) -> Reading:
    reading = Reading(message.content)
    if reading.told and not message.facts.exists():
        note(message, reading, reading.told)
    return reading


@transaction.atomic
def note(message: Message, reading: Reading, told: Iterable[Told]) -> None:
    conversation = message.conversation
    if facts.lock(conversation.owner_id) and forgetting.lock(conversation) and is_wanted(message):
        notes = _Notes(message, reading)
        for each in told:
            notes.add(each)
        # The page shows what was remembered under the reply.
        replies = forgetting.turn_of(message).current().exclude(role=Message.Role.USER)
        replies.update(revision=F("revision") + 1)


class _Notes:
    def __init__(self, message: Message, reading: Reading) -> None:
        self.message, self.reading = message, reading
        self.scope = message.conversation.owner_id, message.conversation.assistant_id
        stored = Fact.objects.filter(owner=self.scope[0], assistant=self.scope[1])
        self.known = {fact.subject: fact for fact in stored.current()}
        before = stored.filter(
            source__conversation=message.conversation_id, source__turn=message.turn - 1
        )
        self.latest = set(before.values_list("subject", flat=True))

    def add(self, told: Told) -> None:
        values = {subject: fact.value for subject, fact in self.known.items()}
        withdrawn, language = self.reading.withdrawn, self.reading.language
        subject = filing.subject_for(told, values, latest=self.latest, withdrawn=withdrawn)
        if subject is None or filing.is_a_remark(told, values):
            return
        of_rate = filed_under(filing.rate_subject(subject, language), self.known)
        if told.amount and told.rate and of_rate not in self.known:
            self._state(subject, filing.value_of(told, language), self.message, told.quote)
            return
        # A fact has one source, so the half that still holds becomes a fact of its own.
        old = self.known.get(subject)
        if old and not told.ended and (parts := filing.parts_of(old.value)).rate:
            if not told.rate:
                self._state(of_rate, parts.rate, old.source, old.quote)
            elif not told.amount:
                self._state(subject, parts.amount, old.source, old.quote)
        for name, value in (subject, told.amount), (of_rate, told.rate):
            if value:
                self._state(name, value, self.message, told.quote)

    def _state(self, subject: str, value: str, source: Message | None, quote: str) -> None:
        if 0 < len(subject) <= Fact.SUBJECT_LENGTH and len(value) <= Fact.VALUE_LENGTH:
            fact = facts.state(*self.scope, subject, value, source=source, quote=quote)
            self.known[subject] = fact
