"""What a request means: a new turn, the same one again, an edit, or another conversation."""

from django.contrib.auth.models import User
from django.db import transaction

from conversations import locks
from conversations.errors import Conflict
from conversations.memory import QuestionTooLong
from conversations.memory.budget import NoRoom
from conversations.memory.stored.prompts import next_situation
from conversations.models import Assistant, Conversation, Message
from conversations.models.message import turn_of
from conversations.services import chat, conversations

from . import history, instructions, matching
from .body import Body
from .carrying import carry
from .digests import digest
from .errors import TOO_LONG, Invalid
from .matching import Place
from .models import Exchange

ERASED = (
    "This message was deleted or forgotten in Advisor, so it is not sent again. Write a new one."
)


@transaction.atomic
def ask(user: User, assistant: Assistant, body: Body, *, is_retry: bool) -> tuple[int, int]:
    """The ids of the exchange and of its reply. A refusal stores nothing."""
    locks.on_user(user.pk)  # A request and its retry must not each find nothing.
    asking = Asking(user, assistant, body, is_retry)
    reply = asking.reply()
    return asking.record(reply).pk, reply.pk


def note_delivered(exchange_id: int, owner_id: int, text: str) -> None:
    Exchange.objects.filter(pk=exchange_id).update(reply_digest=digest(owner_id, "assistant", text))


class Asking:
    def __init__(self, user: User, assistant: Assistant, body: Body, is_retry: bool) -> None:
        self.user, self.assistant, self.body, self.is_retry = user, assistant, body, is_retry
        *earlier, last = body.talk
        self.text = last.content
        self.digest = digest(user.pk, "user", self.text)
        self.history = history.read(user.pk, earlier)
        self.follows = self.history[-1].digest if self.history else ""
        self.instructions = instructions.without_the_forgotten(user.pk, body.instructions)

    def reply(self) -> Message:
        """Where a request could mean two things, a new conversation is what loses nothing."""
        reply = self._in_a_stored_conversation() if self.history else self._opening_again()
        return reply or self._send(
            conversations.start(self.user, self.assistant.slug), self.history
        )

    def record(self, reply: Message) -> Exchange:
        is_same_request = self.is_retry or not reply.is_unfinished
        if is_same_request and (first := Exchange.objects.filter(reply=reply).last()):
            return first
        return Exchange.objects.create(
            owner=self.user,
            question=turn_of(reply).current().get(role=Message.Role.USER),
            reply=reply,
            digest=self.digest,
            follows=self.follows,
            temperature=self.body.temperature,
            max_tokens=self.body.reply_tokens,
        )

    def _opening_again(self) -> Message | None:
        opening = matching.same_opening(
            self.user.pk, self.assistant, self.digest, self.follows, is_retry=self.is_retry
        )
        if not opening or not opening.question:
            return None
        if opening.question.forgotten:
            raise Conflict(ERASED)
        return self._again(opening) if self._has_same_instructions(opening.question) else None

    def _in_a_stored_conversation(self) -> Message | None:
        place = matching.place_of(
            self.user.pk, self.assistant, self.history, self.digest, is_retry=self.is_retry
        )
        self._refuse_if_erased(place)
        if place is None:
            return self._opening_again() if all(turn.is_erased for turn in self.history) else None
        conversation = place.question.conversation
        if not place.later:
            return self._send(conversation, place.missing)
        if not all(turn.is_erased for turn in place.missing):
            return None
        if place.goes_on_with(self.digest):
            is_safe = len(place.later) == 1 or place.is_one_chats()
            return self._again(place.later[0]) if is_safe else None
        edited = place.later[0].question
        if edited and place.is_one_chats() and not conversation.messages.unfinished().exists():
            self._instruct(conversation)
            return chat.edit(edited, self.text)
        return None

    def _refuse_if_erased(self, place: Place | None) -> None:
        """The same words at another place, or in a later chat, are the user saying them again."""
        same = Exchange.objects.filter(owner=self.user, digest=self.digest, follows=self.follows)
        if place:
            same = same.filter(question__isnull=True, pk__gt=place.anchor.pk) | same.filter(
                question__conversation=place.question.conversation_id,
                question__turn__gt=place.question.turn,
            )
        if same.question_erased().exists():
            raise Conflict(ERASED)

    def _send(self, conversation: Conversation, missing: list[history.Turn]) -> Message:
        carry(conversation, missing)
        self._instruct(conversation)
        return chat.send(conversation, self.text)

    def _again(self, earlier: Exchange) -> Message | None:
        """The reply that the client has yet to get, or else a new version."""
        if earlier.question is None:
            return None
        latest = turn_of(earlier.question).current().latest("pk")
        options = self.body.temperature, self.body.reply_tokens
        is_alike = (
            latest == earlier.reply
            and (earlier.temperature, earlier.max_tokens) == options
            and self._has_same_instructions(latest)
        )
        if latest.is_unfinished:
            return latest if is_alike else None
        is_whole = latest.status == Message.Status.DONE and not latest.forgotten
        if is_alike and is_whole and (self.is_retry or not earlier.reply_digest):
            return latest
        self._instruct(latest.conversation)
        return chat.retry(latest)

    def _has_same_instructions(self, message: Message) -> bool:
        return instructions.of(message.conversation_id) == self.instructions

    def _instruct(self, conversation: Conversation) -> None:
        if instructions.of(conversation.pk) == self.instructions:
            return
        conversations.hold(conversation)
        instructions.keep(conversation, self.instructions)
        try:
            next_situation(conversation, "").room()
        except NoRoom as error:
            raise Invalid(str(error)) from None
        except QuestionTooLong as error:
            cause = f"The system message fills the model's context of {error.context:,} tokens."
            raise Invalid(f"{cause} Shorten it.", "messages", TOO_LONG) from None
