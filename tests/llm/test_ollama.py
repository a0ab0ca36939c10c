import asyncio
import json
from datetime import timedelta
from uuid import uuid4

import pytest

from conversations.inference.clients import ollama_client
from conversations.llm.errors import Silent
from conversations.llm.messages import ChatMessage, ChatRequest, ToolSpec
from conversations.llm.ollama import Ollama, local_name, server_url
from tests.support.ollama import CHAT_MODEL
from tests.support.scripted import Say

ADD = ToolSpec("add", "Adds.", {"type": "object", "properties": {"a": {"type": "number"}}})
LIKE_QWEN3 = (
    "{{ range .Tools }}{{ .Function }}\n{{ end }}"
    "{{ range .Messages }}{{ .Content }}{{ if .ToolCalls }}<tool_call>{{ range .ToolCalls }}"
    "{{ .Function.Name }} {{ .Function.Arguments }}{{ end }}{{ end }}{{ end }}"
)


def chat(client, model="qwen3", tools=()):
    async def read():
        request = ChatRequest(model, [ChatMessage("user", "Hi")], 2048, 2, tools=tools)
        return [event async for event in client.chat(request)]

    return asyncio.run(read())


@pytest.mark.parametrize(
    ("host", "url"),
    [
        ("box", "http://box:11434"),
        ("box:9000", "http://box:9000"),
        (' "box:9000" ', "http://box:9000"),
        (":9000", "http://127.0.0.1:9000"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        ("::1", "http://[::1]:11434"),
        ("[::]:9000", "http://[::1]:9000"),
        ("http://box", "http://box:80"),
        ("https://box/ollama/", "https://box:443/ollama"),
    ],
)
def test_host_is_read_as_ollama_reads_it(host, url):
    assert server_url(host) == url


def test_tools_go_to_a_mended_copy_that_follows_its_original(model):
    model.capabilities, model.template = ["tools"], LIKE_QWEN3
    client = ollama_client()
    for tools in [(), (ADD,), (ADD,)]:
        chat(client, "qwen3:8b", tools)
    assert [body["model"] for body in model.chats] == ["qwen3:8b", *["advisor/qwen3-8b"] * 2]
    (copy,) = model.creations
    assert copy["from"] == "qwen3:8b"
    assert copy["template"] == LIKE_QWEN3.replace("{{ .Function }}", "{{ json .Function }}")

    model.template += "Newly pulled."
    chat(client, "qwen3:8b", (ADD,))
    assert model.creations[1]["template"].endswith("Newly pulled.")


def test_the_original_is_used_where_no_copy_can_be_made(model):
    model.capabilities, model.template, model.missing = ["tools"], LIKE_QWEN3, {"advisor/qwen3"}
    chat(ollama_client(), tools=(ADD,))
    assert model.chats[0]["model"] == "qwen3"


@pytest.mark.ollama
def test_real_ollama_shows_the_copy_its_tools_as_json(ollama):
    client, name = Ollama(ollama, 120), uuid4().hex
    body = {"model": name, "from": local_name(CHAT_MODEL), "template": LIKE_QWEN3, "stream": False}
    client.http.post("/api/create", json=body).raise_for_status()
    try:
        chat(client, name, (ADD,))
        request = {
            "model": f"advisor/{name}",
            "messages": [{"role": "user", "content": "Hi"}],
            "tools": [{"type": "function", "function": ADD.definition}],
            "options": {"num_ctx": 2048},
            "_debug_render_only": True,
        }
        shown = client.http.post("/api/chat", json=request).json()["_debug_info"]
        assert json.loads(shown["rendered_template"].splitlines()[0]) == ADD.definition
    finally:
        for made in [name, f"advisor/{name}"]:
            client.http.request("DELETE", "/api/delete", json={"model": made})


def test_models_are_kept_alive_as_the_setting_says(model, settings):
    settings.ADVISOR_KEEP_ALIVE = timedelta(hours=2)
    chat(ollama_client())
    ollama_client().embed("nomic-embed-text", ["Hi"], 5)
    assert model.chats[0]["keep_alive"] == model.embeds[0]["keep_alive"] == 7200


def test_a_chat_waits_longer_for_a_model_that_must_be_loaded(model):
    model.fallback = lambda body: Say([0.3, "Hello."])
    client = Ollama(model.url, silence=0.05)
    model.loaded = ["another:latest"]
    assert chat(client)
    model.loaded = ["qwen3:latest"]
    model.fallback = lambda body: Say([60])
    with pytest.raises(Silent):
        chat(client)


def test_an_embedding_waits_longer_for_a_model_that_must_be_loaded(model):
    model.loaded = []
    model.embedding = lambda text: model.hung_up.wait(0.3) or [1.0]
    assert ollama_client().embed("nomic-embed-text", ["Hi"], 0.05) == [[1.0]]
