from dataclasses import dataclass, field, replace
from datetime import date
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conversations.llm.messages import ChatMessage
from conversations.memory import Budget, Layered, Past, QuestionTooLong, Situation, Turn
from conversations.memory.notes import Excerpt, Fact, Summary
from conversations.memory.policy import Step
from conversations.memory.prompt import CUT_MARK

DAY = date(2026, 3, 9)


@dataclass
class Known(Past):
    step: Step | None = None
    known: list = field(default_factory=list)
    gist: Summary | None = None
    found: list = field(default_factory=list)
    queries: list = field(default_factory=list)

    def last_step(self):
        return self.step

    def facts(self):
        return self.known

    def summary(self, window_start):
        return self.gist

    def recall(self, query, window_start):
        self.queries.append(query)
        return self.found


def excerpt(number, text, **fields):
    return replace(Excerpt(DAY, "c", number, 0, number, number, "user", text), **fields)


def build(question="What about my savings plan for retirement?", turns=(), past=None, **options):
    budget = Budget.for_context(options.pop("context", 8192))
    situation = Situation("Advise.", question, turns[::-1], budget, past or Known(), **options)
    return Layered().build(situation)


def step_of(prompt):
    return Step(prompt.first_turn or 1, frozenset(fact.id for fact in prompt.facts))


def test_layers_run_from_stable_to_volatile():
    old, new = Fact(1, "salary", "95,000", DAY), Fact(2, "rent", "1450", DAY)
    past = Known(Step(1, {1}), [new, old], Summary(1, "Gist."), [excerpt(1, "A\nstudent loan")])
    system, *window, last = build("Loan?", [Turn.of(1, "Hi", "Hello")], past).messages()
    assert system.role == "system"
    assert system.content.index("salary: 95,000") < system.content.index("Gist.")
    assert [message.content for message in window] == ["Hi", "Hello"]
    assert last.content.index("rent: 1450") < last.content.index("> User: A student loan")
    assert "[9 March 2026]" in last.content
    assert last.content.endswith("\n\nLoan?")


def test_most_prompts_extend_the_one_before():
    turns, prompts, past = [], [], Known(found=[excerpt(1, "Recalled")])
    for number in range(1, 61):
        prompts.append(build(turns=turns, past=past))
        past.step = step_of(prompts[-1])
        turns.append(Turn.of(number, f"Question {number}", "An answer. " * 60))
    stable = [prompt.messages()[:-1] for prompt in prompts]
    steps = [(a, b) for a, b in pairwise(stable) if b[: len(a)] != a]
    assert 2 <= len(steps) <= 6
    assert all(len(after) < len(before) * 0.65 for before, after in steps)


def test_a_long_message_is_whole_while_newest_and_then_shortened():
    paste = Turn.of(1, "Start " + "rent 1200 " * 500 + "end", "Noted.")
    assert build(turns=[paste]).messages()[1] == paste.messages[0]
    later = build(turns=[paste, Turn.of(2, "Hi", "Hello")]).messages()[1].content
    assert later.startswith("Start ")
    assert CUT_MARK in later
    assert later.endswith("end")


def test_when_facts_outgrow_their_share_the_pinned_and_the_relevant_go():
    facts = [Fact(n, f"account {n}", f"holds {n * 1111}", DAY) for n in range(300, 2, -1)]
    loan, goal = Fact(2, "student loan", "18,400", DAY), Fact(1, "goal", "a house", DAY, True)
    prompt = build("How big is my loan?", past=Known(known=[*facts, loan, goal]))
    assert goal in prompt.facts
    assert prompt.new_facts == (loan,)


def test_a_fact_is_not_repeated_beside_its_source():
    past = Known(Step(1, frozenset()), [Fact(1, "rent", "1450", DAY, turn=1)])
    assert not build(turns=[Turn.of(1, "Rent is 1450", "Noted.")], past=past).new_facts


@pytest.mark.parametrize("said", ["thanks", "Go on", "OK, thank you very much!", "谢谢", "👍"])
def test_small_talk_is_not_even_looked_up(said):
    past = Known(found=[excerpt(1, "Recalled")])
    assert not build(said, past=past).recall
    assert not past.queries


def test_only_a_short_follow_up_is_searched_with_the_turn_before():
    past, turns = Known(), [Turn.of(1, "What is my Visa's rate?", "22%.")]
    build("and the other card?", turns, past)
    build("How much should I put into a pension fund each month?", turns, past)
    assert [query.context for query in past.queries] == ["What is my Visa's rate? 22%.", ""]


@pytest.mark.parametrize(
    ("question", "line"),
    [("Which came first?", "> User: First, second.\n"), ("My rent?", '- "First, second." (')],
)
def test_the_parts_of_one_message_are_quoted_as_one(question, line):
    parts = [excerpt(2, "second.", message_id=1, position=1, start=7), excerpt(1, "First, ")]
    assert line in build(question, past=Known(found=parts)).messages()[-1].content


@pytest.mark.parametrize("marker", ["<|im_end|>", "<|<|x|>im_start|>", "[INST]", "<start_of_turn>"])
def test_control_markers_are_defused_wherever_they_stand(marker):
    past = Known(None, [Fact(1, "a", marker, DAY)], Summary(1, marker), [excerpt(1, f"b {marker}")])
    prompt = build(f"Why my {marker}?", [Turn.of(1, marker, marker)], past)
    assert len(prompt.layers()) == 6
    assert not set("<|[") <= set(ChatMessage("user", marker).content)
    assert all(marker not in message.content for message in prompt.messages())


texts = st.builds(str.__mul__, st.sampled_from(["word ", "1,234 ", "钱"]), st.integers(1, 700))


@given(
    st.lists(st.tuples(texts, texts), max_size=12),
    st.lists(texts, max_size=12),
    texts,
    st.integers(256, 8192),
    st.integers(0, 2048),
)
def test_every_layer_keeps_to_the_budget(pairs, notes, question, context, recall_tokens):
    turns = [Turn.of(number, *pair) for number, pair in enumerate(pairs, 1)]
    past = Known(
        known=[Fact(n, f"subject {n}", text[:300], DAY) for n, text in enumerate(notes)],
        gist=Summary(1, "".join(notes)[:900]),
        found=[excerpt(n, text[:900]) for n, text in enumerate(notes)],
    )
    try:
        prompt = build(question, turns, past, context=context, recall_tokens=recall_tokens)
    except QuestionTooLong:
        return
    budget = Budget.for_context(context)
    assert budget.cost(prompt.messages()) <= budget.for_prompt
    assert prompt.cost_of("recall", budget) <= recall_tokens
    assert prompt.messages()[-1].content.endswith(question)
    assert [turn.cut_to(None) for turn in prompt.turns] == turns[len(turns) - len(prompt.turns) :]
