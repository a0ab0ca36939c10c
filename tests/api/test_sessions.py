import pytest

from conversations.api import shapes
from conversations.models import Assistant, Conversation
from conversations.services import conversations


def test_session_starts_empty_without_a_body(api):
    response = api.call("POST", "/sessions")

    assert response.status_code == 201
    messages = api.call("GET", f"/sessions/{response.json()['sessionId']}/messages")
    assert messages.json() == {"messages": [], "next": None}


def test_options_are_kept(api):
    options = {"assistant": "finance", "memory": {"policy": "tokens", "maxTokens": 99}}

    session_id = api.call("POST", "/sessions", {**options, "temporary": True}).json()["sessionId"]

    listed = api.call("GET", "/sessions").json()["sessions"][0]
    assert listed.items() >= {**options, "temporary": True, "sessionId": session_id}.items()


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"assistant": "chef"}, "finance"),
        ({"memory": {"policy": "all"}}, "'messages'"),
        ({"memory": {"policy": "messages", "maxMessages": 0}}, "maxMessages"),
        ({"temporay": True}, "temporay"),
        ("{not json", "not valid JSON"),
    ],
)
def test_bad_options_name_the_cause(api, body, cause):
    response = api.call("POST", "/sessions", body)

    assert response.status_code in {400, 422}
    assert cause in response.json()["detail"]
    assert not Conversation.objects.exists()


def test_pages_cover_every_session_once(api, user, monkeypatch):
    monkeypatch.setattr(shapes, "PAGE_SIZE", 2)
    moment = conversations.start(user).last_active_at
    for _ in range(4):
        conversations.start(user, last_active_at=moment)
    seen, cursor = [], ""

    while cursor is not None:
        page = api.call("GET", f"/sessions?cursor={cursor}").json()
        seen += [session["sessionId"] for session in page["sessions"]]
        cursor = page["next"]

    assert seen == [str(conversation.pk) for conversation in Conversation.objects.all()]


def test_made_up_cursor_is_refused(api):
    assert api.call("GET", "/sessions?cursor=x").status_code == 422


def test_change_and_delete(api, conversation):
    path = f"/sessions/{conversation.pk}"

    api.call("PATCH", path, {"title": "a\x00b", "memory": {"policy": "messages"}})

    changed = api.call("GET", path).json()
    assert (changed["title"], changed["memory"]["maxMessages"]) == ("ab", 20)
    assert api.call("DELETE", path).status_code == 204
    assert api.call("GET", path).status_code == 404


def test_pinned_and_archived_sessions_are_listed_as_before_unless_filtered(api, user):
    pinned, archived, plain = (str(conversations.start(user).pk) for _ in range(3))
    assert api.call("PATCH", f"/sessions/{pinned}", {"pinned": True}).json()["pinned"]
    assert api.call("PATCH", f"/sessions/{archived}", {"archived": True}).json()["archived"]

    def listed(query):
        return [s["sessionId"] for s in api.call("GET", f"/sessions?{query}").json()["sessions"]]

    assert listed("") == [plain, archived, pinned]
    assert listed("pinned=true") == [pinned]
    assert listed("archived=true") == [archived]
    assert listed("archived=false") == [plain, pinned]


def test_a_model_is_picked_among_the_allowed(api):
    Assistant.objects.update(other_models="big")
    path = f"/sessions/{api.call('POST', '/sessions', {'model': 'big'}).json()['sessionId']}"

    refused = api.call("PATCH", path, {"title": "Lost", "model": "huge"})

    assert "Choose one of: qwen3, big" in refused.json()["detail"]
    assert api.call("GET", path).json().items() >= {"model": "big", "title": ""}.items()
    assert api.call("PATCH", path, {"model": ""}).json()["model"] == "qwen3"
