"""How many tokens a prompt may take."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from conversations.llm.messages import ChatMessage, ToolSpec
from conversations.memory.counters import TokenCounter, cautious

# What a chat template wraps around each message: markers, the role and line breaks.
TOKENS_PER_MESSAGE = 5
# Likewise around a call and its result, and before the definitions of tools.
TOKENS_PER_CALL = 20
TOKENS_BEFORE_TOOLS = 80


class QuestionTooLong(ValueError):
    def __init__(self, tokens: int, room: int, context: int) -> None:
        super().__init__(
            f"This message is about {tokens:,} tokens long, and the model's context of "
            f"{context:,} tokens has room for {max(room, 0):,}. Shorten it, or send it in parts."
        )
        self.tokens, self.room, self.context = tokens, max(room, 0), context


class NoRoom(QuestionTooLong):
    """No message would be short enough, so it is not for the user to mend."""

    def __str__(self) -> str:
        return (
            f"This assistant's instructions fill the model's context of {self.context:,} tokens. "
            "An admin can shorten them, or raise ADVISOR_CONTEXT_TOKENS."
        )


@dataclass(frozen=True)
class Budget:
    context: int
    reply_reserve: int
    margin: int
    """Room for the counter to be wrong."""
    count: TokenCounter = cautious

    @classmethod
    def for_context(
        cls, context: int, reply_tokens: int = 1024, count: TokenCounter = cautious
    ) -> "Budget":
        """A prompt is counted again as each part joins it, so a budget remembers its counts."""
        return cls(context, min(reply_tokens, context // 4), context // 20, cache(count))

    @property
    def for_prompt(self) -> int:
        return self.context - self.reply_reserve - self.margin

    def cost(self, messages: Iterable[ChatMessage]) -> int:
        return sum(
            TOKENS_PER_MESSAGE
            + self.count(message.content)
            + sum(TOKENS_PER_CALL + self.count(f"{c.name} {c.arguments}") for c in message.calls)
            for message in messages
        )

    def cost_of_tools(self, tools: Iterable[ToolSpec]) -> int:
        definitions = json.dumps([tool.definition for tool in tools], separators=(",", ":"))
        return TOKENS_BEFORE_TOOLS + self.count(definitions)
