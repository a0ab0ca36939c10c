"""A prompt, kept in its parts so that a prompt record can account for each."""

from dataclasses import dataclass, field, replace
from datetime import date

from conversations.llm.messages import ChatMessage, Role, ToolSpec
from conversations.memory import notes
from conversations.memory.budget import Budget
from conversations.memory.notes import Excerpt, Fact, Quotation, Summary
from conversations.memory.sifting import is_a_look_up

CUT_MARK = "\n[… shortened …]\n"
FEATURE_NOTES = "open_work"  # The name that stored records have for this layer.
DOCUMENTS = "documents"


@dataclass(frozen=True)
class Turn:
    """A user's message and all that answered it. Memory keeps or evicts a turn whole."""

    number: int
    messages: tuple[ChatMessage, ...]
    cut: int | None = None
    """The most characters of each message that are sent."""

    @classmethod
    def of(cls, number: int, question: str, answer: str) -> "Turn":
        return cls(number, (ChatMessage("user", question), ChatMessage("assistant", answer)))

    def cut_to(self, characters: int | None) -> "Turn":
        return replace(self, cut=characters)

    @property
    def sent(self) -> list[ChatMessage]:
        return [_cut(message, self.cut) for message in self.messages]


def _cut(message: ChatMessage, characters: int | None) -> ChatMessage:
    text = message.content
    if characters is None or len(text) <= characters + len(CUT_MARK):
        return message
    tail = characters // 3
    return replace(message, content=text[: characters - tail] + CUT_MARK + text[len(text) - tail :])


@dataclass(frozen=True)
class Prompt:
    system: str
    question: str
    turns: tuple[Turn, ...] = ()
    """Oldest first."""
    facts: tuple[Fact, ...] = ()
    summary: Summary | None = None
    new_facts: tuple[Fact, ...] = ()
    recall: tuple[Excerpt, ...] = ()
    today: date = field(default_factory=date.today)
    tools: tuple[ToolSpec, ...] = ()
    feature_notes: str = ""
    """What is on the user's screen and not in history, as each feature words it."""
    rounds: tuple[ChatMessage, ...] = ()
    """The tool calls that the question has led to so far, with their results."""
    is_look_up: bool = False
    """For a prompt that is sent ahead of its question, which would otherwise tell."""
    shares_tools: bool = True
    """Notes stay out of the system message, since templates put the tools after that."""
    quotations: tuple[Quotation, ...] = ()
    """Best first. They are not the user's words, so no tool or fact is filled from them."""

    @property
    def first_turn(self) -> int | None:
        return self.turns[0].number if self.turns else None

    def layers(self) -> dict[str, list[ChatMessage]]:
        """From stable to volatile, since a server rereads everything after the first change."""
        personal: Role = "user" if self.tools and self.shares_tools else "system"
        return {
            "system": [ChatMessage("system", self.system)],
            **_note("facts", personal, notes.listed(notes.FACTS, self.facts)),
            **_note("summary", personal, notes.summarised(self.summary)),
            "window": [message for turn in self.turns for message in turn.sent],
            **_note("new_facts", "user", notes.listed(notes.NEW_FACTS, self.new_facts)),
            **_note(FEATURE_NOTES, "user", self.feature_notes),
            **_note("recall", "user", self._recalled()),
            **_note(DOCUMENTS, "user", notes.from_files(self.quotations)),
            "question": [ChatMessage("user", self.question)],
            **({"rounds": list(self.rounds)} if self.rounds else {}),
        }

    def _recalled(self) -> str:
        is_all_own = {excerpt.role for excerpt in self.recall} == {"user"}
        if is_all_own and (self.is_look_up or is_a_look_up(self.question)):
            return notes.reminded(self.recall)
        return notes.quoted(self.recall, self.today)

    def tokens(self, budget: Budget) -> dict[str, int]:
        tokens = {name: budget.cost(messages) for name, messages in self.layers().items()}
        return tokens | ({"tools": budget.cost_of_tools(self.tools)} if self.tools else {})

    def cost_of(self, layer: str, budget: Budget) -> int:
        return budget.cost(self.layers().get(layer, []))

    def spare(self, budget: Budget) -> int:
        return budget.for_prompt - sum(self.tokens(budget).values())

    def messages(self) -> list[ChatMessage]:
        """What the model is sent. Neighbours of one role are joined, as servers differ there."""
        joined: list[ChatMessage] = []
        for layer in self.layers().values():
            for message in layer:
                if joined and joined[-1].role == message.role and _is_plain(message):
                    content = f"{joined[-1].content}\n\n{message.content}"
                    joined[-1] = replace(message, content=content)
                else:
                    joined.append(message)
        return joined


def _is_plain(message: ChatMessage) -> bool:
    return not message.calls and not message.answers


def _note(layer: str, role: Role, text: str) -> dict[str, list[ChatMessage]]:
    return {layer: [ChatMessage(role, text)]} if text else {}
