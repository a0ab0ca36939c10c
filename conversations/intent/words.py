"""All that the user has said and a tool's arguments may come from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from conversations.intent.cues import COMMON, count_words
from conversations.intent.mentions import Mention, foremost, mentions_in
from conversations.memory.reading.clauses import clauses

# Beside its figures, a message this short has no room to ask for anything else.
TERSE_WORDS = 6

Nearest = Callable[[str, dict[str, str]], str | None]
"""Which list of examples, one a line, holds the one most like a text. None if it cannot tell."""


@dataclass
class Words:
    message: str
    earlier: Sequence[str] = ()
    """The user's other messages in this conversation, newest first."""
    facts: Sequence[str] = ()
    recalled: Sequence[str] = ()
    """The user's passages from outside the window, newest first."""
    today: date = field(default_factory=date.today)
    nearest: Nearest = lambda text, examples: None

    def __post_init__(self) -> None:
        self.message = COMMON.respelled(self.message, "mistyped")

    @property
    def said(self) -> list[str]:
        return [self.message, *self.earlier]

    @cached_property
    def mentions(self) -> list[Mention]:
        """Another's figure, or a past one, gives way to the user's present one of its kind."""
        return foremost(self.all_mentions)

    @cached_property
    def all_mentions(self) -> list[Mention]:
        return mentions_in(self.message)

    @property
    def figures(self) -> list[Mention]:
        """Without what is likelier an age or a count."""
        return [mention for mention in self.mentions if not mention.is_small_number]

    @cached_property
    def topics(self) -> set[str]:
        return COMMON.names_in(self.message, "topic")

    @cached_property
    def tone(self) -> set[str]:
        return COMMON.names_in(self.message, "tone")

    @cached_property
    def question(self) -> str:
        """The clauses that ask something, or else the whole message."""
        return " ".join(part.text for part in clauses(self.message) if part.asked) or self.message

    @property
    def wants_talk(self) -> bool:
        return "question" in self.tone and "talk" in COMMON.names_in(self.question, "tone")

    @property
    def is_history(self) -> bool:
        """Its figures are all past, or somebody else's."""
        told = [mention.clause for mention in self.mentions]
        is_open = any(clause.asked or clause.supposed for clause in told)
        return bool(told) and not is_open and all(each.past or each.of_another for each in told)

    @property
    def is_statement(self) -> bool:
        return "own" in self.tone and "question" not in self.tone

    @cached_property
    def is_terse(self) -> bool:
        figures = sum(count_words(mention.figure.text) for mention in self.mentions)
        return count_words(self.message) - figures <= TERSE_WORDS
