"""A prompt, kept in its parts so that a receipt can account for each."""

from dataclasses import dataclass, replace

from conversations.llm.messages import ChatMessage
from conversations.memory.budget import Budget


@dataclass(frozen=True)
class Turn:
    """A user's message and all that answered it. Memory keeps or evicts a turn whole."""

    number: int
    messages: tuple[ChatMessage, ...]

    @classmethod
    def of(cls, number: int, question: str, answer: str) -> "Turn":
        return cls(number, (ChatMessage("user", question), ChatMessage("assistant", answer)))


@dataclass(frozen=True)
class Prompt:
    system: str
    question: str
    turns: tuple[Turn, ...] = ()
    """Oldest first."""

    def layers(self) -> dict[str, list[ChatMessage]]:
        return {
            "system": [ChatMessage("system", self.system)],
            "window": [message for turn in self.turns for message in turn.messages],
            "question": [ChatMessage("user", self.question)],
        }

    def tokens(self, budget: Budget) -> dict[str, int]:
        return {name: budget.cost(messages) for name, messages in self.layers().items()}

    def messages(self) -> list[ChatMessage]:
        """What the model is sent. Neighbours of one role are joined, as servers differ there."""
        joined: list[ChatMessage] = []
        for layer in self.layers().values():
            for message in layer:
                if joined and joined[-1].role == message.role:
                    content = f"{joined[-1].content}\n\n{message.content}"
                    joined[-1] = replace(message, content=content)
                else:
                    joined.append(message)
        return joined
