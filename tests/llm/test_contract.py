"""What every client must do. `anywhere` runs a test on real Ollama's three endpoints as well."""

import asyncio
import json
import time
from dataclasses import replace
from email.utils import formatdate

import pytest
from pydantic import BaseModel, Field

from conversations.inference.clients import chat_client
from conversations.llm import errors
from conversations.llm.messages import (
    Call,
    ChatMessage,
    ChatRequest,
    Done,
    Reasoning,
    Text,
    ToolSpec,
)
from conversations.llm.ollama import local_name
from tests.llm.conftest import ALL, HOSTED, KEY
from tests.support.ollama import CHAT_MODEL
from tests.support.scripted import Refuse, Say, calling, thinking
from tests.support.stack import refusing_url

HELLO = [ChatMessage("system", "Be brief."), ChatMessage("user", "Tell me a long story.")]
REQUEST = ChatRequest(local_name(CHAT_MODEL), HELLO, 2048, reply_tokens=4, temperature=0)
ADD = ToolSpec("add", "Adds.", {"type": "object", "properties": {"a": {"type": "number"}}})
CALLS = (Call("call_1", "add", '{"a": 1}'), Call("call_2", "add", '{"a": '))
WITH_CALLS = [
    *HELLO,
    ChatMessage("assistant", "", CALLS),
    ChatMessage("tool", "one", answers=CALLS[0]),
    ChatMessage("tool", "Error: not JSON", answers=CALLS[1]),
    ChatMessage("assistant", "It is one."),
    ChatMessage("user", "And then?"),
]

only_hosted = pytest.mark.parametrize("provider", HOSTED, indirect=True)
only_openai = pytest.mark.parametrize("provider", ["openai"], indirect=True)
only_anthropic = pytest.mark.parametrize("provider", ["anthropic"], indirect=True)


class Verdict(BaseModel):
    happy: bool = False


class Verdicts(BaseModel):
    verdict: Verdict
    votes: list[bool] = Field(max_length=0)


@pytest.fixture(params=ALL, autouse=True)
def provider(request, use):
    use(request.param)
    return request.param


@pytest.fixture(params=["scripted", pytest.param("real", marks=pytest.mark.ollama)])
def anywhere(request, provider, use):
    if request.param == "real":
        use(provider, request.getfixturevalue("ollama"))
    return request.param


def chat(**changes):
    async def read():
        return [event async for event in chat_client().chat(replace(REQUEST, **changes))]

    return asyncio.run(read())


def text_of(events):
    return "".join(event.text for event in events if isinstance(event, Text))


def test_a_reply_streams_up_to_its_limit_and_is_counted(anywhere, model):
    model.will(Say(["Once", " upon", " a", " time"], "length"))
    *texts, done = chat()
    assert len(texts) > 1
    assert text_of(texts)
    assert (done.reply_tokens, done.cut_short) == (4, True)
    assert done.prompt_tokens > 10


def test_a_history_with_calls_is_accepted_without_tools(anywhere):
    assert text_of(chat(messages=WITH_CALLS))


def test_past_calls_are_text_where_no_tools_are_offered(model):
    chat(messages=WITH_CALLS)
    assert "tool" not in dict(model.last_prompt())
    assert "Error: not JSON" in str(model.last_prompt())


def test_only_ollama_tells_a_models_size(anywhere, provider):
    size = chat_client().describe(REQUEST.model).parameters
    assert size > 100_000_000 if provider == "ollama" else size is None


def test_a_model_without_tools_is_known_as_such_after_one_try(anywhere):
    with pytest.raises(errors.NoTools):
        chat(tools=(ADD,))
    assert chat_client().describe(REQUEST.model).can_use_tools is False


def test_a_missing_model_has_a_remedy_that_fits(anywhere, model, provider):
    model.missing = {"absent"}
    remedy = "ollama pull absent" if provider == "ollama" else "ADVISOR_MODEL"
    with pytest.raises(errors.ModelError, match=remedy):
        chat(model="absent")


