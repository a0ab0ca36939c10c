"""Forgetting facts. The messages stay in history, and are never sent to a model again."""

from django.contrib.auth.models import User
from django.db import transaction

from conversations import locks, seam
from conversations.erasure import derived
from conversations.erasure.deleting import stop_replies
from conversations.erasure.repeats import ROWS_PER_QUERY, Repeats, Search
from conversations.models import Conversation, Fact, Message, PromptRecord, Summary
from conversations.models.import_job import State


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
    PromptRecord.objects.filter(reply__conversation__in=conversations).update(feature_notes="")
    for card in seam.cards().values():
        card.table.objects.filter(conversation__in=conversations).update(forgotten=True)
    Fact.objects.filter(owner=owner_id).delete()
    for conversation in conversations:
        derived.follow_title(conversation)
