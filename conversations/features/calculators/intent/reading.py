"""One calculator's reading of a message, and holding a model's arguments against it.

Gaps are filled from what the user said before.
"""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import chain

from conversations.finance.figures import Kind
from conversations.intent.cues import COMMON
from conversations.intent.mentions import Mention, foremost, mentions_in
from conversations.intent.words import Words
from conversations.memory.reading.clauses import Clause

from . import debts
from .filling import Filling, Given
from .recipes import BUDGET, LOAN, PAYMENT, PAYOFF, SAVINGS, TRANSFER, Recipe, Slot

EARLIER_MESSAGES = 10
CLOSE_ENOUGH = Decimal("0.01")


def read(recipe: Recipe, words: Words) -> tuple[Filling, list[Mention]]:
    """From the message alone. Also gives the figures that it has no use for."""
    if recipe == PAYOFF and (several := debts.several_in(words.mentions)):
        filling, left = several, [each for each in words.mentions if each.kind == Kind.TERM]
    else:
        filling = Filling(recipe)
        if recipe == TRANSFER and "free" in COMMON.names_in(words.message, "rate"):
            filling.given["fee_percent"] = Given(Decimal(0), "no fee")
        own = [each for each in words.mentions if not (recipe == BUDGET and each.clause.of_another)]
        left = filling.place(sorted(own, key=lambda each: _way_to_a_rate(each, own)))
        left += [each for each in words.figures if each not in own]
        # "My old card is at 22%" only sounds as if it were past.
        past = [each for each in words.all_mentions if each not in words.mentions]
        filling.place([each for each in past if not each.clause.of_another], filling.missing)
    if recipe == LOAN:
        _take_off_down_payment(filling, words.mentions, left)
    elif recipe == PAYOFF:
        _pay_the_minimums(filling, left)
    elif recipe == BUDGET:
        _add_up_costs(filling, left)
    if recipe in (LOAN, PAYOFF) and "nothing" in words.tone and len(filling.debts) == 1:
        filling.given.setdefault(filling.slots[1].name, Given(Decimal(0), "no interest"))
    return filling, [each for each in left if not each.is_small_number]


def _way_to_a_rate(mention: Mention, mentions: list[Mention]) -> int:
    """Of two terms, the one that is said beside a rate is the sum's."""
    rates = [each.figure.start for each in mentions if each.kind == Kind.RATE]
    ways = (abs(mention.figure.start - start) for start in rates)
    return min(ways, default=0) if mention.kind == Kind.TERM else 0


def completed(filling: Filling, words: Words, last: Filling | None) -> Filling:
    """With what the message leaves out, from the `last` card and from earlier words."""
    adds_to_savings = filling.recipe == SAVINGS and "adding" in words.tone
    gaps = [*filling.missing, *filling.slots[:adds_to_savings]]
    if not gaps:
        return filling
    if any(slot.of_debt for slot in filling.recipe.slots):
        past = _from_debts(filling, words, last)
    else:
        past = _from_statements(filling.recipe, words)
    principal = filling.slots[0].name
    mine, theirs = filling.given.get(principal), past.given.get(principal)
    # With an amount of its own, the message may be about another loan or account altogether.
    is_another = mine and theirs and mine.value != theirs.value and theirs.remembered
    if is_another or not any(slot.name in past.given for slot in gaps):
        return filling
    if len(filling.debts) > 1:
        payment = {name: given for name, given in past.given.items() if name == PAYMENT.name}
        return replace(filling, given=payment | filling.given)
    return replace(past, given=past.given | filling.given)


def sources(words: Words) -> Iterator[tuple[str, list[Mention], bool]]:
    """Each earlier text, newest first, with the user's figures in it and if it is remembered."""
    for text in words.earlier[:EARLIER_MESSAGES]:
        yield (
            text,
            foremost([each for each in mentions_in(text) if not each.clause.of_another]),
            False,
        )
    for text in words.facts:
        yield text, mentions_in(text), True
    for text in words.recalled:
        yield (
            text,
            foremost([each for each in mentions_in(text) if _holds(each.clause, words)]),
            True,
        )


def _holds(clause: Clause, words: Words) -> bool:
    """What was only supposed counts for a question about "the offer"."""
    is_unreal = clause.negated or clause.asked or (clause.supposed and "offer" not in words.tone)
    return not (clause.of_another or is_unreal)


