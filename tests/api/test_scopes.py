from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse
from django.utils import timezone

from conversations.accounts import access
from conversations.errors import Refused
from tests.api.conftest import Api

REQUESTS = {
    "list sessions": ("GET", "/sessions"),
    "start a session": ("POST", "/sessions"),
    "read memory": ("GET", "/memory"),
    "add a fact": ("POST", "/memory", {"subject": "rent", "value": 900}),
    "export": ("GET", "/export"),
    "draft a claim": ("POST", "/claims", {}),
}


def with_token(secret):
    return Api(headers={"Authorization": f"Bearer {secret}"})


@pytest.mark.parametrize(
    ("scopes", "allowed"),
    [
        (["all"], set(REQUESTS)),
        (["read"], {"list sessions", "read memory", "export"}),
        (["chat"], {"list sessions", "start a session"}),
        (["memory"], {"read memory", "add a fact"}),
        (["read", "memory"], {"list sessions", "read memory", "export", "add a fact"}),
    ],
)
def test_a_token_does_only_what_its_scopes_allow(user, scopes, allowed):
    api = with_token(access.create_token(user, "script", scopes))

    statuses = {name: api.call(*request).status_code for name, request in REQUESTS.items()}

    assert {name for name, status in statuses.items() if status < 300} == allowed
    assert {status for name, status in statuses.items() if name not in allowed} <= {403}


def test_an_expired_token_is_told_so(user):
    api = with_token(access.create_token(user, "script", lifetime=timedelta(days=1)))
    assert api.call("GET", "/sessions").status_code == 200

    user.api_tokens.update(expires_at=timezone.now())

    response = api.call("GET", "/sessions")
    assert response.status_code == 401
    assert "expired" in response.json()["detail"]


@pytest.mark.parametrize("scopes", [[], ["admin"]])
def test_a_token_needs_known_scopes(user, scopes):
    with pytest.raises(Refused, match="all, read, chat, memory"):
        access.create_token(user, "script", scopes)


def test_the_page_and_the_command_make_the_same_token(user, client):
    client.force_login(user)
    client.post(reverse("create_token"), {"scopes": "chat,memory", "lifetime": "30"})
    call_command("create_token", user.username, "--scope=Memory", "--scope=chat", "--expires=30d")
    client.post(reverse("create_token"), {"scopes": "admin"})
    with pytest.raises(CommandError, match="--expires"):
        call_command("create_token", user.username, "--expires=soon")

    made = [(t.scopes, (t.expires_at - timezone.now()).days) for t in user.api_tokens.all()]
    assert made == [(["chat", "memory"], 29)] * 2
