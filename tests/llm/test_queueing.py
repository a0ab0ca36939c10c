import asyncio

import pytest

from conversations.llm.errors import Silent
from conversations.llm.messages import ChatMessage, ChatRequest, Text
from conversations.llm.ollama import Ollama
from tests.support.scripted import Say

SILENCE = 0.6


def answers(model, **scripts):
    client = Ollama(model.url, SILENCE)
    model.fallback = lambda request: Say(scripts[request["messages"][0]["content"]])

    async def answer(name):
        request = ChatRequest("m", [ChatMessage("user", name)], 2048, 100, temperature=0)
        return "".join([e.text async for e in client.chat(request) if isinstance(e, Text)])

    async def together():
        return await asyncio.gather(*map(answer, scripts))

    return asyncio.run(together())


def test_waiting_while_the_server_answers_another_is_not_silence(model):
    assert answers(model, first=["a", 0.05] * 24, second=[SILENCE * 2, "b"]) == ["a" * 24, "b"]


def test_a_reply_that_has_begun_and_stalls_is_silent_all_the_same(model):
    with pytest.raises(Silent):
        answers(model, first=["a", 0.05] * 60, second=["b", SILENCE * 4, "c"])
