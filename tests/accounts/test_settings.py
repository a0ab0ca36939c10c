import re

import pytest
from django.contrib.auth import get_user
from django.urls import reverse

from conversations.accounts import access
from tests.conftest import PASSWORD


def test_log_in_change_password_and_log_out(user, client):
    client.post(reverse("login"), {"username": user.username, "password": PASSWORD})
    new = "another long phrase"

    client.post(
        reverse("password"), {"old_password": PASSWORD, "new_password1": new, "new_password2": new}
    )
    assert get_user(client).check_password(new)

    client.post(reverse("logout"))
    assert get_user(client).is_anonymous


def test_token_is_shown_once_and_can_be_revoked(user, client):
    client.force_login(user)

    page = client.post(reverse("create_token"), {"name": "My script"}).text
    secret = re.search(r"adv_[\w-]+", page)[0]
    assert access.user_with_token(secret) == user
    assert secret not in client.get(reverse("settings")).text

    client.post(reverse("revoke_token", args=[user.api_tokens.get().pk]))
    assert access.user_with_token(secret) is None


def test_reloading_after_making_a_token_makes_no_second(user, client):
    client.force_login(user)
    page = client.get(reverse("settings"))

    for tokens in [1, 2]:
        form = {"name": "Mine", "request_key": page.context["request_key"]}
        page = client.post(reverse("create_token"), form)
        assert "adv_" not in client.post(reverse("create_token"), form, follow=True).text
        assert user.api_tokens.count() == tokens


def test_outsider_neither_sees_nor_revokes_a_token(user, outsider, client):
    access.create_token(user, "My script")
    client.force_login(outsider)

    assert "My script" not in client.get(reverse("settings")).text
    assert client.post(reverse("revoke_token", args=[user.api_tokens.get().pk])).status_code == 404


def test_the_account_is_deleted_only_with_its_password(user, outsider, client, django_user_model):
    client.force_login(user)

    for wrong in ["", "a\x00b"]:
        assert client.post(reverse("delete_account"), {"password": wrong}).status_code == 422
    assert get_user(client) == user

    client.post(reverse("delete_account"), {"password": PASSWORD})
    assert get_user(client).is_anonymous
    assert django_user_model.objects.get() == outsider


def test_an_open_browser_allows_few_guesses_at_the_password(user, client):
    client.force_login(user)
    for _ in range(access.PASSWORD_TRIES):
        client.post(reverse("password"), {"old_password": "a guess"})

    assert "too many tries" in client.post(reverse("password"), {"old_password": PASSWORD}).text
    assert client.post(reverse("delete_account"), {"password": PASSWORD}).status_code == 429


@pytest.mark.parametrize(
    "path",
    [
        "/settings",
        "/settings/delete",
        "/settings/password",
        "/settings/tokens",
        "/settings/tokens/1/revoke",
    ],
)
def test_anonymous_is_sent_to_log_in(db, client, path):
    assert client.post(path).url.startswith(reverse("login"))
