"""What each call to the model has cost, for the features that keep count."""

from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db import OperationalError

from conversations.llm import errors
from conversations.llm.messages import Call, Done, Event
from conversations.models import Message, PromptRecord
from conversations.seam import features

INTERRUPTED = "interrupted"


@dataclass(frozen=True)
class Cost:
    user_id: int
    prompt_tokens: int
    reply_tokens: int
    first_token_after: timedelta | None = None
    """Given with only one of a reply's calls."""


class Meter:
    """Around one call. However that ends, what the server has not counted is estimated."""

    def __init__(self, record: PromptRecord) -> None:
        self.record = record
        self.first_token_after: timedelta | None = None
        self._written: list[str] = []
        self._done: Done | None = None

    def add(self, events: list[Event]) -> None:
        for event in events:
            if isinstance(event, Done):
                self._done = event
            elif isinstance(event, Call):
                self._written.append(f"{event.name} {event.arguments}")
            else:
                self._written.append(event.text)

    def __enter__(self) -> "Meter":
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if error and (self._was_turned_away(error) or self._is_counted_elsewhere(error)):
            return
        done = self._done or Done()
        _tell(
            Cost(
                self.record.reply.conversation.owner_id,
                done.prompt_tokens or self.record.estimated_tokens,
                done.reply_tokens or settings.ADVISOR_TOKEN_COUNTER("".join(self._written)),
                self.first_token_after,
            )
        )

    def _was_turned_away(self, error: BaseException) -> bool:
        has_read = self._written or isinstance(error, errors.Silent | errors.Declined)
        return isinstance(error, errors.ModelError) and not has_read

    def _is_counted_elsewhere(self, error: BaseException) -> bool:
        """By `count_interrupted`: already, or once the database is back."""
        interrupted = Message.objects.filter(pk=self.record.pk, error_code=INTERRUPTED)
        return isinstance(error, OperationalError) or interrupted.exists()


def count_interrupted(reply_id: int) -> None:
    """Its worker may be dead, so the call under way is estimated from what was saved."""
    under_way = PromptRecord.objects.filter(pk=reply_id, finished_after=None)
    if record := under_way.select_related("reply__conversation").first():
        reply = record.reply
        written = settings.ADVISOR_TOKEN_COUNTER(reply.reasoning + reply.content)
        _tell(Cost(reply.conversation.owner_id, record.estimated_tokens, written))


def _tell(cost: Cost) -> None:
    for feature in features():
        feature.spent(cost)
