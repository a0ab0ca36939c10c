"""Storing the turns of a history that a conversation lacks, but for what was erased."""

from django.db.models import Min
from django.utils import timezone

from conversations.models import Conversation, Message
from conversations.services import conversations
from conversations.text import one_line

from .body import refuse_if_long
from .history import Turn
from .models import Exchange


def carry(conversation: Conversation, history: list[Turn]) -> None:
    turns = [turn for turn in history if turn.question and not turn.is_erased]
    if not turns:
        return
    conversations.hold(conversation)
    known = Exchange.objects.filter(
        owner=conversation.owner_id, digest__in={turn.digest for turn in turns}
    )
    # Memory has these already, and a copy must not overtake a later correction.
    remembered = set(known.standing(conversation.assistant).values_list("digest", flat=True))
    first_said = dict(known.values_list("digest").annotate(Min("question__created_at")))
    remembers, now = conversation.uses_long_term_memory(), timezone.now()
    exchanges = []
    for number, turn in enumerate(turns, conversation.messages.last_turn() + 1):
        shared = {
            "conversation": conversation,
            "turn": number,
            "recallable": remembers and turn.digest not in remembered,
            "created_at": first_said.get(turn.digest) or now,
        }
        has_reply = turn.reply and not turn.is_reply_erased
        exchanges.append(
            Exchange(
                owner_id=conversation.owner_id,
                question=_message(Message.Role.USER, turn.question, **shared),
                reply=_message(Message.Role.ASSISTANT, turn.reply, **shared) if has_reply else None,
                digest=turn.digest,
                follows=turn.follows,
                reply_digest=turn.reply_digest,
                is_carried=True,
            )
        )
    Message.objects.bulk_create(m for each in exchanges for m in (each.question, each.reply) if m)
    Exchange.objects.bulk_create(exchanges)
    if not conversation.title:
        title = one_line(turns[0].question, Conversation.AUTOMATIC_TITLE_LENGTH)
        conversations.rename(conversation, title)


def _message(role: Message.Role, text: str, **fields: object) -> Message:
    refuse_if_long(text, "An earlier message")
    return Message(role=role, content=text, **fields)
