import re
from datetime import timedelta

import pytest
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from conversations.accounts import access
from conversations.models import Invitation
from tests.conftest import PASSWORD


def register(client, url, username="newcomer", password=PASSWORD):
    return client.post(url, {"username": username, "password1": password, "password2": password})


def test_first_link_creates_the_admin_once(db, client):
    link = access.invite_first_admin()

    register(client, link)

    assert get_user(client).is_superuser
    assert register(Client(), link, "second").status_code == 404
    assert access.invite_first_admin() is None


def test_new_admin_link_replaces_the_old(db, client):
    old, new = access.invite_first_admin(), access.invite_first_admin()

    assert [client.get(link).status_code for link in [old, new]] == [404, 200]


def test_weak_password_does_not_use_up_the_link(db, client):
    link = access.invite_first_admin()

    assert "too common" in register(client, link, password="password").text
    assert register(client, link).status_code == 302


def test_invitation_from_admin_creates_an_ordinary_user(admin_client, client):
    page = admin_client.post(reverse("admin:conversations_invitation_add"), follow=True)

    register(client, re.search(r"/join/[\w-]+", page.text)[0])

    user = get_user(client)
    assert (user.username, user.is_staff, user.is_superuser) == ("newcomer", False, False)


def test_invitation_expires(db, client):
    link = access.issue(Invitation())
    Invitation.objects.update(expires_at=timezone.now())

    assert register(client, link).status_code == 404


def test_sign_up_is_off_until_switched_on(db, client, settings):
    assert register(client, reverse("signup")).status_code == 404

    settings.ADVISOR_OPEN_SIGNUP = True
    register(client, reverse("signup"))

    assert not User.objects.get().is_staff


@pytest.mark.parametrize("by_invitation", [True, False])
def test_the_form_sent_twice_logs_in_to_the_one_account(db, client, settings, by_invitation):
    settings.ADVISOR_OPEN_SIGNUP = True
    link = access.issue(Invitation()) if by_invitation else reverse("signup")
    register(Client(), link)  # The browser drops this answer, with its cookies.

    register(client, link, password="not the same password")
    assert get_user(client).is_anonymous
    assert register(client, link).url == "/"
    assert get_user(client) == User.objects.get()


def test_a_used_link_is_no_login_page_for_older_accounts(user, client):
    User.objects.update(date_joined=timezone.now() - timedelta(hours=1))

    assert register(client, "/join/used", user.username).status_code == 404
