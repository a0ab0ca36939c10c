"""The real server, with the headers that an HTTPS proxy would send it."""

import os
import re

import httpx
import pytest

from advisor_site.environment import mail_server, origin, path_prefix
from tests.conftest import PASSWORD
from tests.support.stack import Stack

PUBLIC_URL = "https://advisor.example.org"
PROXIED = {"Host": "advisor.example.org", "X-Forwarded-Proto": "https", "Origin": PUBLIC_URL}


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    usual = os.umask(0)
    try:
        with Stack(tmp_path_factory.mktemp("proxied"), ADVISOR_PUBLIC_URL=PUBLIC_URL) as stack:
            yield stack
    finally:
        os.umask(usual)


@pytest.mark.processes
def test_the_deployment_check_is_clean(stack):
    done = stack.run("check", "--deploy", "--fail-level", "WARNING")
    assert done.returncode == 0, done.stderr


@pytest.mark.processes
def test_only_health_answers_over_plain_http(stack):
    assert stack.is_healthy()
    assert httpx.get(f"{stack.url}/login").headers["Location"] == f"{PUBLIC_URL}/login"


@pytest.mark.processes
def test_the_first_admin_joins_through_the_proxy(stack):
    url = stack.url + re.search(rf"{PUBLIC_URL}(/join/\S+)", stack.log)[1]
    page = httpx.get(url, headers=PROXIED)
    token = page.cookies["csrftoken"]
    form = {"username": "first", "password1": PASSWORD, "password2": PASSWORD}

    joined = httpx.post(
        url, data=form, headers=PROXIED | {"Cookie": f"csrftoken={token}", "X-CSRFToken": token}
    )

    assert {c.name: c.secure for c in joined.cookies.jar} == {"csrftoken": True, "sessionid": True}
    assert "max-age=31536000" in page.headers["Strict-Transport-Security"]
    assert set(page.headers["Content-Security-Policy"].split("; ")) == {
        "default-src 'self'",
        "base-uri 'none'",
        "form-action 'self'",
        "frame-ancestors 'none'",
        "object-src 'none'",
    }


@pytest.mark.processes
def test_a_client_that_keeps_sending_still_reads_the_refusal(stack):
    pieces = (b" " * 2**16 for _ in range(200))
    response = httpx.post(f"{stack.url}/api/advisor/sessions", content=pieces, headers=PROXIED)
    assert response.status_code == 413


@pytest.mark.processes
def test_files_are_private_whatever_the_umask(stack):
    data = stack.folder / "data"
    modes = {path.name: path.stat().st_mode & 0o077 for path in [data, *data.iterdir()]}
    assert "secret_key" in modes
    assert not any(modes.values()), modes


@pytest.mark.parametrize("typed", [f"{PUBLIC_URL}/", PUBLIC_URL.upper(), f"{PUBLIC_URL}:443"])
def test_the_public_url_as_people_type_it(typed):
    assert origin(typed) == PUBLIC_URL


@pytest.mark.parametrize("typed", ["advisor.example.org", f"{PUBLIC_URL}/chat", "https://"])
def test_a_public_url_that_cannot_work_is_refused(typed):
    with pytest.raises(ValueError, match="write it like"):
        origin(typed)


def test_the_mail_server_is_read_and_its_password_never_quoted():
    server = mail_server("smtp+tls://me:p%40ss@mail.example.org:587")
    assert (server["EMAIL_HOST_PASSWORD"], server["EMAIL_USE_TLS"]) == ("p@ss", True)
    with pytest.raises(ValueError, match=r"^check its port, and percent-encode its password\.$"):
        mail_server("smtp://me:secret/word@mail.example.org")


@pytest.mark.parametrize("typed", ["/apps/advisor", "apps/advisor/", "/apps/advisor/"])
def test_the_prefix_as_people_type_it(typed):
    assert path_prefix(typed) == "/apps/advisor"


@pytest.mark.parametrize("typed", [PUBLIC_URL, "/a b", "/a/../b", "/a?b"])
def test_a_prefix_that_cannot_work_is_refused(typed):
    with pytest.raises(ValueError, match="write a path like"):
        path_prefix(typed)
