import subprocess
import sys
from base64 import urlsafe_b64encode
from hashlib import sha256
from html import unescape
from urllib.parse import parse_qsl, urlsplit

import pytest
from django.contrib.auth.models import User
from django.test import Client
from joserfc.jwk import OctKey, RSAKey

from advisor_site.environment import issuer_url
from conversations.features.sign_in.provider import pages
from tests.features.sign_in.conftest import CALLBACK, logged_in
from tests.support.stack import refusing_url

DISCOVERY = "/.well-known/openid-configuration"


def test_the_code_is_redeemed_with_its_verifier(provider, client):
    url = client.get("/login/sso?next=/settings").url
    asked = dict(parse_qsl(urlsplit(url).query))

    assert client.get(provider.authorize(url)).url == "/settings"

    digest = sha256(provider.forms["/oauth2/token"]["code_verifier"].encode()).digest()
    assert asked["code_challenge"] == urlsafe_b64encode(digest).decode().rstrip("=")
    assert asked["code_challenge_method"] == "S256"
    assert logged_in(client)


def test_a_provider_may_want_the_secret_in_the_form(provider, sign_in, client, settings):
    method = "client_secret_post"
    for name, value in provider.register(CALLBACK, token_endpoint_auth_method=method).items():
        setattr(settings, name, value)
    provider.changes[DISCOVERY] = lambda it: (
        it | {"token_endpoint_auth_methods_supported": [method]}
    )
    sign_in()
    assert logged_in(client)


def test_it_never_leads_to_another_site(provider, client):
    url = client.get("/login/sso?next=//elsewhere.test/").url
    assert client.get(provider.authorize(url)).url == "/"


def test_an_answer_works_once_and_only_in_the_browser_that_asked(provider, client):
    first, second = (provider.authorize(client.get("/login/sso").url) for _tab in range(2))
    other = Client()
    other.get("/login/sso")

    assert "another browser" in other.get(first, follow=True).text
    assert not logged_in(other)
    assert client.get(first).url == client.get(second).url == "/"
    assert "was used" in client.get(first, follow=True).text


def test_an_old_attempt_is_refused(sign_in, monkeypatch):
    monkeypatch.setattr(pages, "TRIP_SECONDS", -1)
    assert "too old" in sign_in().text


@pytest.mark.filterwarnings("ignore::joserfc.errors.SecurityWarning")
def test_each_part_of_the_id_token_is_checked(provider, sign_in, client, settings):
    secret = OctKey.import_key(settings.ADVISOR_OIDC_CLIENT_SECRET)
    for change in [
        {"key": RSAKey.generate_key(1024)},
        {"key": secret, "alg": "HS256"},
        {"key": secret, "alg": "none"},
        {"iss": "https://elsewhere.test"},
        {"aud": "another client"},
        {"aud": [settings.ADVISOR_OIDC_CLIENT_ID, "another"], "azp": "another"},
        {"exp": 1_000_000},
        {"exp": None},
        {"nonce": "another"},
        {"nonce": None},
        {"at_hash": "another"},
        {"sub": None},
        {"sub": "x" * 256},
    ]:
        provider.changes_id_token(**change)
        assert "sent an ID token" in sign_in().text, change
    assert not User.objects.exists()

    provider.changes_id_token()
    sign_in()
    assert logged_in(client)


def test_what_the_id_token_lacks_is_asked_for(provider, sign_in, client, settings):
    settings.ADVISOR_OIDC_ROLE_GROUPS = {"admin": "it"}
    provider.changes_id_token(groups=None)
    provider.changes["/userinfo"] = lambda it: it | {"sub": "another"}
    assert "another user" in sign_in(groups=["it"]).text

    del provider.changes["/userinfo"]
    sign_in(groups=["it"])
    assert logged_in(client).is_superuser


@pytest.mark.parametrize(
    ("path", "change", "told"),
    [
        (DISCOVERY, lambda it: ("Down", 503), "failed with status 503"),
        (DISCOVERY, lambda it: "<html>", "Check ADVISOR_OIDC_ISSUER"),
        (DISCOVERY, lambda it: it | {"issuer": "https://id.test"}, "calls itself https://id.test"),
        (DISCOVERY, lambda it: it | {"jwks_uri": None}, "no valid jwks_uri"),
        ("/oauth2/token", lambda it: it | {"id_token": None}, "must include openid"),
        ("/oauth2/token", lambda it: it | {"id_token": "a.b.c"}, "not valid"),
        ("/jwks", lambda it: {"keys": 3}, "not valid"),
    ],
)
def test_a_faulty_provider_is_explained(provider, sign_in, client, path, change, told):
    provider.changes[path] = change
    assert told in sign_in().text
    assert not logged_in(client)


def test_a_provider_that_is_down_is_explained(sign_in, settings):
    settings.ADVISOR_OIDC_ISSUER = refusing_url()
    assert "cannot be reached" in sign_in().text


def test_a_wrong_secret_is_named_and_not_quoted(sign_in, settings, caplog):
    settings.ADVISOR_OIDC_CLIENT_SECRET = "mistyped"
    page = sign_in().text
    assert "ADVISOR_OIDC_CLIENT_SECRET" in page
    assert "invalid_client" in caplog.text
    assert "mistyped" not in page + caplog.text


def test_a_refusal_is_shown_as_text(provider, client):
    state = dict(parse_qsl(urlsplit(client.get("/login/sso").url).query))["state"]
    answer = {"state": state, "error": "access_denied", "error_description": "<b>No</b>"}
    page = client.get(CALLBACK, answer, follow=True).text
    assert "<b>No" not in page
    assert "(access_denied: <b>No</b>). You cancelled" in unescape(page)

    page = client.get(CALLBACK, {"error": "access_denied", "error_description": "Call us"}, True)
    assert ("You cancelled" in page.text, "Call us" in page.text) == (True, False)


def test_the_public_address_is_used(provider, client, settings):
    settings.ADVISOR_PUBLIC_URL = "https://advisor.test"
    for page in ["/login?next=/x", "/admin/login/?next=/x"]:
        assert 'href="https://advisor.test/login/sso?next=/x"' in client.get(page).text
    asked = dict(parse_qsl(urlsplit(client.get("/login/sso").url).query))
    assert asked["redirect_uri"] == "https://advisor.test/login/sso/callback"


def test_without_a_provider_there_is_no_door(db, client):
    assert "/login/sso" not in client.get("/login").text
    assert client.get("/login/sso").status_code == client.get(CALLBACK).status_code == 404


@pytest.mark.parametrize("url", ["http://id.test", "id.test", "https://id.test:x", "https://a?b"])
def test_a_bad_issuer_is_refused(url):
    with pytest.raises(ValueError, match=r"https|Port"):
        issuer_url(url)


@pytest.mark.parametrize("ending", ["", "/", DISCOVERY])
def test_the_issuer_may_be_pasted_as_providers_show_it(ending):
    assert issuer_url(f"https://id.test/Realm{ending}") == "https://id.test/Realm"


@pytest.mark.processes
def test_the_libraries_stay_out_of_an_idle_server():
    code = (
        "import sys, advisor_site.asgi, advisor_site.urls;"
        "print({'authlib', 'joserfc', 'segno'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
