import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conversations.llm.messages import ChatMessage
from conversations.memory import (
    Budget,
    MessageWindow,
    QuestionTooLong,
    Situation,
    TokenWindow,
    Turn,
    parse_policy,
)

texts = st.text("ab 1元", min_size=1, max_size=40)
budgets = st.integers(300, 1200).map(Budget.for_context)
policies = st.one_of(
    st.integers(1, 30).map(lambda n: MessageWindow(max_messages=n)),
    st.integers(1, 900).map(lambda n: TokenWindow(max_tokens=n)),
)


@st.composite
def histories(draw):
    """Oldest first. Some questions never got an answer."""
    turns = []
    for number in range(draw(st.integers(0, 20))):
        roles = draw(st.sampled_from([["user", "assistant"], ["user"]]))
        turns.append(Turn(number, tuple(ChatMessage(role, draw(texts)) for role in roles)))
    return tuple(turns)


def build(policy, history, question="Why?", budget=None):
    budget = budget or Budget.for_context(8192)
    return policy.build(Situation("Be kind.", question, reversed(history), budget))


def within_limit(policy, turns, question, budget):
    messages = [*(m for turn in turns for m in turn.messages), ChatMessage("user", question)]
    if budget.cost([ChatMessage("system", "Be kind."), *messages]) > budget.for_prompt:
        return False
    if isinstance(policy, MessageWindow):
        return len(messages) <= policy.max_messages
    return budget.cost(messages) <= policy.max_tokens


@given(policies, histories(), texts, budgets)
def test_system_is_first_and_the_question_is_last(policy, history, question, budget):
    messages = build(policy, history, question, budget).messages()

    assert messages[0] == ChatMessage("system", "Be kind.")
    assert messages[-1].role == "user"
    assert messages[-1].content.endswith(question)
    assert budget.cost(messages) <= budget.for_prompt


@given(policies, histories(), texts, budgets)
def test_window_is_the_longest_run_of_newest_whole_turns_that_fits(
    policy, history, question, budget
):
    kept = build(policy, history, question, budget).turns
    evicted = len(history) - len(kept)

    assert kept == history[evicted:]
    assert not kept or within_limit(policy, kept, question, budget)
    assert not evicted or not within_limit(policy, history[evicted - 1 :], question, budget)


def test_default_window_holds_the_question_and_nine_turns():
    history = [Turn.of(n, f"q{n}", f"a{n}") for n in range(30)]

    assert [turn.number for turn in build(MessageWindow(), history).turns] == list(range(21, 30))


def test_question_larger_than_the_window_is_sent_alone():
    prompt = build(TokenWindow(max_tokens=10), [Turn.of(1, "q", "a")], "word " * 500)

    assert [message.content for message in prompt.messages()] == ["Be kind.", "word " * 500]


def test_question_larger_than_the_context_is_refused_with_the_limit():
    with pytest.raises(QuestionTooLong, match="context of 8,192 tokens"):
        build(MessageWindow(), [], "1" * 9000)


def test_history_is_read_only_as_far_as_the_window():
    history = (Turn.of(n, "q", "a") for n in range(1000, 0, -1))

    MessageWindow(max_messages=5).build(Situation("s", "q", history, Budget.for_context(8192)))

    assert next(history).number == 997


@pytest.mark.parametrize(
    "options",
    [{"policy": "all"}, {"policy": "messages", "maxMessages": 0}, {"policy": "tokens", "x": 1}],
)
def test_bad_options_are_refused(options):
    with pytest.raises(ValueError, match="validation error"):
        parse_policy(options)


def test_memory_runs_without_django():
    code = "import sys, conversations.memory; sys.exit('django' in sys.modules)"

    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
