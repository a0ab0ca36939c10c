"""Reading a message as a question about the ledger."""

import re
from functools import cached_property
from typing import Any, get_args

from conversations.finance.spelling import Unclear
from conversations.intent.cues import Cue, folded

from .bounds import bounds_in
from .periods import NUMBERS, Calendar
from .phrases import WORD, phrases_in, subjects_among
from .question import CUES, MOST_LISTED, MOST_SUBJECTS, OF_REGULAR_PAYMENTS, Ask, Question
from .subjects import Subjects
from .wording import Wording

NAME = re.compile(r"(?<=[a-z] )[A-Z][a-z]+(?: [A-Z][a-z]+)+")
LIMIT = re.compile(
    rf"(?:(?<=top )|(?<=last )|(?=\w+ (?:biggest|largest|most)))\b(\d\d?|{'|'.join(NUMBERS)})\b"
)
AMOUNT = re.compile(
    r"[$€£¥₹] ?\d|\d ?[$€£¥₹%]|\d[.,]\d|\dk\b|\d (?:a|per) "
    r"|\b(?:over|under|about|around|spend|spent|paid|pay) +\d"
)
YES_OR_NO = re.compile(r"\W*(?:did|have|has|was|were|is|am|do)\b")
ONE_PAYMENT = re.compile(
    r"\b(?:visit|trip|ride|fare|ticket|order|purchase|transaction|shop|basket|haul|meal|tab"
    r"|run(?! me| us)|receipt|charge|payment|fill.up|tank|cup)\b"
    r"|\b(?:cost|price|size|amount) of .*\b(?:visit|trip|ride|order|purchase|transaction)s\b"
)
REGULARLY = re.compile(
    r"\b(?:what|which)\b.*\b(?:bill|charg|pay|(?:com|go)\w+ out|taken).*"
    r"\b(?:(?:every|each) month|monthly\W*$|regular|automatic)"
)
POINTS_BACK = re.compile(r"\b(?:there|them|that|those|it)\b")
# Where a question has the words of several, the first of these is meant.
ASKS = "price_rises net months compare count merchants categories recurring largest latest average"
BEYOND = (
    "I can narrow your statements by category, merchant, dates and amount, but not in that way. "
    "Ask for a breakdown or for the largest payments, or open a figure to see its rows."
)
WHICH = "Which category or merchant do you mean?"


