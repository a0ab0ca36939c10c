"""One subject over one period, and the words for its sums."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from django.template.defaultfilters import pluralize

from conversations.finance.money import Money

from ..models import from_mills
from ..selection import Selection
from ..totals import Total
from .question import Question
from .spans import Coverage, Span
from .subjects import Subject

Grouping = Callable[[Selection, int], list[Total]]


@dataclass(frozen=True)
class Scope:
    owner_id: int
    question: Question
    subject: Subject
    period: Span
    coverage: Coverage

    @property
    def selection(self) -> Selection:
        covered = self.period.within(self.coverage.whole)
        dates = {} if covered == self.coverage.whole else covered._asdict()
        asked = self.question.model_dump(include={"flow", "over", "under"})
        return self.subject.selection.model_copy(update=asked | dates)

    @property
    def verb(self) -> str:
        return "spent" if self.question.flow == "spending" else "received"

    @property
    def what(self) -> str:
        """As in " on coffee"."""
        if self.question.flow == "income" and self.subject.name:
            return f" from {self.subject.name}{self.sizes}"
        return self.subject.phrase + self.sizes

    @property
    def sizes(self) -> str:
        """As in " (over 50 each)"."""
        bounds = {"over": self.question.over, "under": self.question.under}
        named = " and ".join(f"{word} {size:,f}" for word, size in bounds.items() if size)
        return named and f" ({named} each)"

    @property
    def where(self) -> str:
        """As in " on coffee in March 2025"."""
        return f"{self.what} {self.period.phrase}"

    def during(self, period: Span) -> "Scope":
        return replace(self, period=period)

    def sums(self, grouping: Grouping) -> Iterator[tuple[Total, list[Total]]]:
        """For each currency, the whole and its parts. It takes one query."""
        totals = grouping(self.selection, self.owner_id)
        for currency, group in groupby(totals, lambda total: total.selection.currency):
            parts = list(group)
            selection = self.selection.model_copy(update={"currency": currency})
            yield summed(self.subject.name or self.verb.capitalize(), parts, selection), parts


def summed(label: str, parts: Iterable[Total], selection: Selection) -> Total:
    pairs = [(part.mills, part.count) for part in parts]
    return Total(label, sum(mills for mills, _ in pairs), sum(n for _, n in pairs), selection)


def money(mills: float, currency: str) -> Money:
    return Money(from_mills(round(mills)), currency)


def counted(count: int, noun: str = "transaction") -> str:
    return f"{count:,} {noun}{pluralize(count)}"
