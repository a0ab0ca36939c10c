"""Windows of the newest turns, and the two policies that send nothing else."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import takewhile
from typing import Literal

from pydantic import Field

from conversations.memory.budget import Budget
from conversations.memory.policy import Policy, Situation
from conversations.memory.prompt import Prompt, Turn


def newest_turns(history: Iterable[Turn], budget: Budget, tokens: int) -> tuple[Turn, ...]:
    """The unbroken run of newest turns that fits, oldest first."""
    kept = []
    for turn in history:
        tokens -= budget.cost(turn.sent)
        if tokens < 0:
            break
        kept.append(turn)
    return tuple(reversed(kept))


def within_messages(history: Iterable[Turn], messages: int) -> Iterator[Turn]:
    for turn in history:
        messages -= len(turn.messages)
        if messages < 0:
            return
        yield turn


class MessageWindow(Policy):
    label = "Last messages"
    policy: Literal["messages"] = "messages"
    max_messages: int = Field(default=20, ge=1, le=1_000_000, title="Messages to send")

    def build(self, situation: Situation) -> Prompt:
        history = within_messages(situation.history, self.max_messages - 1)
        turns = newest_turns(history, situation.budget, situation.room())
        return replace(situation.bare_prompt(), turns=turns)


class TokenWindow(Policy):
    label = "Last tokens"
    policy: Literal["tokens"] = "tokens"
    max_tokens: int = Field(default=2048, ge=1, le=10_000_000, title="Tokens to send")

    def build(self, situation: Situation) -> Prompt:
        bare = situation.bare_prompt()
        limit = self.max_tokens - bare.tokens(situation.budget)["question"]
        turns = newest_turns(situation.history, situation.budget, min(limit, situation.room()))
        return replace(bare, turns=turns)


def stepped_window(
    history: Iterable[Turn], first_turn: int, budget: Budget, tokens: int
) -> tuple[tuple[Turn, ...], bool]:
    """Every turn from `first_turn` on while they fit, else half as much; and whether it stepped."""
    kept = []
    left = tokens
    for turn in takewhile(lambda turn: turn.number >= first_turn, history):
        kept.append(shortened(turn, budget, tokens // 2))
        left -= budget.cost(kept[-1].sent)
        if left < 0:
            return newest_turns(kept, budget, tokens // 2), True
    return tuple(reversed(kept)), False


def shortened(turn: Turn, budget: Budget, tokens: int) -> Turn:
    """With its longest messages cut until it fits, as far as cutting can make it."""
    characters = max(len(message.content) for message in turn.messages)
    while characters and (cost := budget.cost(turn.sent)) > tokens:
        characters = int(characters * min(max(tokens, 0) / cost, 0.9))
        turn = turn.cut_to(characters)
    return turn
