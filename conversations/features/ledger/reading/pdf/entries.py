"""A PDF's transactions as they are printed, before their years and signs are settled."""

from dataclasses import dataclass, field

from conversations.features.ledger.reading.amounts import Figure
from conversations.features.ledger.reading.pdf.lines import Line


@dataclass
class Entry:
    line: Line
    day: str
    texts: list[str]
    figures: dict[str, Figure]
    """By their columns' roles."""
    table: int
    """Counted from 1. It is 0 where the columns were guessed."""
    section: str
    """Its title, folded."""


@dataclass
class Account:
    """The entries between an opening balance and the next."""

    entries: list[Entry] = field(default_factory=list)
    opening: Figure | None = None
    closing: Figure | None = None
    carried: Figure | None = None
    """A balance after the last entry, which is not called the closing one."""