def _from_debts(filling: Filling, words: Words, last: Filling | None) -> Filling:
    on_card = debts.on_card(last) if last and last.recipe != filling.recipe else []
    known = debts.known(words.message, chain(on_card, debts.told(sources(words))))
    if filling.recipe == PAYOFF and known:
        return debts.as_payoff(known)
    past = Filling(filling.recipe)
    if len(known) == 1:
        given = known[0].given
        past.given = {
            slot.name: given[slot.of_debt] for slot in past.slots if slot.of_debt in given
        }
    return past


def _from_statements(recipe: Recipe, words: Words) -> Filling:
    past = Filling(recipe)
    for text, mentions, remembered in sources(words):
        topics = COMMON.names_in(text, "topic")
        is_on_topic = recipe.topics[0] in topics and not topics & {"debt", "loan"}
        usable = [
            each
            for each in mentions
            if each.role in ("income", "needs", "saved")
            or (is_on_topic and not (recipe == BUDGET and each.kind == Kind.TERM))
        ]
        said = Filling(recipe)
        said.place(usable)
        for name, given in said.given.items():
            past.given.setdefault(name, replace(given, remembered=remembered))
    return past


def _take_off_down_payment(filling: Filling, mentions: list[Mention], left: list[Mention]) -> None:
    down = next((each for each in left if each.role in ("down", "saved")), None)
    price = filling.given.get("amount")
    if not (down and price):
        return
    left.remove(down)
    # Beside a larger price, the amount that was taken is the loan itself.
    if not any(each.kind == Kind.AMOUNT and each.size > price.value for each in mentions):
        share = price.value * down.size / 100 if down.kind == Kind.RATE else down.size
        wrote = f"{price.wrote} less {down.figure.text}"
        filling.given["amount"] = Given(
            price.value - share, wrote, doubt=price.doubt or down.figure.doubt
        )


def _pay_the_minimums(filling: Filling, left: list[Mention]) -> None:
    """With no other payment named, that is what is paid, and any extra on top."""
    minimums = [given for name, given in filling.given.items() if name.endswith(".minimum")]
    base = [filling.given[PAYMENT.name]] if PAYMENT.name in filling.given else minimums
    extra = [each for each in left if each.role == "extra"]
    is_whole = base is not minimums or len(minimums) == len(filling.debts)
    if is_whole and (extra or len(filling.debts) == 1):
        filling.given[PAYMENT.name] = Given.sum_of([*base, *map(Given.of, extra)])
        left[:] = [each for each in left if each not in extra]


def _add_up_costs(filling: Filling, left: list[Mention]) -> None:
    """Several costs are the needs. The rent alone is not."""
    costs = [each for each in left if each.role == "cost"]
    if len(costs) > 1 and "needs" not in filling.given:
        filling.given["needs"] = Given.sum_of([Given.of(each) for each in costs])
    left[:] = [each for each in left if each not in costs]


def checked_sum(written: Filling, words: Words, last: Filling | None) -> Filling:
    """With only the values that the user gave, or that are on the `last` card."""
    known = list(_known(written, words, last))
    given = {
        slot.name: found
        for slot in written.slots
        if slot.name in written.given
        and (found := _match(slot, written.given[slot.name].value, known))
    }
    return replace(written, given=given)


def _known(written: Filling, words: Words, last: Filling | None) -> Iterator[tuple[Kind, Given]]:
    """The likeliest source first."""
    for filling in filter(None, [read(written.recipe, words)[0], last]):
        for slot in filling.slots:
            if slot.name in filling.given:
                yield slot.kind, filling.given[slot.name]
    for _, mentions, remembered in [("", words.all_mentions, False), *sources(words)]:
        for mention in mentions:
            given = replace(Given.of(mention), remembered=remembered)
            yield mention.kind, given
            if mention.is_small_number:
                yield Kind.RATE, given
                yield Kind.TERM, given
                yield Kind.TERM, replace(given, value=given.value * 12)


def _match(slot: Slot, value: Decimal, known: list[tuple[Kind, Given]]) -> Given | None:
    # Models write 0.0575 for 5.75%, and 360 years for 360 months.
    slips = {Kind.RATE: [value * 100], Kind.TERM: [value / 12, value * 12], Kind.AMOUNT: []}
    for meant in [value, *slips[slot.kind]]:
        for kind, given in known:
            if kind == slot.kind and abs(given.value - meant) < CLOSE_ENOUGH:
                return given
    return None
