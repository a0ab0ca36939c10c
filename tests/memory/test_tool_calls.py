from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from conversations.llm.messages import Call, ChatMessage, ToolSpec
from conversations.memory import (
    Budget,
    Layered,
    MessageWindow,
    QuestionTooLong,
    Situation,
    TokenWindow,
    Turn,
)

texts = st.integers(1, 250).map(lambda words: "word " * words)
rounds = st.lists(st.lists(texts, min_size=1, max_size=3), max_size=3)
policies = st.one_of(
    st.just(Layered()),
    st.builds(MessageWindow, max_messages=st.integers(1, 30)),
    st.builds(TokenWindow, max_tokens=st.integers(1, 4000)),
)


def exchange(turn, results_by_round):
    for number, results in enumerate(results_by_round):
        calls = tuple(Call(f"{turn}.{number}.{n}", "tool", "{}") for n in range(len(results)))
        yield ChatMessage("assistant", "", calls)
        for call, result in zip(calls, results, strict=True):
            yield ChatMessage("tool", result, answers=call)


@given(st.lists(st.tuples(texts, rounds), max_size=8), rounds, policies, st.integers(256, 8192))
def test_no_policy_and_no_budget_parts_a_call_from_its_result(past, now, policy, context):
    history = [
        Turn(n, (ChatMessage("user", text), *exchange(n, used), ChatMessage("assistant", text)))
        for n, (text, used) in enumerate(past, 1)
    ]
    budget = Budget.for_context(context)
    situation = Situation(
        "Advise.",
        "Question?",
        history[::-1],
        budget,
        tools=(ToolSpec("tool", "Does it.", {}),),
        rounds=tuple(exchange("now", now)),
    )
    with suppress(QuestionTooLong):
        prompt = policy.build(situation)
        awaited = []
        for message in prompt.messages():
            assert message.answers == (awaited.pop(0) if awaited else None)
            awaited += message.calls
        assert not awaited
        assert prompt.rounds == situation.rounds
        assert prompt.spare(budget) >= 0
