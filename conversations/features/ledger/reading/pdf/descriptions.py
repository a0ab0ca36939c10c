"""Giving each line that has only words to the entry above it or to the one below."""

from dataclasses import dataclass, field

from conversations.features.ledger.reading.pdf.entries import Entry
from conversations.features.ledger.reading.pdf.lines import Line


@dataclass
class LooseLines:
    texts: list[str] = field(default_factory=list)
    gaps: list[float] = field(default_factory=list)
    """Above each."""
    ties: list[tuple[Entry, list[str], Entry]] = field(default_factory=list)
    amounts_come_last: bool = False
    """Whether an entry has been seen with its amount on a line below its date."""

    def add(self, text: str, gap: float) -> None:
        self.texts.append(text)
        self.gaps.append(gap)

    def give_to(self, entry: Entry | None) -> None:
        if entry:
            entry.texts += self.texts
        self.texts, self.gaps = [], []

    def share(self, above: Entry | None, previous: Line | None, below: Entry) -> None:
        """The widest gap parts them. Where none is, `settle` does."""
        if not self.texts or not previous:
            return
        gaps = [*self.gaps, below.line.below(previous)]
        widest, second = sorted(gaps, reverse=True)[:2]
        if above and widest <= 1.1 * second:
            self.ties.append((above, self.texts, below))
            self.give_to(None)
            return
        cut = gaps.index(widest)
        below.texts[:0], self.texts = self.texts[cut:], self.texts[:cut]
        self.give_to(above)

    def settle(self) -> None:
        for above, texts, below in self.ties:
            if self.amounts_come_last:
                below.texts[:0] = texts
            else:
                above.texts += texts
