"""Taking turns within the rate limit: open, send, stop, retry, edit, preview and warm."""

from datetime import timedelta
from typing import Any

from celery import Task
from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.template.defaultfilters import pluralize
from django.utils import timezone

from conversations import tasks
from conversations.erasure import derived, shelving
from conversations.errors import Conflict, Refused, TooFast
from conversations.memory import Budget, Prompt, QuestionTooLong, Situation, policies
from conversations.memory.budget import NoRoom
from conversations.memory.stored import chores, expecting, idle, warming
from conversations.memory.stored.prompts import last_turn, next_situation
from conversations.models import Assistant, Conversation, Message, RateCounter
from conversations.models.accounts import digest_of
from conversations.replies import lifecycle
from conversations.seam import features
from conversations.services import conversations, versions
from conversations.text import one_line, storable
from conversations.waking import wake

CONTINUE = policies.CONTINUE
MAX_WAITING = 100
DRAFT_CHARACTERS = 4000


def send(conversation: Conversation, text: str, request_key: str = "") -> Message:
    """Store a question and return its queued reply. A repeated key returns the first reply."""
    text = _acceptable(conversation, text).question
    key = request_key and digest_of(request_key)
    with transaction.atomic():
        conversations.hold(conversation)
        # The second condition lets SQLite see that the partial index applies.
        if key and (first := conversation.messages.filter(request_key=key, request_key__gt="")):
            return first[0]
        if not conversation.title:
            conversation.title = one_line(text, Conversation.AUTOMATIC_TITLE_LENGTH)
            Conversation.objects.filter(pk=conversation.pk).update(title=conversation.title)
        return _ask(conversation, last_turn(conversation) + 1, text, key)


def stop(reply: Message) -> None:
    lifecycle.stop(Message.objects.filter(pk=reply.pk))
    wake(tasks.answer)


@transaction.atomic
def retry(reply: Message) -> Message:
    """Ask for another reply to the same question: both Retry and Regenerate.

    A question whose reply was deleted stands in for that reply.
    """
    conversation = reply.conversation
    conversations.hold(conversation)
    turn = conversation.messages.current().filter(turn=reply.turn)
    question = turn.sendable().filter(role=Message.Role.USER).first()
    if question is None:
        raise Conflict("Its question was deleted or forgotten. Ask again in a new message.")
    finished = turn.filter(pk=reply.pk, role=Message.Role.ASSISTANT).exclude(
        pk__in=turn.unfinished()
    )
    is_unanswered = list(turn) == [reply] == [question]
    if not is_unanswered and not finished.update(replaced_at=timezone.now()):
        raise Conflict("Only a finished, current reply can be made again. Reload the page.")
    count_message(conversation.owner_id)
    derived.drop_replaced(reply)
    wake(tasks.answer)
    return lifecycle.enqueue(question)


def edit(question: Message, text: str) -> Message:
    """Replace a question, and return the reply queued for the new one.

    The later turns leave the view with the old version.
    """
    conversation = question.conversation
    text = _acceptable(conversation, text).question
    with transaction.atomic():
        conversations.hold(conversation)
        questions = conversation.messages.current().filter(role=Message.Role.USER)
        if not questions.filter(pk=question.pk).exists():
            raise Conflict("Only a current message of your own can be edited. Reload the page.")
        versions.stop_from(question)
        derived.take_back(shelving.put_away(question))
        reply = _ask(conversation, question.turn, text)
        derived.follow_title(conversation)
        return reply


def preview(conversation: Conversation, text: str) -> tuple[Prompt, Budget]:
    situation = _acceptable(conversation, text)
    return policies.build(conversation.policy, situation), situation.budget


def _acceptable(conversation: Conversation, text: str) -> Situation:
    """The situation that a question would be asked in, unless it must be refused."""
    text = storable(text).replace("\r\n", "\n").strip()
    if not text:
        raise Refused("The message is empty. Write something to send.")
    # Only what could be stored is counted, so that a huge text is refused as quickly.
    situation = next_situation(conversation, text[: Message.MAX_CHARACTERS])
    limit = f"the limit is {Message.MAX_CHARACTERS:,}"
    try:
        situation.room()
    except QuestionTooLong as error:
        if text == situation.question or isinstance(error, NoRoom):
            raise Refused(str(error)) from None
        fitting = Message.MAX_CHARACTERS * error.room // error.tokens
        limit = f"the model's context of {error.context:,} tokens has room for about {fitting:,}"
    if text != situation.question:
        raise Refused(
            f"The message has {len(text):,} characters, and {limit}. "
            "Shorten it, or send it in parts."
        )
    return situation


def _ask(conversation: Conversation, turn: int, text: str, key: str = "") -> Message:
    count_message(conversation.owner_id)
    question = conversation.messages.create(
        turn=turn,
        role=Message.Role.USER,
        content=text,
        recallable=conversation.uses_long_term_memory(),
    )
    wake(tasks.answer)
    return lifecycle.enqueue(question, key)


@transaction.atomic
def open_with(
    user: User, text: str, request_key: str, assistant_slug: str, *, temporary: bool, **choices: Any
) -> Conversation:
    """`choices` are the `policy` and the `model`. A refused message leaves no conversation."""
    conversation = conversations.start_once(
        user, request_key, assistant_slug, temporary=temporary, **choices
    )
    send(conversation, text, request_key)
    return conversation


def count_message(user_id: int) -> None:
    """Call it in the transaction that queues the reply, so that a refusal costs nothing."""
    for feature in features():
        feature.admit(user_id)
    limit = settings.ADVISOR_RATE_LIMIT
    if not limit:
        return
    if wait := RateCounter.spend(user_id, "message", limit, timedelta(minutes=1)):
        raise TooFast(
            f"You have reached the limit of {limit:,} message{pluralize(limit)} a minute. "
            f"Try again in {wait} second{pluralize(wait)}.",
            wait,
        )
    if Message.objects.filter(status=Message.Status.QUEUED).few_of(user_id).count() >= MAX_WAITING:
        raise TooFast(
            f"You have {MAX_WAITING} messages waiting for a reply, which is the limit. "
            "Wait for some to be answered, or stop them.",
            30,
        )


def warm(conversation: Conversation, *, typing: bool, draft: str = "") -> bool:
    """Let the model read ahead. False if a draft is of no use just now."""
    return _warm(conversation, typing, draft, tasks.warm, str(conversation.pk))


def warm_new(user: User, assistant: Assistant, *, typing: bool, draft: str = "") -> bool:
    conversation = expecting.unbegun(user.pk, assistant)
    return _warm(conversation, typing, draft, tasks.warm_new, user.pk, assistant.pk)


def _warm(conversation: Conversation, typing: bool, draft: str, task: Task, *ids: object) -> bool:
    """Chores give way to someone who is typing, but not to someone who only looks.

    Recall runs here and not on a worker, since a broker would store the draft.
    """
    if not idle.can_read_ahead(conversation.assistant):
        return False
    if typing:
        idle.expect_a_message()
        if not expecting.note_draft(conversation, storable(draft[:DRAFT_CHARACTERS]).strip()):
            return False
    if warming.may_warm(conversation.assistant) and not chores.any_due():
        wake(task, *ids)
    return True