class Reading:
    """May raise `Unclear`, with what to ask the user."""

    def __init__(
        self, wording: Wording, calendar: Calendar, subjects: Subjects, previous: Question | None
    ) -> None:
        self.wording, self.calendar, self.subjects = wording, calendar, subjects
        self.bounds, rest = bounds_in(folded(wording.text))
        self.periods, rest = calendar.periods_in(rest)
        limit = LIMIT.search(rest)
        self.limit = _number(limit[1]) if limit else 0
        self.rest = LIMIT.sub(lambda match: " " * len(match[0]), rest)
        found = CUES.found_in(self.rest, "verb", "ask", "per", "category", "plain")
        names = [name.span() for name in NAME.finditer(wording.text)]
        self.found = [cue for cue in found if not self._is_in_a_name(cue, names, found)]
        self.cues = {cue.name for cue in self.found} & wording.cues
        self._phrases = phrases_in(wording.text, self.rest, self.found)
        self.previous = previous if previous and self._follows() else None

    @property
    def has_amounts(self) -> bool:
        """Then it is a sum for a calculator, or something to remember."""
        return bool(AMOUNT.search(self.rest))

    @property
    def is_beyond_us(self) -> bool:
        is_of_no_rows = self.ask in (*OF_REGULAR_PAYMENTS, "net")
        return "beyond" in self.wording.mood or bool(self.bounds and is_of_no_rows)

    @property
    def is_of_the_past(self) -> bool:
        return bool(self.cues & {"spent", "earned"})

    @property
    def names_a_merchant(self) -> bool:
        return self.subjects.name_a_merchant(self.about)

    @property
    def passes_over_words(self) -> bool:
        kept = set(" ".join(self.about).split())
        return any(kept.isdisjoint(phrase.text.split()) for phrase in self._phrases)

    @property
    def is_of_income(self) -> bool:
        parts = CUES.names_in(" ".join(self.about), "part")
        return bool(self.cues & {"earned", "earning"}) or "income" in parts

    def questions(self) -> list[Question]:
        if self.is_beyond_us:
            raise Unclear(BEYOND)
        if len(self.about) > MOST_SUBJECTS or len(self.periods) > MOST_SUBJECTS:
            raise Unclear(f"Ask about up to {MOST_SUBJECTS} things or periods at a time.")
        if not (self.about or self.previous) and re.search(
            r"\b(?:there|on (?:it|that))\W*$|spen[dt] (?:there|on (?:it|them))\b", self.rest
        ):
            raise Unclear(WHICH)
        fields = (
            self.previous.model_dump(exclude_defaults=True) if self.previous else {}
        ) | self._stated()
        if fields.get("ask") == "compare":
            return [Question.model_validate(fields | self._compared())]
        dated = [fields | period._asdict() for period in self.periods]
        return [Question.model_validate(each) for each in dated or [fields]]

    @cached_property
    def about(self) -> list[str]:
        """Categories, merchants, and unlisted words that may narrow the question."""
        phrases = self._phrases
        is_regular = self.cues & {"subscriptions", "recurring"} or REGULARLY.search(self.rest)
        if is_regular and self.wording.is_own:
            # The answer names each charge, so it cannot be taken for a narrower one.
            phrases = [phrase for phrase in phrases if self.subjects.has_heard_of(phrase.text)]
        is_whole = bool(self.cues - {"total", "count", "latest", "average", *CUES.table("per")})
        about = subjects_among(phrases, self.rest, self.subjects, is_whole=is_whole)
        if about or POINTS_BACK.search(self.rest) or is_regular:
            return about
        return [self.rest[cue.start : cue.end] for cue in self.found if cue.name == "unit"]

    @cached_property
    def ask(self) -> Ask | None:
        cues, has_period = set(self.cues), bool(self.periods)
        if len(self.periods) > 1 and "price_rises" in cues:
            return "compare"
        is_of_prices = "subscriptions" in cues or re.search(r"\bprices?\b", self.rest)
        is_bare = not (self.wording.verbs or self.previous)
        if (
            "compare" in cues
            and not has_period
            and len(self.about) < 2
            and (is_of_prices or (is_bare and self.names_a_merchant))
        ):
            return "price_rises"
        if not self.about and not has_period and REGULARLY.search(self.rest):
            cues.add("subscriptions" if " for " in self.rest else "recurring")
        if "subscriptions" in cues and not cues & {"price_rises", "recurring", "compare"}:
            is_a_sum = cues & {"total", "spent", "spending"} and has_period
            if not is_a_sum and len(self.about) <= 1:
                return "subscriptions"
        if "price_rises" in cues and (cues & {"spent", "spending"}) and "subscriptions" not in cues:
            is_of_charges = "recurring" in cues or re.search("bill|charge|payment", self.rest)
            return "price_rises" if is_of_charges else "compare"
        if cues & {"earned", "earning"} and re.search(r"\bspen[dt]", self.rest):
            cues.add("net")
        if len(self.about) > 1 and len(self.periods) < 2:
            cues.discard("compare")  # Of two things, whose totals are shown side by side.
        if "largest" in cues and re.search(r"\bspen\w+ (?:the )?most\b", self.rest):
            cues.add("categories")
        if re.search(r"\bmost of (?:my|our|the)\b", self.rest):
            cues.add("categories")
        if re.search(r"\bwhich (?:\w+ )?(?:store|shop|restaurant|cafe|supermarket)", self.rest):
            cues.add("merchants")
        if (
            re.search(r"^\W*(?:and |but )?(?:why|how come)\b", self.rest)
            and "price_rises" not in cues
        ):
            cues.add("compare")
        if "average" in cues and "each month" in self.rest:
            cues.discard("months")
        if cues & CUES.table("per").keys():
            cues.add("average")
        if (
            "paying" in cues or re.search("much (does|is) .* cost|much is (my|our) ", self.rest)
        ) and not has_period:
            cues.add("average" if "average" in cues or not self.about else "latest")
        if (
            re.search(r"much (?:do|am|are) (?:i|we) (?:spend|earn|mak)|what do i spend", self.rest)
            and not has_period
        ):
            cues.add("average")
        asks = {name: name for name in get_args(Ask)}
        return next((asks[name] for name in [*ASKS.split(), "total"] if name in cues), None)

    def _stated(self) -> dict[str, Any]:
        stated: dict[str, Any] = {
            "ask": self.ask,
            "about": self.about,
            "limit": min(self.limit, MOST_LISTED),
            "per": self._per(),
            **({} if self._bounds_the_total() else self.bounds),
        }
        stated = {name: value for name, value in stated.items() if value}
        if self.is_of_income:
            stated["flow"] = "income"
        elif self.cues & {"spent", "spending"} or self.about:
            stated["flow"] = "spending"
        changes_flow = (
            self.previous and stated.get("flow", self.previous.flow) != self.previous.flow
        )
        if changes_flow or self.ask == "net" or re.search("overall|everything", self.rest):
            stated["about"] = self.about
        before = self.previous.ask if self.previous else None
        if self.about and before in ("net", "categories", "subscriptions", "recurring"):
            stated.setdefault("ask", "total")
        if before in OF_REGULAR_PAYMENTS and self.ask in ("largest", "count") and not self.about:
            del stated["ask"]
        return stated

    def _bounds_the_total(self) -> bool:
        """As in "Did I spend over 500 in May?", which the whole sum answers."""
        if re.search(r"\b(?:any|ever|single|one go|at once)", self.rest):
            return False
        return self.ask == "months" or bool(YES_OR_NO.match(self.rest))

    def _per(self) -> str | None:
        is_of_one = self.ask == "average" and ONE_PAYMENT.search(self.rest)
        named = (per for per in CUES.table("per") if per in self.cues)
        return next(named, "transaction" if is_of_one else None)

    def _compared(self) -> dict[str, Any]:
        """A period that is missing is the one just asked about, or else the one before."""
        periods, earlier = list(self.periods), self.previous and self.previous.period
        if len(periods) > 2:
            raise Unclear("I can compare two periods at a time. Which two?")
        if len(periods) == 1 and self._names_only_the_other():
            this = self.calendar.today
            current = earlier or (periods[0].shifted(1) if periods[0].last < this else None)
            periods = [current, *periods] if current else periods
        if not periods:
            return {}
        if re.search(r"\b(?:from|between) {3}", self.rest):
            periods.sort(reverse=True)  # A change is told of where it ended.
        other = periods[1] if len(periods) > 1 else periods[0].shifted(-1)
        return periods[0]._asdict() | {"other_first": other.first, "other_last": other.last}

    def _names_only_the_other(self) -> bool:
        return bool(
            re.search(r"\b(?:than|to|with|vs|versus|against)(?: in| i did)? {3}", self.rest)
        )

    def _follows(self) -> bool:
        """Whether it leaves the rest to the question before."""
        if POINTS_BACK.search(self.rest) and not self.about:
            return bool(self.cues or self.periods)
        if self.is_of_the_past or (self.periods and self.cues):
            return bool(re.match("and |what about |how about ", self.rest))
        if not self.wording.is_terse or ("subscriptions" in self.cues and self.wording.is_own):
            return False
        is_why = self.rest.strip(" ?") == "why" and not self.periods
        return bool(self.periods or self.about or self.cues or is_why)

    def _is_in_a_name(self, cue: Cue, names: list[tuple[int, int]], found: list[Cue]) -> bool:
        """As "Buy" is in "Best Buy"."""
        for start, end in names:
            if start <= cue.start and cue.end <= end:
                words = WORD.finditer(self.rest, start, end)
                return any(all(not c.start <= w.start() < c.end for c in found) for w in words)
        return False


def _number(text: str) -> int:
    return NUMBERS.index(text) + 1 if text in NUMBERS else int(text)
