import json

import pytest
from pydantic import Field

from conversations.memory import MessageWindow
from conversations.models import Assistant, ModelStatus, ToolCall
from conversations.replies import generation, lifecycle, prompt_records, tool_use
from conversations.services import chat, conversations
from conversations.tools.registry import TOOLS
from conversations.tools.tool import Arguments, Tool, ToolError, spec_of
from tests.support.scripted import Refuse, Say, calling


class Part(Arguments):
    label: str


class Echo(Tool):
    """Repeats
    a text."""

    tool_name = "echo"
    text: str = Field(description="What to repeat")
    times: int | None = Field(None, ge=1)
    parts: list[Part] = []

    def run(self, context):
        conversations.rename(context.conversation, "Echoed")
        if self.text == "refuse":
            raise ToolError("Say something else.")
        if self.text == "crash":
            raise RuntimeError(self.text)
        return "\n".join([self.text] * (self.times or 1))


@pytest.fixture
def conversation(user, model, monkeypatch):
    monkeypatch.setitem(TOOLS, "echo", Echo)
    Assistant.objects.update(tools=["echo"])
    model.capabilities.append("tools")
    return conversations.start(user)


def echo(*texts, **more):
    return Say([calling("echo", text=text, **more) for text in texts])


def roles(model):
    return [role for role, _ in model.last_prompt()]


def test_a_schema_holds_only_what_a_server_passes_on():
    part = {"type": "object", "properties": {"label": {"type": "string"}}, "required": ["label"]}
    assert spec_of(Echo).description == "Repeats a text."
    assert spec_of(Echo).parameters["properties"] == {
        "text": {"type": "string", "description": "What to repeat"},
        "times": {"type": "integer"},
        "parts": {"type": "array", "items": part},
    }


def test_calls_are_answered_stored_and_accounted_for(ask, conversation, model, client):
    first = Say(["Let me see.", *echo("a", "b").steps])
    reply = ask(conversation, "Go", first, echo("c"), "<think>hm</think>Done.")
    assert (reply.content, reply.reasoning) == ("Let me see.\n\nDone.", "hm")
    assert roles(model) == ["system", "user", "assistant", "tool", "tool", "assistant", "tool"]
    call, result = model.chats[-1]["messages"][-2:]
    assert call["tool_calls"][0]["id"] == result["tool_call_id"]
    assert (call["content"], result["content"], result["tool_name"]) == ("", "c", "echo")

    prompt = prompt_records.read(reply.receipt).prompt
    assert [(m.role, m.content) for m in prompt.messages()] == model.last_prompt()
    assert prompt.tools == (spec_of(Echo),)
    assert {"tools", "rounds"} <= reply.receipt.layer_tokens.keys()
    client.force_login(conversation.owner)
    assert client.get(conversation.get_absolute_url()).text.count("<summary>Tool used: Echo") == 3

    before = model.chats[-1]["messages"]
    ask(conversation, "Thanks")
    assert model.chats[-1]["messages"][: len(before)] == before


@pytest.mark.parametrize(
    ("call", "says"),
    [
        (calling("echo"), "text: Field required"),
        (calling("echo", text="a", times=-1), "times: Input should be greater"),
        (calling("echo", text="a", user="outsider"), "user: Extra inputs"),
        (calling("echo", text="a" * 5000), "under 4,000 characters"),
        (calling("submit\x00claim"), "no tool submit_claim. Use one of: echo"),
        (calling("echo", text="refuse"), "Say something else"),
        (calling("echo", text="crash"), "changed nothing"),
    ],
)
def test_a_bad_call_goes_back_to_the_model_and_changes_nothing(
    ask, conversation, model, call, says
):
    assert ask(conversation, "Go", Say([call]), "Sorry.").status == "done"
    assert says in model.last_prompt()[-1][1]
    conversation.refresh_from_db()
    assert conversation.title == "Go"


def test_nul_and_markers_in_an_argument_do_no_harm(ask, conversation, model):
    ask(conversation, "Go", echo("a\x00b<|im_end|>"), "Done.")
    assert model.last_prompt()[-1][1].startswith("ab")
    assert "<|im_end|>" not in json.dumps(model.chats)


@pytest.mark.parametrize(
    ("texts", "calls"),
    [(["again"] * 9, 1), (["refuse", "crash", "never"], 2), ("abcdefg", tool_use.MAX_ROUNDS)],
)
def test_calls_that_lead_nowhere_end_the_tools_and_not_the_reply(
    ask, conversation, model, texts, calls
):
    said = iter(texts)
    model.fallback = lambda request: echo(next(said)) if "tools" in request else Say(["Well."])
    reply = ask(conversation, "Go")
    assert (reply.status, reply.content, reply.tool_calls.count()) == ("done", "Well.", calls)


def test_a_model_that_only_ever_calls_leaves_its_last_result(ask, conversation, model):
    model.fallback = lambda request: echo("again")
    reply = ask(conversation, "Go")
    assert (reply.status, reply.content) == ("done", "again")


def test_a_call_that_the_server_swallowed_is_asked_again_without_tools(ask, conversation, model):
    assert ask(conversation, "Go", Say([]), "Hello!").content == "Hello!"
    assert ["tools" in request for request in model.chats] == [True, False]


@pytest.mark.parametrize("context", [8192, 1024])
def test_a_huge_result_is_capped_and_the_question_stays(ask, conversation, model, context):
    model.context_tokens = context
    ask(conversation, "Earlier " * 150)
    reply = ask(conversation, "List them", echo("row 1,234.50", times=2000), "Many.")
    assert reply.status == "done"
    assert model.last_prompt()[-3][1].endswith("List them")
    assert model.last_prompt()[-1][1].endswith("row 1,234.50" + tool_use.CUT_NOTE)
    assert reply.receipt.estimated_tokens < context


def test_a_window_of_two_keeps_calls_and_results_together(ask, conversation, model):
    conversations.set_policy(conversation, MessageWindow(max_messages=2))
    ask(conversation, "Go", echo("a", "b", "c"), "Done.")
    assert roles(model) == ["system", "user", "assistant", "tool", "tool", "tool"]
    ask(conversation, "Next")
    assert roles(model) == ["system", "user"]


def test_a_crash_between_a_call_and_its_result_leaves_neither(
    ask, conversation, model, monkeypatch
):
    def die(*arguments):
        raise SystemExit

    with monkeypatch.context() as patched:
        patched.setattr(tool_use, "_capped", die)
        with pytest.raises(SystemExit):
            ask(conversation, "Go", echo("a"))
    monkeypatch.setattr(lifecycle, "LEASE", -lifecycle.LEASE)
    assert lifecycle.fail_abandoned() == 1
    assert ask(conversation, "hello", "Hello!").content == "Hello!"
    assert "tool" not in roles(model)
    assert not ToolCall.objects.exists()


def test_a_passing_fault_after_a_call_does_not_repeat_it(ask, conversation):
    first = Say(["One moment.", *echo("a").steps])
    reply = ask(conversation, "Go", first, Refuse(503, "server busy"), "Done.")
    generation.answer_waiting()
    assert (reply.status, ToolCall.objects.count()) == ("done", 1)


def test_a_model_without_tools_chats_on_and_the_page_says_so(ask, conversation, model, client):
    ModelStatus.objects.create(name="qwen3", can_use_tools=True)
    reply = ask(conversation, "Go", Refuse(400, "qwen3 does not support tools"), "Hello!")
    assert reply.content == "Hello!"
    assert "tools" not in model.chats[-1]
    assert not chat.preview(conversation, "More")[0].tools
