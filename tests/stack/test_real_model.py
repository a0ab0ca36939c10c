"""The whole product on a real Ollama. Its model is tiny, so only what it was sent is judged."""

import re

import pytest

from tests.support.ollama import CHAT_MODEL
from tests.support.stack import Stack, eventually, send, start_conversation

pytestmark = pytest.mark.ollama

CONTEXT = 2048


@pytest.fixture(scope="module")
def stack(ollama, tmp_path_factory):
    with Stack(
        tmp_path_factory.mktemp("real"),
        OLLAMA_HOST=ollama,
        ADVISOR_REPLY_TOKENS="32",
        ADVISOR_CONTEXT_TOKENS=str(CONTEXT),
        ADVISOR_TIMEOUT="280s",
    ) as stack:
        eventually(lambda: stack.log.count("stands in") >= 2, 120)
        yield stack


def sent(api, messages, text):
    """Ask, and return what the receipt says that the model was sent."""
    reply = send(api, messages, text)
    receipt = api.get(f"{messages}/{reply['messageId']}/receipt").json()
    return "\n".join(message["content"] for message in receipt["messages"])


def last_counts(stack):
    """The estimate for the latest prompt, and what the server counted."""
    counts = re.findall(r"estimated_tokens=(\d+) prompt_tokens=(\d+)", stack.log)[-1]
    return tuple(map(int, counts))


def test_figures_are_remembered_for_their_owner_alone(stack):
    owner, outsider = stack.api("owner"), stack.api("outsider")
    messages = start_conversation(owner)
    send(owner, messages, "I earn $95,000 and owe $12,000 at 22% APR")
    send(owner, messages, "What should I pay off first?")
    third = sent(owner, messages, "What advice do you have for me?")
    other = sent(outsider, start_conversation(outsider), "What advice do you have for me?")
    for figure in ["$95,000", "$12,000", "22% APR"]:
        assert figure in third
        assert figure not in other
    assert f"model={CHAT_MODEL}" in stack.log


STATEMENT = [f"2026-03-{n % 28 + 1:02} POS {4400 + n} -{n * 7.13:.2f}" for n in range(120)]
DENSE = {
    "statement": ["\n".join(STATEMENT[n : n + 30]) for n in range(0, 120, 30)],
    "chinese": [
        f"第{n}笔：" + "我上周出差花了很多钱，请帮我报销酒店和机票。" * 7 for n in range(6)
    ],
}


@pytest.mark.parametrize("kind", DENSE)
def test_dense_text_is_windowed_by_us_and_never_cut_by_the_server(stack, kind):
    api = stack.api(kind)
    messages = start_conversation(api, memory={"policy": "messages", "maxMessages": 100})
    for text in DENSE[kind]:
        prompt = sent(api, messages, text)
        estimated, counted = last_counts(stack)
        assert text in prompt
        assert estimated / 2 < counted <= CONTEXT - 32
    assert DENSE[kind][0] not in prompt


def test_an_assistant_with_tools_answers_on_a_model_that_has_none(stack):
    api = stack.api("spender")
    messages = start_conversation(api, assistant="expenses")
    assert send(api, messages, "I need to expense a taxi")["status"] == "done"
