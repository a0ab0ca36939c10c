import re

import pytest

from tests.conftest import PASSWORD
from tests.security.test_logins import attempt, lock_out

NEW = "another long phrase"
ADDRESS = "owner@example.org"


@pytest.fixture
def with_mail(settings, user):
    settings.ADVISOR_SENDS_MAIL = True
    settings.ADVISOR_PUBLIC_URL = "https://advisor.example.org"
    user.email = ADDRESS
    user.save()


def test_a_mailed_link_works_once_and_ends_a_lockout(with_mail, user, client, mailoutbox):
    lock_out(user)
    assert 'href="/reset"' in client.get("/login").text

    client.post("/reset", {"email": " Owner@Example.org "})
    (mail,) = mailoutbox
    assert mail.to == [ADDRESS]
    link = re.search(r"https://advisor\.example\.org(/reset/\S+)", mail.body)[1]
    client.post(client.get(link).url, {"new_password1": NEW, "new_password2": NEW})

    assert attempt(user, NEW)[1]
    assert "no longer works" in client.get(link).text


def test_the_answer_is_the_same_for_anyone_and_mail_is_rationed(with_mail, client, mailoutbox):
    for address in ["nobody@example.org", *[ADDRESS] * 5]:
        assert "If an account has" in client.post("/reset", {"email": address}, follow=True).text
    assert len(mailoutbox) == 3


def test_setting_an_address_takes_the_password(with_mail, user, client):
    change = {"email": "new@example.org", "current_password": "wrong"}
    assert client.post("/settings/email", change).url.startswith("/login")
    client.force_login(user)

    assert "not your password" in client.post("/settings/email", change).text
    assert ADDRESS in client.get("/settings").text

    client.post("/settings/email", change | {"current_password": PASSWORD})
    assert "new@example.org" in client.get("/settings").text


def test_without_mail_an_admin_sets_the_password(user, client, admin_client):
    assert "Ask an admin to set a new one" in client.get("/login").text
    assert client.post("/reset", {"email": ADDRESS}).status_code == 404

    admin_client.post(f"/admin/auth/user/{user.pk}/password/", {"password1": NEW, "password2": NEW})

    assert attempt(user, NEW)[1]
