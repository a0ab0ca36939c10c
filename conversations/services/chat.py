"""Taking turns: send, stop, retry, edit, and a preview of what sending would do."""

from django.db import transaction
from django.utils import timezone

from conversations import tasks
from conversations.expenses import entries
from conversations.memory import Budget, Prompt, QuestionTooLong, Situation
from conversations.memory.budget import NoRoom
from conversations.models import Conversation, Message
from conversations.models.access import digest_of
from conversations.recall import forgetting, titles
from conversations.replies import continuing, lifecycle
from conversations.replies.prompts import last_turn, next_situation
from conversations.services import conversations, rate_limit
from conversations.services.errors import Conflict, Refused
from conversations.text import one_line, storable

CONTINUE = continuing.CONTINUE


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
    tasks.wake(tasks.answer)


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
    rate_limit.count_message(conversation.owner_id)
    forgetting.drop_replaced(reply)
    tasks.wake(tasks.answer)
    return lifecycle.enqueue(question)


def edit(question: Message, text: str) -> Message:
    """Replace the last question, and return the reply queued for the new one."""
    conversation = question.conversation
    text = _acceptable(conversation, text).question
    with transaction.atomic():
        conversations.hold(conversation)
        turn = conversation.messages.current().filter(turn=last_turn(conversation))
        if not turn.filter(pk=question.pk, role=Message.Role.USER).exists():
            raise Conflict("Only your last message can be edited. Reload the page.")
        lifecycle.stop(turn)
        turn.update(replaced_at=timezone.now())
        forgetting.drop_replaced(question)
        entries.withdraw(forgetting.turn_of(question))
        reply = _ask(conversation, question.turn, text)
        titles.follow(conversation)
        return reply


def preview(conversation: Conversation, text: str) -> tuple[Prompt, Budget]:
    situation = _acceptable(conversation, text)
    return continuing.build(conversation.policy, situation), situation.budget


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
    rate_limit.count_message(conversation.owner_id)
    question = conversation.messages.create(
        turn=turn,
        role=Message.Role.USER,
        content=text,
        recallable=conversation.uses_long_term_memory(),
    )
    tasks.wake(tasks.answer)
    return lifecycle.enqueue(question, key)
