"""How many tokens a prompt may take, and the ways to count them."""

import json
import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from conversations.llm.messages import ChatMessage, ToolSpec

# What a chat template wraps around each message: markers, the role and line breaks.
TOKENS_PER_MESSAGE = 5
# Likewise around a call and its result, and before the definitions of tools.
TOKENS_PER_CALL = 20
TOKENS_BEFORE_TOOLS = 80

TokenCounter = Callable[[str], int]

# A short word, or a few letters of a long one; or any other character but a space before a word.
PIECE = re.compile(r"[A-Z]?[a-z]{1,7}|[A-Z]{1,2}(?![a-z])|[^ ]| (?![A-Za-z])")
# Identifiers, hashes and base64: letters that no vocabulary has words for.
JUMBLE = re.compile(r"[A-Za-z0-9+/]{16,}")


def cautious(text: str) -> int:
    """An estimate that knows digits, punctuation and non-Latin scripts are dear."""
    beyond_ascii = len(text.encode(errors="replace")) - len(text)
    jumbled = sum(map(len, JUMBLE.findall(text)))
    return len(PIECE.findall(text)) + math.ceil(beyond_ascii * 0.8 + jumbled * 0.4)


def by_characters(text: str) -> int:
    return math.ceil(len(text) / 4)


def by_words(text: str) -> int:
    return math.ceil(len(text.split()) * 1.33)


def exact(tokenizer_json: Path) -> TokenCounter:
    """Count with a model's own tokenizer."""
    try:
        from tokenizers import Tokenizer
    except ImportError:
        raise ValueError("exact counts need the `exact-tokens` extra installed.") from None
    try:
        tokenizer = Tokenizer.from_file(str(tokenizer_json)).compile()
    except Exception as error:  # The library raises nothing narrower.
        raise ValueError(f"{tokenizer_json} cannot be read as a tokenizer: {error}") from None
    return lambda text: len(tokenizer.encode(text, add_special_tokens=False, truncation=None))


ESTIMATES = {"cautious": cautious, "characters": by_characters, "words": by_words}


def counter_named(name: str) -> TokenCounter:
    """One of the estimates, or the exact counter for the path of a tokenizer.json."""
    if name.lower().endswith(".json"):
        return exact(Path(name).expanduser())
    if name.lower() not in ESTIMATES:
        raise ValueError(f"{name!r} is not {', '.join(ESTIMATES)} or a path to a tokenizer.json.")
    return ESTIMATES[name.lower()]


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
