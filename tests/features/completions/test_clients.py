"""Real clients against a server on loopback."""

import threading

import httpx
import pytest

from conversations.accounts import access
from conversations.errors import Refused
from conversations.features.completions.body import MAX_BYTES
from conversations.features.usage.feature import FEATURE as USAGE
from conversations.models import Assistant, Conversation, Message
from tests.support.scripted import Refuse, Say
from tests.support.waiting import eventually

HI = [{"role": "user", "content": "Hi"}]


@pytest.fixture
def openai():
    import openai  # It is slow to import, which collecting other tests need not wait for.

    return openai


@pytest.fixture
def sdk(openai, url, token):
    with openai.OpenAI(base_url=f"{url}/v1", api_key=token, max_retries=0, timeout=60) as client:
        yield client


def test_models_are_the_assistants(sdk, openai):
    assert [each.id for each in sdk.models.list()] == [a.slug for a in Assistant.objects.all()]
    assert sdk.models.retrieve("general").object == "model"
    with pytest.raises(openai.NotFoundError, match="Choose one of") as refusal:
        sdk.chat.completions.create(model="gpt-4.1", messages=HI)
    assert refusal.value.code == "model_not_found"
    with pytest.raises(openai.NotFoundError, match="no such route"):
        sdk.responses.create(model="general", input="Hi")


def test_a_reply_ends_before_a_stop_sequence(sdk, model):
    go_on = threading.Event()
    model.will(Say(["One", "\nEND two"], "length"), Say(["Three four\nE", go_on, "ND five"]))

    (choice,) = sdk.chat.completions.create(model="general", messages=HI, stop="\nEND").choices
    assert (choice.message.content, choice.finish_reason) == ("One", "stop")

    history, text = [*HI, choice.message, {"role": "user", "content": "And?"}], ""
    options = {"stream": True, "stop": ["five", "\nEND"]}
    for chunk in sdk.chat.completions.create(model="general", messages=history, **options):
        if text := text + (chunk.choices[0].delta.content or ""):
            go_on.set()
    assert text == "Three four"
    assert Conversation.objects.get().messages.count() == 4


def test_a_reply_refused_in_the_queue_is_a_429(sdk, openai, monkeypatch):
    def refuse(user_id):
        raise Refused("The allowance is used up.")

    monkeypatch.setattr(USAGE, "may_begin", refuse)

    with pytest.raises(openai.RateLimitError, match="used up"):
        sdk.chat.completions.create(model="general", messages=HI)


def test_a_whole_reply_and_then_a_stream(sdk, openai, model):
    go_on = threading.Event()
    model.will(Say(["Hel", "lo"], "length"), Say(["Save", go_on, " 10%\n\ndata: x"]))
    parts = [{"type": "text", "text": "Hi"}, {"type": "text", "text": "there"}]
    history = [{"role": "developer", "content": "Be brief."}, {"role": "user", "content": parts}]

    whole = sdk.chat.completions.create(model="general", messages=history)
    openai.types.chat.ChatCompletion.model_validate(whole.to_dict())
    (choice,) = whole.choices
    assert (choice.message.content, choice.finish_reason) == ("Hello", "length")
    assert (whole.usage.prompt_tokens, whole.usage.total_tokens) == (123, 125)

    history += [choice.message, {"role": "user", "content": "And?"}]
    options = {"stream": True, "stream_options": {"include_usage": True}}
    chunks = []
    for chunk in sdk.chat.completions.create(model="general", messages=history, **options):
        chunks.append(openai.types.chat.ChatCompletionChunk.model_validate(chunk.to_dict()))
        if chunk.choices and chunk.choices[0].delta.content == "Save":
            go_on.set()

    *texts, end, usage = chunks
    assert "".join(each.choices[0].delta.content for each in texts) == "Save 10%\n\ndata: x"
    assert (end.choices[0].finish_reason, usage.choices) == ("stop", [])
    assert usage.usage.prompt_tokens == 123
    assert Conversation.objects.get().messages.count() == 4
    assert "Be brief." in model.last_prompt()[-1][1]


