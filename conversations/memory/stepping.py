"""A window that grows and then steps, so that most prompts begin like the one before."""

from collections.abc import Iterable
from itertools import takewhile

from conversations.memory.budget import Budget
from conversations.memory.prompt import Turn
from conversations.memory.windows import newest_turns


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
