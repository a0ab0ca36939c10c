"""Continue means nothing without what it continues, so that is sent whatever the policy."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from conversations.memory import Policy, Prompt, Situation, Turn
from conversations.memory.stepping import shortened
from conversations.memory.windows import newest_turns

CONTINUE = "Please continue from where you stopped."


def build(policy: Policy, situation: Situation) -> Prompt:
    if situation.question != CONTINUE:
        return policy.build(situation)
    history = iter(situation.history)
    needed = list(_back_to_the_question(history))
    prompt = policy.build(replace(situation, history=chain(needed, history)))
    if len(prompt.turns) >= len(needed):
        return prompt
    budget, room = situation.budget, situation.room()
    turns = newest_turns((shortened(t, budget, room // len(needed)) for t in needed), budget, room)
    prompt = replace(prompt, turns=turns)
    return prompt if prompt.spare(budget) >= 0 else replace(situation.bare_prompt(), turns=turns)


def _back_to_the_question(history: Iterable[Turn]) -> Iterator[Turn]:
    for turn in history:
        yield turn
        if turn.messages[0].content != CONTINUE:
            return
