"""The figures that a reply may draw on. The model's own earlier words are never among them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import reduce
from itertools import accumulate, compress
from operator import or_

from django.db.models import Q

from conversations.finance.figures import Kind
from conversations.models import Calculation, Claim, Fact, Message, Passage, Receipt
from conversations.models.fact import FactQuerySet
from conversations.replies.figures.corrections import with_corrections
from conversations.replies.figures.cues import Role
from conversations.replies.figures.matching import Known
from conversations.replies.figures.mentions import Mention, mentions, topic_of
from conversations.replies.figures.sources import Pointer, SourceKind, text_of

# The newest are kept, so that pasted tables and long histories cost no more than this.
MOST_MESSAGES = 50
MOST_CHARACTERS = Message.MAX_CHARACTERS
MOST_FACTS = 100
MOST_STATEMENTS = 400
MOST_CARDS = 8


def gather(reply: Message, receipt: Receipt | None, passages: Sequence[int]) -> list[Known]:
    """The best sources first. A card's inputs are last, as they came from one of the others."""
    stated = _stated(reply, receipt, passages)
    on_cards = list(_on_cards(reply, stated))
    return [
        *(known for known in on_cards if not known.is_input),
        *_claimed(reply),
        *sorted(stated, key=lambda known: known.is_of_this_turn)[::-1],
        *(known for known in on_cards if known.is_input),
    ]


def _stated(reply: Message, receipt: Receipt | None, passages: Sequence[int]) -> list[Known]:
    """What the user said and what is remembered of them, oldest first."""
    sent = receipt.sources if receipt else {}
    window = reply.conversation.messages.filter(
        turn__range=(receipt.first_turn if receipt else 0, reply.turn)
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
    shown = current & {*sent.get("facts", []), *sent.get("new_facts", [])} if receipt else current

    dated: list[tuple[datetime, Known]] = []
    citable: set[tuple[Pointer, int]] = set()
    for message in messages:
        source = Pointer(SourceKind.MESSAGE, message.pk)
        spans = [range(each.start, each.end) for each in recalled if each.message == message]
        is_question = message in in_window and message.turn == reply.turn
        for mention in mentions(message.content):
            dated.append((message.created_at, Known(mention, source, is_of_this_turn=is_question)))
            if message in in_window or any(mention.figure.start in span for span in spans):
                citable.add((source, mention.figure.start))
    superseded = set()
    for fact in facts.filter(Q(pk__in=shown) | Q(source__in=messages))[:MOST_FACTS]:
        source = Pointer(SourceKind.FACT, fact.pk)
        for mention in mentions(text_of(fact)):
            if fact.pk not in current:
                superseded.add((fact.source_id, mention.figure.readings))
                continue
            dated.append((fact.stated_at, Known(_as_fact(mention, fact), source)))
            if fact.pk in shown:
                citable.add((source, mention.figure.start))

    dated.sort(key=lambda pair: pair[0])
    return [
        replace(known, is_outdated=True)
        if known.source.kind is SourceKind.MESSAGE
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


def _on_cards(reply: Message, stated: Sequence[Known]) -> Iterator[Known]:
    """The reply's own cards, then the others from the newest back."""
    earlier = Q(call=None) | Q(call__reply__turn__lte=reply.turn)
    cards = reply.conversation.calculations.in_view().filter(earlier).select_related("call")
    values = {known.mention.figure.readings for known in stated}
    corrected = values - {k.mention.figure.readings for k in stated if not k.is_outdated}
    kinds = set()
    for card in cards.order_by("-pk")[:MOST_CARDS]:
        source = Pointer(SourceKind.CALCULATION, card.pk)
        results, inputs = _read(card)
        given = {
            mention.figure.readings for mention in inputs if mention.figure.kind is Kind.AMOUNT
        }
        # A card has no currency but that of the amounts that it was given.
        signs = tuple(
            sign
            for known in stated
            if known.mention.figure.readings in given
            for sign in known.mention.figure.signs
        )
        is_own = card.call is not None and card.call.reply_id == reply.pk
        is_stale = any(mention.figure.readings in corrected for mention in inputs)
        is_outdated = not (is_own or card.edited_at) and (card.kind in kinds or is_stale)
        kinds.add(card.kind)
        for mention in [*results, *inputs]:
            signed = signs if mention.figure.kind is Kind.AMOUNT else ()
            plain = replace(mention, figure=replace(mention.figure, signs=signed), clause=None)
            yield Known(plain, source, mention in inputs, is_own, is_outdated)


def _read(card: Calculation) -> tuple[list[Mention], list[Mention]]:
    """A card's results and its inputs, as it shows them."""
    text = text_of(card)
    results, inputs = [], []
    for mention in mentions(text):
        if ":" in mention.sentence:  # A label is about every figure on its line.
            mention = replace(mention, topic=mention.context)
        if mention.figure.start > text.rfind("\n"):
            inputs.append(mention)
        elif mention.figure.kind is Kind.TERM:
            results.append(replace(mention, role=Role.TIME))
        elif mention.period and not mention.role:
            results.append(replace(mention, role=Role.PAYMENT))
        else:
            results.append(mention)
    return results, inputs


def _claimed(reply: Message) -> Iterator[Known]:
    """The draft, and the claims that the reply's tools looked up."""
    results = reply.tool_calls.filter(failed=False).values_list("result", flat=True)
    listed = re.findall(r"\bClaim (\d{1,9}) is ", "\n".join(results))
    claims = Claim.objects.filter(owner=reply.conversation.owner_id)
    for claim in claims.filter(Q(conversation=reply.conversation) | Q(pk__in=listed)):
        source = Pointer(SourceKind.CLAIM, claim.pk)
        topic = topic_of(f"{claim.purpose} {claim.category} claim expense draft")
        for mention in mentions(text_of(claim)):
            yield Known(replace(mention, topic=topic, clause=None), source, is_of_this_turn=True)
