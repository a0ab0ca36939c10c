"""The turns that a client sent before its question, and what is known of each."""

from dataclasses import dataclass, replace

from .body import Said
from .digests import digest, squeezed
from .models import Exchange, ExchangeQuerySet

MAX_TURNS = 500
# A shorter reply, such as "Noted.", could have answered anything.
TELLING_CHARACTERS = 20


@dataclass(frozen=True)
class Turn:
    question: str
    reply: str
    digest: str
    reply_digest: str
    is_reworded: bool = False
    """It is known by its reply alone, and `digest` is of the question as that was asked."""
    follows: str = ""
    is_erased: bool = False
    """Its question was deleted or forgotten."""
    is_reply_erased: bool = False


def read(owner_id: int, said: list[Said]) -> list[Turn]:
    """The newest turns, oldest first. A reply that opens them counts only if it is known."""
    turns = [
        Turn(asked, reply, digest(owner_id, "user", asked), digest(owner_id, "assistant", reply))
        for asked, reply in _pairs(said)[-MAX_TURNS:]
    ]
    known = Exchange.objects.filter(owner=owner_id)
    turns = [turn for turn in _known_by_their_replies(known, turns) if turn.digest]
    same_question = known.filter(digest__in={turn.digest for turn in turns})
    same_reply = known.filter(reply_digest__in={turn.reply_digest for turn in turns} - {""})
    questions = _set_of(same_question.question_erased(), "digest")
    unanswered = _set_of(same_question.reply_erased(), "digest")
    replies = _set_of(same_reply.reply_erased(), "reply_digest")
    return [
        replace(
            turn,
            follows=before,
            is_erased=turn.digest in questions,
            is_reply_erased=turn.digest in unanswered or turn.reply_digest in replies,
        )
        for before, turn in zip(["", *(turn.digest for turn in turns)], turns, strict=False)
    ]


def _pairs(said: list[Said]) -> list[tuple[str, str]]:
    pairs: list[tuple[str, list[str]]] = [("", [])]
    for each in said:
        if each.content and each.role == "user":
            pairs.append((each.content, []))
        elif each.content:
            pairs[-1][1].append(each.content)
    return [(question, "\n\n".join(replies)) for question, replies in pairs if question or replies]


def _known_by_their_replies(known: ExchangeQuerySet, turns: list[Turn]) -> list[Turn]:
    """A client may cut a question off, or resend it without the context that it had added."""
    asked = _set_of(known.filter(digest__in={turn.digest for turn in turns}), "digest")
    unknown = [
        turn
        for turn in turns
        if turn.digest not in asked
        and (not turn.question or len(squeezed(turn.reply)) >= TELLING_CHARACTERS)
    ]
    answered = known.filter(reply_digest__in={turn.reply_digest for turn in unknown})
    questions = dict(answered.order_by("pk").values_list("reply_digest", "digest"))
    found = {
        turn: replace(turn, digest=questions[turn.reply_digest], is_reworded=True)
        for turn in unknown
        if turn.reply_digest in questions
    }
    return [found.get(turn, turn) for turn in turns]


def _set_of(exchanges: ExchangeQuerySet, field: str) -> set[str]:
    return set(exchanges.values_list(field, flat=True).distinct())
