"""Recent turns, a summary, facts and recalled passages, in one budget."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import takewhile
from typing import Literal

from conversations.memory import notes
from conversations.memory.budget import TOKENS_PER_MESSAGE, Budget
from conversations.memory.need import Need
from conversations.memory.notes import Excerpt, Fact
from conversations.memory.policy import Past, Policy, Situation
from conversations.memory.prompt import DOCUMENTS, Prompt
from conversations.memory.quoting import with_quotations
from conversations.memory.reading.words import terms
from conversations.memory.sifting import sifted
from conversations.memory.windows import stepped_window

# Shares of the model's context. They are fixed, so that a question seldom moves what precedes it.
WINDOW_SHARE = 3 / 8
STANDING_FACTS_SHARE = 3 / 32
NEW_FACTS_SHARE = 1 / 32

SOON_READ = 2000  # tokens
SHORTEST_QUOTATION = 10


class Layered(Policy):
    label = "Long-term memory"
    quotes_files = True
    policy: Literal["layered"] = "layered"

    def build(self, situation: Situation) -> Prompt:
        facts = sorted(situation.past.facts(), key=lambda fact: not fact.pinned)
        prompt = _stable_part(situation, facts)
        prompt = _with_whole_last_turn(prompt, situation)
        prompt = _with_new_facts(prompt, situation, facts)
        return _with_recall(prompt, situation, facts)


def _stable_part(situation: Situation, facts: list[Fact]) -> Prompt:
    budget, room, step = situation.budget, situation.room(), situation.past.last_step()
    window_tokens = min(int(budget.context * WINDOW_SHARE), room * 2 // 3)
    first_turn = step.first_turn if step else 0
    turns, stepped = stepped_window(situation.history, first_turn, budget, window_tokens)
    prompt = replace(situation.bare_prompt(), turns=turns)

    if step and not stepped:
        facts = [fact for fact in facts if fact.pinned or fact.id in step.fact_ids]
    tokens = min(int(budget.context * STANDING_FACTS_SHARE), room // 6)
    prompt = replace(prompt, facts=_whole_facts(facts, notes.FACTS, budget, tokens))

    # A new summary has the whole window read again. If that is slow, it waits for the next step.
    is_nearly_full = prompt.cost_of("window", budget) > max(window_tokens * 2 // 3, SOON_READ)
    past = situation.past
    summary = past.standing_summary if step and not stepped and is_nearly_full else past.summary
    with_summary = replace(prompt, summary=summary(prompt.first_turn))
    return with_summary if with_summary.spare(budget) >= 0 else prompt


def _with_whole_last_turn(prompt: Prompt, situation: Situation) -> Prompt:
    """A long paste is what the next question is most likely about."""
    if not prompt.turns or prompt.turns[-1].cut is None:
        return prompt
    whole = replace(prompt, turns=(*prompt.turns[:-1], prompt.turns[-1].cut_to(None)))
    return whole if whole.spare(situation.budget) >= 0 else prompt


def _with_new_facts(prompt: Prompt, situation: Situation, facts: list[Fact]) -> Prompt:
    """Those learnt since the last step or crowded out, unless the window holds their source."""
    budget, asked = situation.budget, set(terms(situation.question))
    in_window = {turn.number for turn in prompt.turns if turn.cut is None}
    standing = set(prompt.facts)
    rest = [fact for fact in facts if fact not in standing and fact.turn not in in_window]
    tokens = min(int(budget.context * NEW_FACTS_SHARE), prompt.spare(budget))
    chosen = _whole_facts(rest, notes.NEW_FACTS, budget, tokens)
    if len(chosen) < len(rest):
        shared = {
            fact: len(asked.intersection(terms(f"{fact.subject} {fact.value}"))) for fact in rest
        }
        relevant = sorted(filter(shared.get, rest), key=lambda fact: -shared[fact])
        chosen = _whole_facts(relevant, notes.NEW_FACTS, budget, tokens)
    return replace(prompt, new_facts=chosen)


def _whole_facts(
    facts: Iterable[Fact], heading: str, budget: Budget, tokens: int
) -> tuple[Fact, ...]:
    tokens -= TOKENS_PER_MESSAGE + budget.count(heading)
    chosen = []
    for fact in facts:
        if (cost := budget.count(f"\n{fact.line}") + 1) <= tokens:
            tokens -= cost
            chosen.append(fact)
    return tuple(sorted(chosen, key=lambda fact: fact.id))


def _with_recall(prompt: Prompt, situation: Situation, facts: list[Fact]) -> Prompt:
    budget, query = situation.budget, situation.past.query(prompt)
    tokens = min(situation.recall_tokens, prompt.spare(budget))
    prompt = with_quotations(prompt, situation, query, tokens)
    tokens -= prompt.cost_of(DOCUMENTS, budget)
    if tokens <= 0 or query.need is Need.NOTHING:
        return prompt
    found = situation.past.recall(query, prompt.first_turn)
    chosen = _best_that_fit(_not_yet_sent(found, prompt), budget, tokens)
    chosen = _as_read_ahead(sifted(chosen, prompt.question, facts), situation.past)
    # The frame, and a counter that is not additive, are allowed for by dropping the weakest.
    while (prompt := replace(prompt, recall=tuple(chosen))).cost_of("recall", budget) > tokens:
        chosen.pop()
    return prompt


def _as_read_ahead(chosen: list[Excerpt], past: Past) -> list[Excerpt]:
    """The same passages. Those that the model has read keep their place, up to the first gone."""
    wanted, kept = {excerpt.id for excerpt in chosen}, []
    for batch in past.read_ahead() if chosen else []:
        kept.append(list(takewhile(wanted.__contains__, batch)))
        if kept[-1] != batch:
            break
    return list(notes.in_batches(chosen, kept))


def _not_yet_sent(excerpts: Iterable[Excerpt], prompt: Prompt) -> Iterable[Excerpt]:
    """The same words may have been said in another conversation too."""
    sent = {notes.flat(message.content) for message in prompt.layers()["window"]}
    sent.add(notes.flat(prompt.question))
    for excerpt in excerpts:
        if (text := notes.flat(excerpt.text)) not in sent:
            sent.add(text)
            yield excerpt


def _best_that_fit(excerpts: Iterable[Excerpt], budget: Budget, tokens: int) -> list[Excerpt]:
    tokens -= TOKENS_PER_MESSAGE + budget.count(notes.RECALL + notes.RECALL_END)
    chosen, headings = [], set()
    for excerpt in excerpts:
        if tokens < SHORTEST_QUOTATION:
            break
        heading = "" if excerpt.heading in headings else f"\n{excerpt.heading}"
        if (cost := budget.count(f"{heading}\n{excerpt.line}")) <= tokens:
            tokens -= cost
            chosen.append(excerpt)
            headings.add(excerpt.heading)
    return chosen
