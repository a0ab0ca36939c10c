"""A user's say in what is remembered: changing facts, forgetting, and deleting."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F
from django.http import Http404

from conversations import tasks
from conversations.expenses import entries
from conversations.memory.filing import numbered
from conversations.memory.subjects import filed_under
from conversations.models import Assistant, Conversation, Fact, Message, Profile
from conversations.models.import_job import State
from conversations.models.message import MessageQuerySet
from conversations.recall import facts, forgetting, titles
from conversations.recall.repeats import Repeats, Search
from conversations.replies import lifecycle
from conversations.services.errors import Refused
from conversations.text import storable


def add_fact(
    user: User, assistant: Assistant, subject: str, value: str, *, beside: bool = False
) -> Fact:
    """It replaces the fact about the same thing, unless it is to stand `beside` that."""
    known = facts.subjects(user.pk, assistant.pk)
    subject = filed_under(storable(subject), [] if beside else known)
    if beside and subject in known:
        subject = numbered(subject, known)
    subject = _acceptable("subject", subject, Fact.SUBJECT_LENGTH)
    value = _acceptable("value", value, Fact.VALUE_LENGTH)
    return facts.state(user.pk, assistant.pk, subject, value)


def fact_about(user: User, assistant: Assistant, subject: str) -> Fact | None:
    """The one that `add_fact` would replace."""
    subject = filed_under(storable(subject), facts.subjects(user.pk, assistant.pk))
    return Fact.objects.filter(owner=user, assistant=assistant, subject=subject).first()


def edit_fact(fact: Fact, value: str) -> Fact:
    value = _acceptable("value", value, Fact.VALUE_LENGTH)
    return facts.state(fact.owner_id, fact.assistant_id, fact.subject, value)


@transaction.atomic
def pin_fact(fact: Fact, pinned: bool) -> None:
    facts.lock(fact.owner_id)
    fact.versions().update(pinned=pinned)
    fact.pinned = pinned


def repeats_of(fact: Fact) -> Repeats:
    """What `forget_fact` would take, and what it would leave."""
    return Search(fact).run()


def forget_fact(fact: Fact) -> None:
    """Forget every value that its subject has had, wherever it was repeated."""
    _forget(Search(fact))


def undo_fact(fact: Fact) -> None:
    """Forget this value alone, which makes the one before it current again."""
    _forget(Search(fact, alone=True))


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


def current_without(messages: MessageQuerySet) -> list[Fact]:
    """The corrected values that would be current again if these messages were deleted."""
    corrections = Fact.objects.filter(source__in=messages).current()
    earlier = (fact.versions().exclude(source__in=messages).first() for fact in corrections)
    return list(filter(None, earlier))


def deleted_with(message: Message) -> MessageQuerySet:
    """A question takes its whole turn along, and a reply its earlier versions.

    Deleting an earlier version spares the current ones.
    """
    doomed = forgetting.turn_of(message)
    if message.role == Message.Role.ASSISTANT:
        doomed = doomed.filter(role=Message.Role.ASSISTANT)
    return doomed.exclude(replaced_at=None) if message.replaced_at else doomed


@transaction.atomic
def delete_message(message: Message) -> None:
    if not forgetting.lock(message.conversation):
        raise Http404
    turn, doomed = forgetting.turn_of(message), deleted_with(message)
    deleted = list(doomed)
    _stop(doomed)
    entries.withdraw(doomed)
    doomed.delete()
    forgetting.drop_summaries(message)
    forgetting.drop_copies(message)
    # A page takes a turn whose revisions add up to less than before for an older one.
    turn.update(revision=F("revision") + sum(each.revision + 2 for each in deleted))
    titles.follow(message.conversation, deleted)


def _acceptable(name: str, text: str, limit: int) -> str:
    text = " ".join(storable(text).split())
    if not text:
        raise Refused(f"The {name} is empty. Write a few words.")
    if len(text) > limit:
        raise Refused(
            f"The {name} has {len(text):,} characters, and the limit is {limit}. Shorten it."
        )
    return text


def _forget(search: Search) -> None:
    search.run()  # The slow reading is done before anyone has to wait for it.
    with transaction.atomic():
        facts.lock(search.owner)
        forgetting.lock_all(search.owner)
        messages = Message.objects.filter(conversation__owner=search.owner)
        # A reply under way has been sent the value, and could yet write it.
        _stop(messages.filter(status=Message.Status.STREAMING))
        forgetting.forget_repeats(search.run())
        _stop(messages.filter(forgotten=True))


def _stop(messages: MessageQuerySet) -> None:
    if messages.unfinished().exists():
        lifecycle.stop(messages)
        tasks.wake(tasks.answer)
