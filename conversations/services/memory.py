"""A user's say in what is remembered: changing facts, forgetting, and deleting."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F
from django.http import Http404

from conversations import tasks
from conversations.expenses import entries
from conversations.memory.subjects import filed_under
from conversations.models import Assistant, Conversation, Fact, Message, Profile
from conversations.models.fact import FactQuerySet
from conversations.models.import_job import State
from conversations.models.message import MessageQuerySet
from conversations.recall import facts, forgetting
from conversations.replies import lifecycle
from conversations.services.errors import Refused
from conversations.text import one_line, storable


def add_fact(user: User, assistant: Assistant, subject: str, value: str) -> Fact:
    subject = _acceptable("subject", filed_under(storable(subject), []), Fact.SUBJECT_LENGTH)
    value = _acceptable("value", value, Fact.VALUE_LENGTH)
    return facts.state(user.pk, assistant.pk, subject, value)


def edit_fact(fact: Fact, value: str) -> Fact:
    value = _acceptable("value", value, Fact.VALUE_LENGTH)
    return facts.state(fact.owner_id, fact.assistant_id, fact.subject, value)


@transaction.atomic
def pin_fact(fact: Fact, pinned: bool) -> None:
    facts.lock(fact.owner_id)
    fact.versions().update(pinned=pinned)
    fact.pinned = pinned


def forget_fact(fact: Fact) -> None:
    """Forget every value that its subject has had."""
    _forget(fact.owner_id, fact.versions())


def undo_fact(fact: Fact) -> None:
    """Forget this value alone, which makes the one before it current again."""
    _forget(fact.owner_id, fact.versions().filter(pk=fact.pk))


@transaction.atomic
def forget_everything(user: User) -> None:
    facts.lock(user.pk)
    user.imports.end(State.CANCELLED)
    forgetting.forget_all(user.pk)
    _stop(Message.objects.filter(conversation__in=Conversation.objects.owned_by(user)))


@transaction.atomic
def set_remembers(user: User, on: bool) -> None:
    facts.lock(user.pk)
    Profile.objects.update_or_create(user=user, defaults={"remembers": on, "switched": True})


@transaction.atomic
def delete_message(message: Message) -> None:
    """A question takes its whole turn along, and a reply its earlier versions.

    Deleting an earlier version spares the current ones.
    """
    if not forgetting.lock(message.conversation):
        raise Http404
    turn = doomed = forgetting.turn_of(message)
    if message.role == Message.Role.ASSISTANT:
        doomed = doomed.filter(role=Message.Role.ASSISTANT)
    if message.replaced_at:
        doomed = doomed.exclude(replaced_at=None)
    deleted = list(doomed)
    _stop(doomed)
    entries.withdraw(doomed)
    doomed.delete()
    forgetting.drop_summaries(message)
    forgetting.drop_copies(message)
    # A page takes a turn whose revisions add up to less than before for an older one.
    turn.update(revision=F("revision") + sum(each.revision + 2 for each in deleted))
    _retitle(message.conversation, deleted)


def _acceptable(name: str, text: str, limit: int) -> str:
    text = " ".join(storable(text).split())
    if not text:
        raise Refused(f"The {name} is empty. Write a few words.")
    if len(text) > limit:
        raise Refused(
            f"The {name} has {len(text):,} characters, and the limit is {limit}. Shorten it."
        )
    return text


@transaction.atomic
def _forget(owner_id: int, unwanted: FactQuerySet) -> None:
    facts.lock(owner_id)
    for source in forgetting.forget_facts(unwanted):
        _stop(forgetting.turn_of(source))


def _stop(messages: MessageQuerySet) -> None:
    if messages.unfinished().exists():
        lifecycle.stop(messages)
        tasks.wake(tasks.answer)


def _retitle(conversation: Conversation, deleted: list[Message]) -> None:
    """An automatic title is a copy of a question's first words."""
    copies = [one_line(message.content, Conversation.AUTOMATIC_TITLE_LENGTH) for message in deleted]
    first = conversation.messages.current().sendable().filter(role=Message.Role.USER).first()
    title = one_line(first.content, Conversation.AUTOMATIC_TITLE_LENGTH) if first else ""
    if Conversation.objects.filter(pk=conversation.pk, title__in=copies).update(title=title):
        conversation.title = title
