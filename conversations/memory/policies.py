"""The policies that a conversation can choose from."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Annotated, Any, get_args

from pydantic import Field, TypeAdapter

from conversations.memory.layered import Layered
from conversations.memory.policy import Policy, Situation
from conversations.memory.prompt import Prompt, Turn
from conversations.memory.quoting import in_place_of_old_turns
from conversations.memory.windows import MessageWindow, TokenWindow, newest_turns, shortened

CONTINUE = "Please continue from where you stopped."

Choice = Layered | MessageWindow | TokenWindow

AnyPolicy = Annotated[Choice, Field(discriminator="policy")]
POLICIES: dict[str, type[Policy]] = {kind().policy: kind for kind in get_args(Choice)}
DEFAULT_POLICY = "layered"

_adapter: TypeAdapter[Policy] = TypeAdapter(AnyPolicy)


def parse_policy(options: dict[str, Any]) -> Policy:
    """Raises pydantic's ValidationError, which is a ValueError."""
    return _adapter.validate_python(options)


def build(policy: Policy, situation: Situation) -> Prompt:
    """Continue means nothing without what it continues, so that is sent whatever the policy."""
    if situation.question != CONTINUE:
        prompt = policy.build(situation)
        return prompt if policy.quotes_files else in_place_of_old_turns(prompt, situation)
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
