"""The SDK's own client, against the application's ASGI handler."""

import subprocess
import sys
from datetime import timedelta

import httpx2
import pytest
from asgiref.sync import async_to_sync
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from advisor_site.asgi import application
from conversations.accounts import access
from conversations.memory.stored import index
from conversations.services import conversations, memory

pytestmark = pytest.mark.usefixtures("transactional_db")


def call(secret, tool, mode="auto", **arguments):
    async def session():
        headers = {"Authorization": f"Bearer {secret}"}
        transport = httpx2.ASGITransport(application)
        async with (
            httpx2.AsyncClient(transport=transport, headers=headers) as http,
            Client(
                streamable_http_client("http://testserver/mcp", http_client=http), mode=mode
            ) as c,
        ):
            return await c.call_tool(tool, arguments)

    return async_to_sync(session)()


def refusal(result):
    assert result.is_error
    return result.content[0].text


@pytest.fixture
def secret(user):
    return access.create_token(user, "MCP", ["memory"])


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_fact_is_added_found_and_forgotten(user, secret, ask, mode):
    ask(conversations.start(user), "My rent is 1450 a month.")
    ask(conversations.start(user, "general"), "Our narrowboat is called Heron.")
    ask(conversations.start(user, temporary=True), "The narrowboat is a secret.")
    index.catch_up()
    call(secret, "add_memory", mode, subject="Rent", value="1450 a month")
    call(secret, "add_memory", mode, subject="pet", value="a greyhound", assistant="General")

    found = call(secret, "search_memory", mode, query="rent narrowboat").structured_content
    assert [fact["subject"] for fact in found["facts"]] == ["rent", "pet"]
    assert {each["text"] for each in found["passages"] if each["role"] == "user"} == {
        "My rent is 1450 a month.",
        "Our narrowboat is called Heron.",
    }

    assert not call(secret, "forget_memory", mode, id=found["facts"][0]["id"]).is_error
    assert "1450" not in call(secret, "search_memory", mode, query="rent").content[0].text


def test_an_outsider_finds_and_forgets_nothing(user, outsider, secret, ask):
    ask(conversations.start(user), "My rent is 1450 a month.")
    index.catch_up()
    fact = call(secret, "add_memory", subject="rent", value="1450").structured_content
    theirs = access.create_token(outsider, "MCP")

    found = call(theirs, "search_memory", query="rent").structured_content
    assert found == {"facts": [], "passages": []}
    assert "no fact with that id" in refusal(call(theirs, "forget_memory", id=fact["id"]))
    assert user.facts.exists()


def test_a_refusal_says_why(user, secret, settings):
    settings.ADVISOR_RATE_LIMIT = 3
    reading = access.create_token(user, "MCP", ["read"])
    assert not call(reading, "search_memory", query="rent").is_error
    assert "scope `memory`" in refusal(call(reading, "add_memory", subject="a", value="b"))
    assert "limit is 300" in refusal(call(secret, "add_memory", subject="a", value="b" * 301))
    memory.set_remembers(user, False)
    assert "memory off" in refusal(call(secret, "search_memory", query="rent"))
    assert "3 requests a minute" in refusal(call(secret, "add_memory", subject="a", value="b"))
    assert not user.facts.exists()


def test_only_a_fitting_token_opens_the_door(user, client):
    def status(*token):
        headers = {"Authorization": f"Bearer {access.create_token(user, 'MCP', *token)}"}
        return client.get("/mcp", headers=headers).status_code

    client.force_login(user)
    assert client.post("/mcp").status_code == 401
    assert status(["all"], timedelta(0)) == 401
    assert status(["chat"]) == 403
    assert status(["memory"]) == 405


@pytest.mark.processes
def test_libraries_that_few_use_are_not_loaded_at_the_start():
    code = "import sys, advisor_site.asgi, advisor_site.urls; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()

    assert "conversations.features.mcp_server.door" in loaded
    assert {"mcp", "authlib", "prometheus_client", "segno", "rapidocr"}.isdisjoint(loaded)
