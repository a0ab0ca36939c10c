import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.db import connections
from django.db.models import F
from django.test import Client

from conversations.erasure import purging
from conversations.features.sign_in.codes import gate
from conversations.features.sign_in.models import Authenticator, Identity
from tests.conftest import PASSWORD
from tests.features.sign_in.conftest import code_for, logged_in

ON, OFF = "/settings/two-factor/on", "/settings/two-factor/off"


def shown_key(client):
    return client.get(ON).context["key"].replace(" ", "")


@pytest.fixture
def recovery_codes(client, user):
    client.force_login(user)
    form = {"code": code_for(shown_key(client)), "password": PASSWORD}
    return client.post(ON, form).context["codes"]


@pytest.fixture
def key(recovery_codes):
    return Authenticator.objects.get().key


def after_password(path="/login", password=PASSWORD):
    browser = Client()
    browser.post(path, {"username": "owner", "password": password})
    return browser


def gets_in(code, browser=None):
    browser = browser or after_password()
    browser.post("/login/code", {"code": code})
    return bool(logged_in(browser))


def let_time_pass(seconds=60):
    then = F("throttling_failure_timestamp") - timedelta(seconds=seconds)
    Authenticator.objects.update(throttling_failure_timestamp=then)


def test_turning_on_needs_a_code_and_the_password(client, user):
    other_browser = after_password()
    client.force_login(user)
    key = shown_key(client)
    assert "<svg" in client.get(ON).text
    for code, password in [(code_for(key, 5), PASSWORD), (code_for(key), "a guess")]:
        client.post(ON, {"code": code, "password": password})
        assert not Authenticator.objects.exists()

    code = code_for(key)
    codes = client.post(ON, {"code": code, "password": PASSWORD}).context["codes"]

    assert (logged_in(client), logged_in(other_browser)) == (user, None)
    assert codes[0].replace("-", "") not in str(Authenticator.objects.values().get())
    assert client.get(ON).url == "/settings"
    assert not gets_in(code)


@pytest.mark.parametrize("path", ["/login", "/admin/login/"])
def test_a_password_alone_opens_nothing(key, path):
    User.objects.update(is_staff=True)
    browser = Client()
    form = {"username": "owner", "password": PASSWORD, "next": "/admin/"}

    assert browser.post(path, form).url == "/login/code"
    assert {browser.get(page).status_code for page in ["/", "/admin/", "/settings"]} == {302}
    assert browser.post("/login/code", {"code": code_for(key, 1)}).url == "/admin/"
    assert browser.get("/admin/").status_code == 200


@pytest.mark.parametrize("path", ["/signup", "/join/used"])
def test_sending_the_joining_form_again_asks_for_a_code(key, settings, path):
    settings.ADVISOR_OPEN_SIGNUP = True
    browser = Client()
    form = {"username": "owner", "password1": PASSWORD, "password2": PASSWORD}
    assert browser.post(path, form).url == "/login/code"
    assert not logged_in(browser)


def test_a_reset_password_still_needs_a_code(key, settings, mailoutbox):
    settings.ADVISOR_SENDS_MAIL = True
    User.objects.update(email="owner@example.org")
    waiting, browser, new = after_password(), Client(), "another long phrase"
    browser.post("/reset", {"email": "owner@example.org"})
    page = browser.get(re.search(r"/reset/\S+", mailoutbox[0].body)[0]).url
    browser.post(page, {"new_password1": new, "new_password2": new})

    assert not logged_in(browser)
    assert not logged_in(after_password(password=new))
    assert not gets_in(code_for(key, 1), waiting)
    assert gets_in(code_for(key, 1), after_password(password=new))


def test_the_provider_does_not_skip_the_code(key, user, provider, sign_in):
    Identity.objects.create(user=user, issuer=provider.url, subject="s1")
    browser = Client()
    sign_in(client=browser)
    assert not logged_in(browser)
    assert gets_in(code_for(key, 1), browser)


def test_a_code_is_of_no_use_without_a_fresh_password(key, monkeypatch):
    deactivated = after_password()
    assert not gets_in(code_for(key, 1), Client())
    monkeypatch.setattr(gate, "HELD_SECONDS", -1)
    assert not gets_in(code_for(key, 1))
    User.objects.update(is_active=False)
    assert deactivated.post("/login/code", {"code": code_for(key, 1)}).url == "/login"


def test_each_code_works_once(key, recovery_codes, client):
    for code in [code_for(key, 1), recovery_codes[0].upper()]:
        assert gets_in(f" {code[:3]} {code[3:]}")
        assert not gets_in(code)
        let_time_pass()
    assert "9 recovery codes left" in client.get("/settings").text


def test_a_code_sent_at_the_same_moment_works_once(transactional_db, key):
    code = code_for(key, 1)

    def send(browser):
        try:
            return gets_in(code, browser)
        finally:
            connections.close_all()

    with ThreadPoolExecutor(4) as threads:
        assert sum(threads.map(send, [after_password() for _ in range(4)])) == 1


def test_wrong_codes_bring_ever_longer_waits_in_any_browser(recovery_codes):
    for wrong in ["12345", "١٢٣٤٥٦", "-1", "nonsense"] * 2:
        let_time_pass(100)
        assert not gets_in(wrong)

    browser = after_password()
    assert "wait" in browser.post("/login/code", {"code": recovery_codes[0]}).text
    assert not logged_in(browser)
    let_time_pass(2**7)
    assert gets_in(recovery_codes[0])


def test_an_outsiders_codes_do_not_work(key, outsider):
    theirs = Authenticator.objects.create(user=outsider, key="A" * 32)
    assert not gets_in(code_for(theirs.key))


def test_new_recovery_codes_replace_the_old(recovery_codes, client):
    path = "/settings/two-factor/recovery"
    assert "not your password" in client.post(path, {"password": "a guess"}).text
    assert gets_in(client.post(path, {"password": PASSWORD}).context["codes"][0])
    assert not gets_in(recovery_codes[0])


def test_turning_off_needs_the_password(key, client):
    client.post(OFF, {"password": "a guess"})
    assert not logged_in(after_password())
    client.post(OFF, {"password": PASSWORD})
    assert logged_in(after_password())


def test_an_admin_can_turn_it_off_and_never_sees_the_key(key, admin_client):
    row = f"/admin/sign_in/authenticator/{Authenticator.objects.get().pk}"
    for page in ["/admin/sign_in/authenticator/", f"{row}/change/", f"{row}/delete/"]:
        text = admin_client.get(page).text
        assert ("owner" in text, key in text) == (True, False)
    admin_client.post(f"{row}/delete/", {"post": "yes"})
    assert logged_in(after_password())


def test_a_command_turns_it_off(key):
    with pytest.raises(CommandError, match="no user"):
        call_command("reset_two_factor", "nobody")
    call_command("reset_two_factor", "owner")
    assert logged_in(after_password())


def test_the_secrets_go_with_the_account(key, user):
    purging.delete_account(user)
    assert not Authenticator.objects.exists()


def test_the_codes_come_back_with_a_backup(transactional_db, key, recovery_codes, tmp_path):
    call_command("backup", tmp_path / "copy")
    Authenticator.objects.all().delete()
    call_command("restore", tmp_path / "copy", yes=True)
    assert not logged_in(after_password())
    assert gets_in(code_for(key, 1))
    assert gets_in(recovery_codes[0])
