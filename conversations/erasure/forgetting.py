"""What a user can have erased short of a conversation: a message, a fact, or all memory.

A forgotten message stays in history, and is never sent to a model again.
"""

from datetime import datetime

from celery import signature
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, Q
from django.http import Http404
from django.shortcuts import get_object_or_404

from conversations import locks, seam
from conversations.erasure import derived
from conversations.erasure.repeats import ROWS_PER_QUERY, Repeats, Search
from conversations.models import Conversation, Fact, Message, PromptRecord, Summary
from conversations.models.import_job import State
from conversations.models.message import MessageQuerySet
from conversations.replies import lifecycle
from conversations.waking import wake


def current_without(messages: MessageQuerySet) -> list[Fact]:
    """The corrected values that would be current again if these messages were deleted."""
    corrections = Fact.objects.filter(source__in=messages).current()
    earlier = (fact.versions().exclude(source__in=messages).first() for fact in corrections)
    return list(filter(None, earlier))


def deleted_with(message: Message) -> MessageQuerySet:
    """A message takes its other versions along, with all that followed those.

    A question also takes its replies. Deleting another version spares the chosen one.
    """
    onward = Message.objects.filter(conversation=message.conversation_id, turn__gte=message.turn)
    doomed = Q(turn=message.turn, set_aside_at=message.set_aside_at)
    if message.role == Message.Role.ASSISTANT or not message.is_chosen:
        doomed &= Q(role=message.role)
    if not message.is_chosen:
        doomed &= Q(replaced_at__isnull=False) & ~Q(replaced_at=message.set_aside_at)
    branches: set[datetime | None] = set()
    while True:
        found = onward.filter(doomed | Q(set_aside_at__in=branches))
        heads = set(found.values_list("replaced_at", flat=True)) - {None, message.set_aside_at}
        if heads <= branches:
            return found
        branches |= heads


@transaction.atomic
def delete_message(message: Message) -> None:
    if not locks.on_conversation(message.conversation):
        raise Http404
    # Read again, as another tab may have stepped to or from it.
    message = get_object_or_404(message.conversation.messages, pk=message.pk)
    turn, doomed = message.conversation.messages.filter(turn=message.turn), deleted_with(message)
    deleted = list(doomed)
    stop_replies(doomed)
    derived.take_back(doomed)
    doomed.delete()
    derived.drop_summaries(message)
    derived.drop_copies(message)
    # A page takes a turn whose revisions add up to less than before for an older one.
    turn.update(revision=F("revision") + sum(each.revision + 2 for each in deleted))
    derived.follow_title(message.conversation, deleted)


def stop_replies(messages: MessageQuerySet) -> None:
    if messages.unfinished().exists():
        lifecycle.stop(messages)
        wake(signature("conversations.tasks.answer"))  # By name, as the tasks import this package.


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
    locks.on_user(user.pk)
    user.imports.end(State.CANCELLED)
    forget_all(user.pk)
    stop_replies(Message.objects.filter(conversation__in=Conversation.objects.owned_by(user)))


def _forget(search: Search) -> None:
    search.run()  # The slow reading is done before anyone has to wait for it.
    with transaction.atomic():
        locks.on_user(search.owner)
        locks.on_conversations_of(search.owner)
        messages = Message.objects.filter(conversation__owner=search.owner)
        # A reply under way has been sent the value, and could yet write it.
        stop_replies(messages.filter(status=Message.Status.STREAMING))
        _forget_repeats(search.run())
        stop_replies(messages.filter(forgotten=True))
        # The search does not read what waits out of view, so any that could hold the value goes.
        derived.drop_shelved_summaries(messages)
        derived.drop_shelved_memories(messages.filter(forgotten=True))


def _forget_repeats(repeats: Repeats) -> None:
    messages = repeats.messages
    for start in range(0, len(messages), ROWS_PER_QUERY):
        ids = [message.pk for message in messages[start : start + ROWS_PER_QUERY]]
        derived.keep_from_the_model(Message.objects.filter(pk__in=ids))
    for first in {message.conversation_id: message for message in reversed(messages)}.values():
        derived.drop_summaries(first)
        derived.drop_copies(first)
        derived.follow_title(first.conversation)
    for conversation in repeats.titled:
        derived.renew_title(conversation)
    for summary in repeats.summaries:
        summary.conversation.summaries.filter(through_turn__gte=summary.through_turn).delete()
    for repeat in repeats.in_features:
        for conversation_id in repeat.conversations:
            derived.drop_notes(conversation_id)
        repeat.forget()
    Fact.objects.filter(pk__in=[fact.pk for fact in repeats.quoting]).update(quote="")
    derived.forget_facts(Fact.objects.filter(pk__in=[fact.pk for fact in repeats.facts]))


def forget_all(owner_id: int) -> None:
    conversations = Conversation.objects.filter(owner=owner_id)
    locks.on_conversations_of(owner_id)
    derived.mark_forgotten(Message.objects.filter(conversation__in=conversations))
    Summary.objects.filter(conversation__in=conversations).delete()
    derived.drop_shelved_summaries(Message.objects.filter(conversation__in=conversations))
    PromptRecord.objects.filter(reply__conversation__in=conversations).update(feature_notes="")
    for card in seam.cards().values():
        card.table.objects.filter(conversation__in=conversations).update(forgotten=True)
    Fact.objects.filter(owner=owner_id).delete()
    for conversation in conversations:
        derived.follow_title(conversation)
