"""Cutting a clause into phrases of one amount each, and sorting a phrase's words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from conversations.finance.figures import Figure, Kind
from conversations.memory.reading.languages import Language
from conversations.memory.reading.subjects import Mention, Nature, mentions

PERIODS = ("month", "year", "fortnight", "week", "quarter", "day", "hour")
VERBS = ("earning", "owing", "saving", "paying")
KNOWN_WORDS = (
    *("couples", *PERIODS, "corrects", "another", "having", "own", *VERBS, "has"),
    *("balance", "wanted", "negated", "past", "before", "after", "fillers"),
)
WORD = re.compile(r"[^\W\d_](?:[^\W_]|['’-](?=[^\W_]))*")


@dataclass(frozen=True)
class Phrase:
    text: str
    start: int
    """In the message, as are the places of its figures. All other places are in the phrase."""
    figures: Sequence[Figure]
    language: Language

    def has(self, *names: str) -> bool:
        return any(self.language[name].search(self.text) for name in names)

    def of_kind(self, kind: Kind) -> list[Figure]:
        return [figure for figure in self.figures if figure.kind == kind]

    @cached_property
    def mentions(self) -> list[Mention]:
        return mentions(self.text, self.language)

    @property
    def topics(self) -> list[Mention]:
        """Without "debt" where it only adds to "credit card"."""
        named = [each for each in self.mentions if each.topic.nature != Nature.ASPECT]
        keys = {each.topic.key for each in named}
        return [each for each in named if keys.isdisjoint(each.topic.covers)]

    @property
    def aspect(self) -> Mention | None:
        aspects = (each for each in self.mentions if each.topic.nature == Nature.ASPECT)
        return next((each for each in aspects if each.topic.key != "rate"), None)

    @cached_property
    def period(self) -> str:
        """How often its amount comes round. The "a year" of "5% a year" belongs to the rate."""
        text = self.text
        for rate in self.of_kind(Kind.RATE):
            text = text.replace(self.with_period(rate), "_")
        name = next((name for name in PERIODS if self.language[name].search(text)), None)
        return self.language.first(name) if name else ""

    def with_period(self, rate: Figure) -> str:
        start, end = self.span(rate)
        periods = (self.language[name].match(self.text, end + 1) for name in (*PERIODS, "of_rate"))
        return self.text[start : next((period.end() for period in periods if period), end)]

    @cached_property
    def other_words(self) -> list[re.Match[str]]:
        """Those that no list knows. They may name the subject, or change the meaning."""
        letters = list(self.text)
        spans = [*map(self.span, self.figures), *((m.start, m.end) for m in self.mentions)]
        for name in KNOWN_WORDS:
            spans += [word.span() for word in self.language[name].finditer(self.text)]
        for start, end in spans:
            letters[start:end] = "_" * (end - start)
        return list(WORD.finditer("".join(letters)))

    def span(self, figure: Figure) -> tuple[int, int]:
        return figure.start - self.start, figure.end - self.start

    def after_heading(self) -> "Phrase | None":
        """The "water 40" of "bills: water 40"."""
        heading, _, text = self.text.partition(":")
        rest = Phrase(text, self.start + len(heading) + 1, self.figures, self.language)
        if not self.figures or self.figures[0].start < rest.start:
            return None
        names = [m.start for m in rest.topics] + [word.start() for word in rest.other_words]
        return rest if names and min(names) < rest.span(self.figures[0])[0] else None

    def split(self) -> Iterator["Phrase"]:
        """As in "rent 900 food 300", "900 rent 300 food" and "owe 900 paying 50 a month"."""
        amounts = [self.span(amount) for amount in self.of_kind(Kind.AMOUNT)]
        names = [m.start for m in self.topics] + [word.start() for word in self.other_words]
        openers = [m.start for m in self.mentions if m.topic.nature == Nature.ASPECT]
        openers = [at for at in openers if not self.language["fillers"].match(self.text, at)]
        openers += [v.start() for name in VERBS for v in self.language[name].finditer(self.text)]
        if amounts and names and min(names) < amounts[0][0]:
            openers += names
        cuts = [
            min((at for at in openers if after <= at < before), default=before)
            for (_, after), (before, _) in pairwise(amounts)
        ]
        for start, end in pairwise([0, *cuts, len(self.text)]):
            inside = [each for each in self.figures if start <= each.start - self.start < end]
            yield Phrase(self.text[start:end].rstrip(), self.start + start, inside, self.language)