def test_failures_and_the_sdks_own_retries(sdk, openai, model, settings):
    model.will(Refuse(400, "no"), "Hello", Say(["Half"], None))

    patient = sdk.with_options(max_retries=1)
    reply = patient.chat.completions.create(model="general", messages=HI).choices[0].message
    assert (reply.content, Message.objects.filter(role="user").count()) == ("Hello", 1)

    with pytest.raises(openai.APIError, match="cut off"):
        list(sdk.chat.completions.create(model="finance", messages=HI, stream=True))

    settings.ADVISOR_RATE_LIMIT = 1
    sdk.chat.completions.create(model="general", messages=HI)
    with pytest.raises(openai.RateLimitError) as refusal:
        sdk.chat.completions.create(model="general", messages=HI)
    assert refusal.value.response.headers["Retry-After"]


def test_closing_a_stream_stops_the_model(sdk, model):
    model.will(Say(["Save", threading.Event()]))

    with sdk.chat.completions.create(model="general", messages=HI, stream=True) as stream:
        next(chunk for chunk in stream if chunk.choices[0].delta.content)

    eventually(model.hung_up.is_set)
    assert Message.objects.get(status="stopped").content == "Save"


def test_langchain(url, token, model):
    from langchain_openai import ChatOpenAI

    model.will("Noted.", Say(["It is ", "1,437."]))
    llm = ChatOpenAI(base_url=f"{url}/v1", api_key=token, model="general", stream_usage=True)
    history = [("system", "Be brief."), ("human", "I have a cat.")]

    history += [llm.invoke(history), ("human", "And?")]
    first, *rest = llm.stream(history)

    streamed = sum(rest, first)
    assert (streamed.content, streamed.usage_metadata["input_tokens"]) == ("It is 1,437.", 123)
    assert Conversation.objects.get().messages.count() == 4


def test_only_a_token_for_chat_gets_in(url, user):
    tokens = {"adv_x": 401, "": 401, access.create_token(user, "t", ["read", "memory"]): 403}
    with httpx.Client(base_url=url) as http:
        for token, status in tokens.items():
            for content in [b"{}", b" " * 2**21]:
                headers = {"Authorization": f"Bearer {token}".strip()}
                response = http.post("/v1/chat/completions", content=content, headers=headers)
                assert response.status_code == status
                assert "token" in response.json()["error"]["message"]


def test_a_long_history_fits_up_to_the_limit(sdk, openai):
    turn = [{"role": "user", "content": "a " * 4000}, {"role": "assistant", "content": "Yes"}]
    padding = {"padding": " " * 3 * 2**20}

    sdk.chat.completions.create(model="general", messages=turn + HI, extra_body=padding)

    with pytest.raises(openai.APIStatusError, match="8 MB") as refusal:
        sdk.chat.completions.create(model="general", messages=HI, user=" " * MAX_BYTES)
    assert (refusal.value.status_code, refusal.value.code) == (413, "request_too_large")


def user_says(content):
    return {"messages": [{"role": "user", "content": content}]}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"n": 2}, "n: Only one"),
        ({"tools": [{"type": "function"}]}, "own tools"),
        ({"messages": [{"role": "tool", "content": "4"}, *HI]}, "own tools"),
        ({"messages": [{"role": "assistant", "tool_calls": [{}]}, *HI]}, "own tools"),
        ({"response_format": {"type": "json_object"}}, "format"),
        ({"temperature": 3}, "temperature"),
        ({"max_tokens": 0}, "max_tokens"),
        ({"messages": []}, "messages"),
        ({"messages": HI * 10_001}, "10000"),
        ({"messages": [*HI, {"role": "assistant", "content": "Well"}]}, "last one"),
        (user_says([{"type": "image_url", "image_url": {}}]), "Only text"),
        (user_says(5), "messages.0.content"),
        (user_says(" \x00\ud800"), "empty"),
        (user_says("x" * 32_001), "32,001 characters"),
        (b"[]", "not a JSON object"),
        (b"{", "not valid JSON"),
        (b"[" * 100_000, "nested"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_request_is_explained(client, token, fields, cause):
    body = fields if isinstance(fields, bytes) else {"model": "general", "messages": HI} | fields
    headers = {"Authorization": f"Bearer {token}"}

    response = client.post("/v1/chat/completions", body, "application/json", headers=headers)

    error = response.json()["error"]
    assert (response.status_code, error["type"]) == (400, "invalid_request_error")
    assert cause in error["message"]
    assert not Conversation.objects.exists()
