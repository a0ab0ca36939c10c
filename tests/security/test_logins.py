from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.db import connections
from django.db.models import F
from django.test import Client

from tests.api.conftest import api_for
from tests.conftest import PASSWORD

GUESS = "a wrong guess"


def attempt(user, password, path="/login", **headers):
    """The response, and whether it logged a new browser in."""
    client = Client(headers=headers)
    response = client.post(path, {"username": user.username, "password": password})
    return response, get_user(client).is_authenticated


def lock_out(user, path="/login"):
    for number in range(5):
        attempt(user, GUESS, path, user_agent=f"Browser {number}")


@pytest.mark.parametrize("path", ["/login", "/admin/login/"])
def test_five_wrong_passwords_pause_that_name_alone_for_a_while(admin_user, user, path):
    admin_user.set_password(PASSWORD)
    admin_user.save()
    lock_out(admin_user, path)

    response, logged_in = attempt(admin_user, PASSWORD, path)
    assert (response.status_code, response["Retry-After"], logged_in) == (429, "900", False)
    assert "paused for 15 minutes" in response.text
    assert attempt(user, PASSWORD)[1]

    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=16))
    assert attempt(admin_user, PASSWORD, path)[1]


def test_failures_at_the_same_moment_share_one_count(transactional_db, user):
    def fail(_):
        try:
            return attempt(user, GUESS)[0].status_code
        finally:
            connections.close_all()

    with ThreadPoolExecutor(6) as threads:
        assert set(threads.map(fail, range(6))) <= {200, 429}

    assert AccessAttempt.objects.get().ip_address  # NULL would escape the unique index.
    assert attempt(user, PASSWORD)[0].status_code == 429


@pytest.mark.parametrize("path", ["/login", "/admin/login/"])
@pytest.mark.parametrize(("name", "typed"), [("Alice", "alice"), ("Émile.B+1", "éMILE.b+1")])
def test_letter_case_matters_neither_to_a_login_nor_to_its_pause(db, path, name, typed):
    account = User.objects.create_superuser(name, password=PASSWORD)
    assert attempt(User(username=typed), PASSWORD, path)[1]

    lock_out(User(username=typed), path)
    assert attempt(account, PASSWORD, path)[0].status_code == 429


def test_names_that_differ_only_by_case_keep_their_own_accounts(db, client):
    for account in [User.objects.create_user(name, password=PASSWORD) for name in ["Al", "al"]]:
        client.post("/login", {"username": account.username, "password": PASSWORD})
        assert get_user(client) == account


def test_trying_again_does_not_prolong_the_pause(user):
    lock_out(user)
    before = list(AccessAttempt.objects.values())
    attempt(user, GUESS)
    assert list(AccessAttempt.objects.values()) == before


def test_logging_in_clears_the_count(user):
    for _ in range(2):
        for _ in range(4):
            attempt(user, GUESS)
        assert attempt(user, PASSWORD)[1]


def test_no_password_is_kept_or_logged(user, caplog):
    caplog.set_level("DEBUG", "axes")
    lock_out(user)
    kept = str(list(AccessAttempt.objects.values()))
    assert user.username in kept
    assert "Locking out" in caplog.text
    assert GUESS not in kept + caplog.text


@pytest.mark.parametrize("name", ["a\x00b", "x" * 5000, ""])
def test_an_odd_username_is_just_wrong(db, client, name):
    assert client.post("/login", {"username": name, "password": GUESS}).status_code == 200


def test_deactivation_ends_logins_and_tokens_at_once(user, client):
    api = api_for(user)
    client.force_login(user)
    assert client.get("/").status_code == api.call("GET", "/sessions").status_code == 200

    user.is_active = False
    user.save()

    assert client.get("/").url == "/login?next=/"
    assert api.call("GET", "/sessions").status_code == 401
    assert not attempt(user, PASSWORD)[1]