def test_structured_output(anywhere, model, provider):
    answer = '{"verdict": {"happy": true}, "votes": []}'
    model.structured = lambda body: Say([answer])
    # A schema allows runs of white space, at a token each.
    written = text_of(chat(schema=Verdicts.model_json_schema(), reply_tokens=200))
    if (anywhere, provider) == ("real", "anthropic"):
        assert written  # That endpoint of Ollama's accepts a schema and ignores it.
    else:
        assert json.loads(written).keys() == {"verdict", "votes"}


def test_reasoning_is_apart_and_text_is_unchanged(model):
    model.will(Say([thinking("Hm."), "a\n\nb\u2028\x85 é"]))
    assert chat(think=True) == [Reasoning("Hm."), Text("a\n\nb\u2028\x85 é"), Done(123, 2)]


def test_calls_arrive_whole_and_in_order(model):
    model.capabilities = ["tools"]
    model.will(Say([calling("add", a=1, note="at some length"), calling("add")]))
    *calls, _ = chat(tools=(ADD,))
    assert [(call.name, call.as_object()) for call in calls] == [
        ("add", {"a": 1, "note": "at some length"}),
        ("add", {}),
    ]


def test_results_go_back_even_for_broken_arguments(model):
    model.capabilities = ["tools"]
    chat(messages=WITH_CALLS, tools=(ADD,), temperature=2)
    results = [text for role, text in model.last_prompt() if role == "tool"]
    assert results == ["one", "Error: not JSON"]


@pytest.mark.parametrize(
    ("script", "fault"),
    [
        (Say(["Half"], None), errors.CutOff),
        (Say(["Half", {"error": "Overloaded"}]), errors.ServerFault),
        (Refuse(529, "Overloaded"), errors.ServerFault),
        (Refuse(400, "no such thing"), errors.Rejected),
        (Refuse(400, "the input length exceeds the context length"), errors.Overflow),
        (Refuse(400, "This model's maximum context length is 8192 tokens."), errors.Overflow),
        (Refuse(400, "prompt is too long: 9000 tokens > 8192 maximum"), errors.Overflow),
        (Refuse(400, "Context size has been exceeded."), errors.Overflow),
        (Say([{"error": "Context size has been exceeded."}]), errors.Overflow),
    ],
)
def test_faults(model, script, fault):
    model.will(script)
    with pytest.raises(fault):
        chat()


def test_a_server_that_is_down(use, provider):
    use(provider, refusing_url())
    with pytest.raises(errors.Unreachable):
        chat()


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"Retry-After": "7"}, 7),
        ({"Retry-After": "7", "retry-after-ms": "1500"}, 1.5),
        ({"Retry-After": formatdate(4e9, usegmt=True)}, pytest.approx(4e9 - time.time(), 1e-4)),
        ({"Retry-After": formatdate(0, usegmt=True)}, 0),
        ({"Retry-After": "nan"}, 0),
    ],
)
def test_retry_after(model, headers, seconds):
    model.will(Refuse(429, "Slow down", headers))
    with pytest.raises(errors.ServerFault) as raised:
        chat()
    assert raised.value.retry_after == seconds


@only_hosted
def test_broken_arguments_are_passed_on_as_written(model):
    model.capabilities = ["tools"]
    step = calling("add")
    step["message"]["tool_calls"][0]["function"]["arguments"] = '{"a": 1, "b'
    model.will(Say([step]))
    assert chat(tools=(ADD,))[0].arguments == '{"a": 1, "b'


@only_hosted
@pytest.mark.parametrize(
    ("script", "remedy"),
    [
        (Say(["I"], "refusal"), "another way"),
        (Refuse(429, "insufficient_quota"), "add credit"),
        (Refuse(400, "Your credit balance is too low"), "add credit"),
        (Refuse(401, f"Incorrect key {KEY[:12]}***"), "correct ADVISOR_API_KEY"),
        (Refuse(403, "Not in your plan"), "allowed to use"),
        (Refuse(404, "Invalid URL"), "ADVISOR_BASE_URL"),
    ],
)
def test_lasting_faults_name_their_remedy(model, script, remedy):
    model.will(script)
    with pytest.raises(errors.ModelError, match=remedy) as raised:
        chat()
    assert not raised.value.passing
    assert KEY[:12] not in str(raised.value)


