"""Finding the place in a stored conversation at which a client's history ends."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Case, When
from django.utils import timezone

from conversations.models import Assistant, Message

from .digests import squeezed
from .history import Turn
from .models import Exchange, ExchangeQuerySet

TURNS_TRIED = 3
CANDIDATES = 20
REPEATED_WITHIN = timedelta(hours=1)


@dataclass(frozen=True)
class Place:
    anchor: Exchange
    """The history's last turn that the conversation has."""
    question: Message
    turn: Turn
    """The same turn, as the client sent it."""
    missing: list[Turn]
    """The history's turns after it."""
    skipped: int
    """How many earlier turns of the conversation the history leaves out."""
    later: list[Exchange]
    """The latest exchange of each turn that a client has added after it."""

    @property
    def is_exact(self) -> bool:
        return self.anchor.reply_digest == self.turn.reply_digest

    def goes_on_with(self, digest: str) -> bool:
        return bool(self.later) and self.later[0].digest == digest

    def is_one_chats(self) -> bool:
        """No other chat can have this turn. Only then may what follows it be replaced."""
        alike = Exchange.objects.filter(
            owner=self.anchor.owner_id, digest=self.turn.digest, reply_digest=self.turn.reply_digest
        )
        is_own = self.is_exact and not self.anchor.is_carried and not self.turn.is_reworded
        return is_own and alike.filter(follows=self.anchor.follows).count() == 1


def place_of(
    owner_id: int, assistant: Assistant, history: list[Turn], asked: str, *, is_retry: bool
) -> Place | None:
    """`asked` is the digest of the question that comes after the history."""

    def fit(place: Place) -> tuple[int, ...]:
        at_end, repeats = not place.later, place.goes_on_with(asked)
        whole = not place.skipped
        return place.is_exact, at_end or repeats, whole, is_retry and repeats, at_end

    standing = _standing(owner_id, assistant)
    same = standing.filter(digest__in={turn.digest for turn in history})
    stored = set(same.values_list("digest", flat=True).distinct())
    known = [index for index, turn in enumerate(history) if turn.digest in stored]
    for index in reversed(known[-TURNS_TRIED:]):
        turn = history[index]
        exact_first = Case(When(reply_digest=turn.reply_digest, then=0), default=1)
        anchors = standing.filter(digest=turn.digest).order_by(exact_first, "-pk")[:CANDIDATES]
        places = (_place(each, history, index) for each in anchors if _has_reply_of(each, turn))
        if best := max(filter(None, places), key=fit, default=None):
            return best
    return None


def same_opening(
    owner_id: int, assistant: Assistant, asked: str, follows: str, *, is_retry: bool
) -> Exchange | None:
    """What a question with no history left asks again, unless it opens a new chat."""
    recent = _standing(owner_id, assistant).filter(
        is_carried=False, reply__created_at__gt=timezone.now() - REPEATED_WITHIN
    )
    opening = recent.filter(digest=asked, follows=follows).last()
    if not opening or not opening.question:
        return None
    if opening.question.conversation.messages.exclude(turn=opening.question.turn).exists():
        return None
    is_awaited = is_retry or not opening.reply_digest
    return opening if is_awaited or not recent.filter(pk__gt=opening.pk).exists() else None


def _standing(owner_id: int, assistant: Assistant) -> ExchangeQuerySet:
    theirs = Exchange.objects.filter(owner=owner_id).standing(assistant)
    return theirs.select_related("question", "reply")


def _has_reply_of(exchange: Exchange, turn: Turn) -> bool:
    """A client may have only the start of a reply, or have added to it."""
    reply = exchange.reply
    if reply and reply.replaced_at:
        return False
    if exchange.reply_digest == turn.reply_digest:
        return True
    if reply is None or reply.status == Message.Status.FAILED:
        return not exchange.reply_digest and not exchange.is_carried
    ours, theirs = squeezed(reply.content), squeezed(turn.reply)
    return bool(ours and theirs) and (ours.startswith(theirs) or ours in theirs)


def _place(anchor: Exchange, history: list[Turn], index: int) -> Place | None:
    """None unless the conversation has the history's earlier turns too, in their order."""
    turn, question = history[index], anchor.question
    if question is None or (
        index and history[index - 1].is_erased and anchor.follows != turn.follows
    ):
        return None
    current = Exchange.objects.filter(
        question__conversation=question.conversation_id, question__replaced_at=None
    ).order_by("question__turn", "pk")
    before = dict(
        current.filter(question__turn__lt=question.turn).values_list("question", "digest")
    )
    unmatched = iter(before.values())
    if not all(each.is_erased or each.digest in unmatched for each in history[:index]):
        return None
    later = {each.question_id: each for each in current.filter(question__turn__gt=question.turn)}
    skipped = max(len(before) - index, 0)
    return Place(anchor, question, turn, history[index + 1 :], skipped, list(later.values()))
