"""Remembered facts, read as figures."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from conversations.finance.currencies import codes_for
from conversations.finance.figures import Kind
from conversations.finance.standing import Balance, Sourced
from conversations.intent.mentions import Mention, foremost, mentions_in
from conversations.memory.reading.subjects import Nature, Thing, Topic, thing_of
from conversations.models import Fact, Profile
from conversations.replies.figures.sources import FACTS

MOST_FACTS = 200
# From here up, pay that is given without a period may well be a year's.
YEARLY_PAY = 20_000
# The roles of the amount that a fact is about, and not of a payment or a limit beside it.
PRINCIPAL = ("", "debt", "saved")


@dataclass(frozen=True, eq=False)
class Told:
    fact: Fact
    day: date
    topic: Topic
    thing: Thing
    mentions: Sequence[Mention]
    """Without those that could be read two ways."""

    @property
    def address(self) -> str:
        return FACTS.address(self.fact)

    @property
    def amounts(self) -> list[Mention]:
        return [mention for mention in self.mentions if mention.kind == Kind.AMOUNT]

    @property
    def signs(self) -> tuple[str, ...]:
        return next((each.figure.signs for each in self.amounts if each.figure.signs), ())

    def currency(self, usual: str) -> str:
        """A sign that several currencies share stands for itself, unless it fits the usual one."""
        codes = codes_for(self.signs)
        if not self.signs or usual in codes:
            return usual
        return codes[0] if len(codes) == 1 else self.signs[0]

    def sourced(self, mention: Mention) -> Sourced:
        origin = f"remembered from {self.day.day} {self.day:%b %Y}"
        return Sourced(mention.size, origin, self.address)


def told_by(owner_id: int) -> list[Told]:
    """Newest first. Of two assistants' facts about one thing, the newer stands."""
    profile = Profile.of(owner_id)
    told: dict[Thing, Told] = {}
    for fact in FACTS.standing(owner_id)[:MOST_FACTS] if profile.remembers else ():
        thing = thing_of(fact.subject)
        if thing.topic and thing not in told:
            clear = [each for each in foremost(mentions_in(fact.value)) if not each.figure.doubt]
            told[thing] = Told(fact, profile.day_of(fact.stated_at), thing.topic, thing, clear)
    return list(told.values())


def usual_currency(told: Sequence[Told]) -> str:
    named = Counter(each.currency("") for each in told if each.signs)
    return max(named, key=named.__getitem__, default="")


def by_the_month(told: Sequence[Told], *topics: str) -> Sourced | None:
    """From the first of the topics that has a figure."""
    found = (
        each.sourced(amount)
        for topic in topics
        for each in told
        if each.topic.key == topic and not each.thing.words
        for amount in each.amounts[:1]
        if amount.role != "gross" and "gross" not in each.fact.subject
        if amount.period or amount.size < YEARLY_PAY
    )
    return next(found, None)


def balances(told: Sequence[Told], nature: Nature, usual: str) -> Iterator[tuple[Told, Balance]]:
    for each in told:
        if each.topic.nature != nature or each.thing.aspect:
            continue
        if amounts := [a for a in each.amounts if a.role in PRINCIPAL and a.size > 0]:
            name, amount = each.fact.subject, each.sourced(amounts[0])
            terms = terms_of(each.thing, told)
            yield each, Balance(name, each.currency(usual), amount, each.topic.key, **terms)


def terms_of(thing: Thing, told: Sequence[Told]) -> dict[str, Sourced]:
    """Its rate and payments, which may be in its own fact or have facts of their own."""
    terms: dict[str, Sourced] = {}
    for each in told:
        if (each.topic, each.thing.words) != (thing.topic, thing.words):
            continue
        for mention in each.mentions:
            if name := _term(mention, each.thing.aspect):
                terms.setdefault(name, each.sourced(mention))
    return terms


def _term(mention: Mention, aspect: str) -> str:
    if mention.kind == Kind.RATE:
        return "apr" if aspect in ("", "rate") and not mention.role else ""
    roles = {aspect, mention.role} if mention.kind == Kind.AMOUNT else set()
    return next((name for name in ("minimum", "payment") if name in roles), "")
