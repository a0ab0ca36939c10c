"""All that the user has said and a tool's arguments may come from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from conversations.intent.cues import count_words, names_in
from conversations.intent.mentions import Mention, mentions_in
from conversations.memory.clauses import clauses

# Beside its figures, a message this short has no room to ask for anything else.
TERSE_WORDS = 6

Nearest = Callable[[str, dict[str, str]], str | None]
"""Which list of examples, one a line, holds the one most like a text. None if it cannot tell."""


@dataclass(frozen=True)
class Words:
    message: str
    earlier: Sequence[str] = ()
    """The user's other messages in this conversation, newest first."""
    facts: Sequence[str] = ()
    recalled: Sequence[str] = ()
    """The user's passages from outside the window, newest first."""
    today: date = field(default_factory=date.today)
    nearest: Nearest = lambda text, examples: None

    @property
    def said(self) -> list[str]:
        return [self.message, *self.earlier]

    @cached_property
    def mentions(self) -> list[Mention]:
        return mentions_in(self.message)

    @cached_property
    def tone(self) -> set[str]:
        return names_in(self.message, "tone")

    @cached_property
    def question(self) -> str:
        """The clauses that ask something, or else the whole message."""
        return " ".join(part.text for part in clauses(self.message) if part.asked) or self.message

    @property
    def wants_talk(self) -> bool:
        return "fact" in self.tone or "talk" in names_in(self.question, "tone")

    @cached_property
    def is_terse(self) -> bool:
        figures = sum(count_words(mention.figure.text) for mention in self.mentions)
        return count_words(self.message) - figures <= TERSE_WORDS
