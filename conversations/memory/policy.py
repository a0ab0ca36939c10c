"""What a memory policy is given, and what it must do."""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from conversations.llm.messages import ChatMessage, ToolSpec
from conversations.memory.budget import TOKENS_PER_MESSAGE, Budget, NoRoom, QuestionTooLong
from conversations.memory.need import Need, names_in, need_of
from conversations.memory.notes import Excerpt, Fact, Quotation, Summary
from conversations.memory.prompt import Prompt, Turn
from conversations.memory.reading.words import terms

FOLLOW_UP_TERMS = 3
CONTEXT_CHARACTERS = 200


@dataclass(frozen=True)
class Step:
    """How the prompt before began. Beginning the same way lets a server skip that part."""

    first_turn: int
    fact_ids: frozenset[int]


@dataclass(frozen=True)
class Query:
    question: str
    context: str = ""
    """What a short follow-up refers to."""
    need: Need = Need.HISTORY
    names: tuple[str, ...] = ()
    turn: int = 0
    by_meaning: bool = True
    """Whether the embedder may be shown it."""

    @classmethod
    def of(cls, prompt: Prompt) -> "Query":
        question, last_turn = prompt.question, prompt.turns[-1].sent if prompt.turns else []
        said = [message.content for message in last_turn if message.role != "tool"]
        need = need_of(question, " ".join(said))
        is_short = len(terms(question)) <= FOLLOW_UP_TERMS
        context = " ".join(text[:CONTEXT_CHARACTERS] for text in said) if is_short else ""
        return cls(question, context, need, names_in(question))


class Past:
    """Knows nothing. A subclass looks things up, and only when it is asked."""

    def last_step(self) -> Step | None:
        return None

    def facts(self) -> list[Fact]:
        """The current ones, newest first."""
        return []

    def summary(self, window_start: int | None) -> Summary | None:
        """Of the turns before the window. None stands for a window with no turns."""
        return None

    def standing_summary(self, window_start: int | None) -> Summary | None:
        """The one that the prompt before had, unless it has been erased."""
        return self.summary(window_start)

    def recall(self, query: Query, window_start: int | None) -> Iterable[Excerpt]:
        """Passages from outside the window, best first."""
        return []

    def query(self, prompt: Prompt) -> Query:
        return Query.of(prompt)

    def quotations(self, query: Query) -> Iterable[Quotation]:
        """Passages of files, best first."""
        return []

    def read_ahead(self) -> list[list[int]]:
        """The passages that the model was sent while the question was typed: ids, in batches."""
        return []


@dataclass(frozen=True)
class Situation:
    system: str
    question: str
    history: Iterable[Turn]
    """Newest first, and read only as far as a policy needs."""
    budget: Budget
    past: Past = field(default_factory=Past)
    recall_tokens: int = 1024
    today: date = field(default_factory=date.today)
    tools: tuple[ToolSpec, ...] = ()
    feature_notes: str = ""
    rounds: tuple[ChatMessage, ...] = ()

    def bare_prompt(self) -> Prompt:
        """What is sent whatever the policy."""
        return Prompt(
            self.system,
            self.question,
            today=self.today,
            tools=self.tools,
            feature_notes=self.feature_notes,
            rounds=self.rounds,
        )

    def room(self) -> int:
        """The tokens that the bare prompt leaves for memory."""
        tokens = self.bare_prompt().tokens(self.budget)
        room = self.budget.for_prompt - sum(tokens.values())
        if room < 0:
            question = tokens["question"]
            fixed = tokens["system"] + tokens.get("tools", 0) + TOKENS_PER_MESSAGE
            error = NoRoom if fixed >= self.budget.for_prompt else QuestionTooLong
            raise error(question, question + room, self.budget.context)
        return room


class Policy(BaseModel):
    """A policy's fields are its options, as the API takes them and a conversation stores them."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", alias_generator=to_camel, validate_by_name=True
    )

    label: ClassVar[str]
    quotes_files: ClassVar[bool] = False
    """Otherwise their passages are added to what it builds."""
    policy: str

    @abstractmethod
    def build(self, situation: Situation) -> Prompt: ...

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(by_alias=True)
