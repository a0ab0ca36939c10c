"""The figures that a reply may draw on. The model's own earlier words are never among them."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import reduce
from itertools import accumulate, compress
from operator import or_

from django.db.models import Q

from conversations.memory.notes import Quotation
from conversations.models import Fact, Message, Passage, PromptRecord
from conversations.models.memory import FactQuerySet
from conversations.replies.figures import cues
from conversations.replies.figures.matching import Known, Pointer
from conversations.replies.figures.mentions import Mention, mentions, topic_of
from conversations.replies.figures.sources import FACTS, MESSAGES, by_kind

# The newest are kept, so that pasted tables and long histories cost no more than this.
MOST_MESSAGES = 50
MOST_CHARACTERS = Message.MAX_CHARACTERS
MOST_FACTS = 100
MOST_STATEMENTS = 400


def gather(
    reply: Message,
    record: PromptRecord | None,
    passages: Sequence[int],
    quoted: Sequence[Quotation] = (),
) -> list[Known]:
    """The best sources first. A card's inputs are last, as they came from one of the others."""
    stated = _stated(reply, record, passages)
    others = [known for source in by_kind().values() for known in source.known(reply, stated)]
    return [
        *(known for known in others if not known.is_input),
        *sorted(stated, key=lambda known: known.is_of_this_turn)[::-1],
        *(known for known in others if known.is_input),
        *(known for quotation in quoted for known in _in_a_file(quotation)),
    ]


def _in_a_file(quotation: Quotation) -> list[Known]:
    """A file states its figures, in whatever mood and of whomever."""
    source = Pointer(quotation.kind, quotation.id)
    return [Known(replace(each, clause=None), source) for each in mentions(quotation.text)]


def _stated(reply: Message, record: PromptRecord | None, passages: Sequence[int]) -> list[Known]:
    """What the user said and what is remembered of them, oldest first."""
    sent = record.sources if record else {}
    window = reply.conversation.messages.filter(
        turn__range=(record.first_turn if record else 0, reply.turn)
    )
    recalled = list(Passage.objects.filter(pk__in=passages).select_related("message"))
    # With the message after each, which may have corrected it.
    around = [
        Q(conversation=each.conversation_id, turn__in=[each.message.turn, each.message.turn + 1])
        for each in recalled
    ]
    users = Message.objects.current().sendable().filter(role=Message.Role.USER)
    newest = window.filter(role=Message.Role.USER).current().sendable().reverse()[:MOST_MESSAGES]
    lengths = accumulate(len(message.content) for message in newest)
    in_window = set(compress(newest, (length <= MOST_CHARACTERS for length in lengths)))
    messages = in_window | set(users.filter(reduce(or_, around)) if around else [])

    facts = _facts(reply)
    current = set(facts.current().values_list("pk", flat=True))
    shown = current & {*sent.get("facts", []), *sent.get("new_facts", [])} if record else current

    dated: list[tuple[datetime, Known]] = []
    citable: set[tuple[Pointer, int]] = set()
    for message in messages:
        source = Pointer(MESSAGES.kind, message.pk)
        spans = [range(each.start, each.end) for each in recalled if each.message == message]
        is_question = message in in_window and message.turn == reply.turn
        for mention in mentions(message.content):
            dated.append((message.created_at, Known(mention, source, is_of_this_turn=is_question)))
            if message in in_window or any(mention.figure.start in span for span in spans):
                citable.add((source, mention.figure.start))
    superseded = set()
    for fact in facts.filter(Q(pk__in=shown) | Q(source__in=messages))[:MOST_FACTS]:
        source = Pointer(FACTS.kind, fact.pk)
        for mention in mentions(FACTS.text_of(fact)):
            if fact.pk not in current:
                superseded.add((fact.source_id, mention.figure.readings))
                continue
            dated.append((fact.stated_at, Known(_as_fact(mention, fact), source)))
            if fact.pk in shown:
                citable.add((source, mention.figure.start))

    dated.sort(key=lambda pair: pair[0])
    return [
        replace(known, is_outdated=True)
        if known.source.kind == MESSAGES.kind
        and (known.source.id, known.mention.figure.readings) in superseded
        else known
        for known in with_corrections([known for _, known in dated[-MOST_STATEMENTS:]])
        if (known.source, known.mention.figure.start) in citable
    ]


def _as_fact(mention: Mention, fact: Fact) -> Mention:
    """A fact holds in whatever mood it is put, but one written by hand may be a relative's."""
    clause = mention.clause and replace(mention.clause, supposed=False, asked=False)
    return replace(mention, topic=mention.topic | topic_of(fact.subject), clause=clause)


def _facts(reply: Message) -> FactQuerySet:
    conversation = reply.conversation
    facts = Fact.objects.filter(owner=conversation.owner_id, assistant=conversation.assistant_id)
    return facts if conversation.uses_long_term_memory() else facts.none()


def with_corrections(said: Sequence[Known]) -> list[Known]:
    """`said` is in the order in which it was said."""
    outdated: set[int] = set()
    for now, later in enumerate(said):
        new = later.mention
        earlier = {
            then: known.mention
            for then, known in enumerate(said[:now])
            if known.mention.figure.kind is new.figure.kind and _is_own(known.mention)
        }
        others = {
            then: old for then, old in earlier.items() if old.figure.readings != new.figure.readings
        }
        if new.clause and (new.clause.negated or new.clause.past) and not new.clause.of_another:
            outdated |= earlier.keys() - others.keys()
        elif _is_own(new) and not (new.clause and new.clause.supposed):
            is_correction = bool(
                cues.CORRECTION.search(new.before + cues.JOINT.split(new.after)[0])
            )
            replaced = {
                then
                for then, old in others.items()
                if (is_correction or said[then].source != later.source)
                and _is_same_thing(old, new, is_correction)
            }
            if is_correction and others and not (replaced or new.topic):
                replaced = {_likeliest(new, others, said)}
            outdated |= replaced
    return [
        replace(known, is_outdated=True) if then in outdated else known
        for then, known in enumerate(said)
    ]


def _is_own(mention: Mention) -> bool:
    clause = mention.clause
    return not (clause and (clause.of_another or clause.negated or clause.past))


def _is_same_thing(old: Mention, new: Mention, is_correction: bool) -> bool:
    if old.period and new.period and old.period != new.period:
        return False
    if old.role and new.role and not old.role & new.role:
        return False
    if cues.ADDITION.search(new.before):
        return False
    if old.role & new.role in cues.ONE_AT_A_TIME or (new.topic and old.topic == new.topic):
        return True
    is_part = new.topic <= old.topic or old.topic <= new.topic
    if old.role == new.role and new.role in cues.BALANCES:
        return is_part and (is_correction or not new.topic)
    return is_correction and is_part and bool(old.topic and new.topic)


def _likeliest(new: Mention, others: dict[int, Mention], said: Sequence[Known]) -> int:
    """What a bare "sorry, 1,500" corrects: the nearest value in the last statement that had one."""
    latest = said[max(others)].source
    return min(
        (then for then in others if said[then].source == latest),
        key=lambda then: abs(others[then].figure.readings[0] - new.figure.readings[0]),
    )
