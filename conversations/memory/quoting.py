"""Passages of files. They are sent under any policy, out of recall's budget."""

from dataclasses import replace

from conversations.memory.policy import Query, Situation
from conversations.memory.prompt import DOCUMENTS, Prompt
from conversations.memory.reading.words import is_small_talk
from conversations.memory.windows import newest_turns

# Of recall's budget. The rest is left for what the user has said.
SHARE = 3 / 4


def with_quotations(prompt: Prompt, situation: Situation, query: Query, room: int) -> Prompt:
    """The best that fit."""
    tokens = min(int(situation.recall_tokens * SHARE), room)
    if tokens <= 0 or is_small_talk(query.question):
        return prompt
    for quotation in situation.past.quotations(query):
        longer = replace(prompt, quotations=(*prompt.quotations, quotation))
        if longer.cost_of(DOCUMENTS, situation.budget) <= tokens:
            prompt = longer
    return prompt


def in_place_of_old_turns(prompt: Prompt, situation: Situation) -> Prompt:
    """For a policy that keeps no room for recall."""
    budget = situation.budget
    room = prompt.spare(budget) + prompt.cost_of("window", budget)
    prompt = with_quotations(prompt, situation, situation.past.query(prompt), room // 2)
    if not prompt.quotations:
        return prompt
    left = room - prompt.cost_of(DOCUMENTS, budget)
    return replace(prompt, turns=newest_turns(reversed(prompt.turns), budget, left))