@only_hosted
def test_a_refused_temperature_is_left_out_from_then_on(model):
    model.will(Refuse(400, "`temperature` is deprecated for this model."))
    chat()
    chat()
    assert ["temperature" in body for body in model.chats] == [True, False, False]


@only_openai
def test_the_limit_gets_its_new_name_when_the_model_asks(model):
    model.will(Refuse(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead."))
    chat()
    limits = [(body.get("max_tokens"), body.get("max_completion_tokens")) for body in model.chats]
    assert limits == [(4, None), (None, 4)]


@only_hosted
def test_the_server_can_be_checked(anywhere, model):
    chat_client().check()
    assert not model.chats


def limits(model):
    bodies = model.chats + model.warmings
    return [body.get("max_tokens") or body["options"]["num_predict"] for body in bodies]


def test_a_model_that_reasons_unasked_is_given_room_for_it(model):
    model.will(Say([thinking("Hm.")], "length"), Say([thinking("Hm."), "Yes."]))
    events = chat()
    chat()
    chat(think=True)
    chat(reply_tokens=1)
    assert (text_of(events), sum(isinstance(event, Done) for event in events)) == ("Yes.", 1)
    assert limits(model) == [4, 1028, 1028, 4, 1]


def test_reasoning_written_as_text_earns_room_from_the_next_call(model):
    model.will(Say(["Hm.", "</think>", "Ye"], "length"))
    chat()
    chat()
    assert limits(model) == [4, 1028]


def test_a_reply_that_is_merely_cut_short_earns_no_room(model):
    model.will(Say([], "length"))
    assert chat()[-1].cut_short
    chat()
    assert limits(model) == [4, 4]


@pytest.mark.parametrize(
    ("provider", "switch", "complaint", "limit"),
    [
        ("openai", "reasoning_effort", "Reasoning is mandatory for this endpoint.", 1028),
        ("openai", "reasoning_effort", "'reasoning_effort' does not support 'none'", 1028),
        ("openai", "reasoning_effort", "Unrecognized request argument: reasoning_effort", 4),
        ("anthropic", "thinking", '"thinking.type.disabled" is not supported', 1028),
    ],
    indirect=["provider"],
)
def test_a_refusal_to_stop_reasoning(model, switch, complaint, limit):
    model.will(Refuse(400, complaint))
    assert text_of(chat())
    assert [switch in body for body in model.chats] == [True, False]
    assert limits(model) == [4, limit]


@only_openai
def test_reasoning_gives_way_to_tools_where_the_model_cannot_have_both(model):
    model.capabilities = ["tools"]
    model.will(Refuse(400, "Function tools with reasoning_effort are not supported for gpt-5.6"))
    chat(think=True, tools=(ADD,))
    chat(think=True)
    assert [body.get("reasoning_effort") for body in model.chats] == [None, "none", None]


@only_openai
def test_calls_are_signed_for_a_server_that_asks(model):
    model.capabilities = ["tools"]
    model.will(Refuse(400, "Function call is missing a thought_signature in functionCall parts."))
    chat(messages=WITH_CALLS, tools=(ADD,))
    before, after = (body["messages"][2]["tool_calls"][0] for body in model.chats)
    assert "extra_content" not in before
    signature = after["extra_content"]["google"]["thought_signature"]
    assert signature == "skip_thought_signature_validator"


@only_openai
def test_a_complaint_that_outlasts_its_remedy_is_reported(model):
    model.fallback = lambda body: Refuse(400, "missing a thought_signature")
    with pytest.raises(errors.Rejected):
        chat()
    assert len(model.chats) == 2


@only_anthropic
def test_an_older_model_thinks_in_the_older_way(model):
    model.will(
        Refuse(400, "thinking.adaptive.display: Extra inputs are not permitted"),
        Refuse(400, "adaptive thinking is not supported on this model"),
    )
    chat(think=True)
    assert [body["thinking"] for body in model.chats] == [
        {"type": "adaptive", "display": "summarized"},
        {"type": "adaptive"},
        {"type": "enabled", "budget_tokens": 1024},
    ]
    assert model.chats[-1]["max_tokens"] > 1024
