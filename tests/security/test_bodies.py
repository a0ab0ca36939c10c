import json
from urllib.parse import urlencode

import pytest
from asgiref.sync import async_to_sync
from httpx import ASGITransport, AsyncClient

from advisor_site.asgi import application
from advisor_site.body_limits import MAX_BYTES, MEGABYTE
from conversations.accounts import access
from conversations.models import Message
from conversations.services import transfer
from tests.api.conftest import api_for
from tests.transfer.conftest import file_of, talk

pytestmark = pytest.mark.django_db(transaction=True)

IMPORTS = ["/api/advisor/import", "/transfer/"]


@async_to_sync
async def post(path, **options):
    async with AsyncClient(transport=ASGITransport(application)) as client:
        return await client.post(f"http://testserver{path}", **options)


def upload(path, megabytes, headers=(), *, declared):
    """The response, and how many megabytes were taken before it."""
    taken = []

    async def pieces():
        for _ in range(megabytes):
            taken.append(1)
            yield b" " * MEGABYTE

    length = {"Content-Length": str(megabytes * MEGABYTE)} if declared else {}
    return post(path, content=pieces(), headers=dict(headers) | length), len(taken)


@pytest.fixture
def credentials(user, client):
    client.force_login(user)
    return {
        "Authorization": f"Bearer {access.create_token(user, 'test')}",
        "Cookie": f"sessionid={client.session.session_key}; csrftoken={'a' * 32}",
        "X-CSRFToken": "a" * 32,
    }


@pytest.mark.parametrize("declared", [True, False])
@pytest.mark.parametrize(
    ("path", "limit", "most"),
    [
        ("/api/advisor/sessions", "1", 2),
        ("/mcp", "1", 2),
        ("/login", "1", 2),
        *((path, "2,000", 52) for path in IMPORTS),
    ],
)
def test_a_large_body_is_refused_early(credentials, monkeypatch, path, limit, most, declared):
    monkeypatch.setattr(transfer, "MAX_BYTES", 50 * MEGABYTE)
    response, taken = upload(path, 100, credentials, declared=declared)

    assert (response.status_code, taken) == (413, 0 if declared else most)
    assert f" {limit} MB" in (response.json()["detail"] if "api" in path else response.text)


@pytest.mark.parametrize("declared", [True, False])
@pytest.mark.parametrize(("path", "status"), list(zip(IMPORTS, [401, 403], strict=True)))
def test_a_stranger_cannot_upload(path, status, declared):
    made_up = {"Authorization": "Bearer adv_x", "Cookie": f"sessionid={'x' * 32}"}
    response, taken = upload(path, 40, made_up, declared=declared)
    assert (response.status_code, taken) == (status, 0 if declared else 2)


def test_a_user_can_import_a_large_file_both_ways(credentials):
    file = json.dumps(file_of(talk("Hi"))).encode() + b" " * 3 * MEGABYTE
    assert post(IMPORTS[0], content=file, headers=credentials).status_code == 200
    assert post(IMPORTS[1], files={"file": file}, headers=credentials).status_code == 302


def test_the_longest_message_fits_in_any_encoding():
    body = {"message": "😀" * Message.MAX_CHARACTERS}
    assert max(len(json.dumps(body)), len(urlencode(body))) < MAX_BYTES


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"[" * 100_000, "nested too deeply"),
        (b'{"temporary": ' + b"9" * 100_000 + b"}", "thousands of digits"),
        (b'{"assistant": "caf\xe9"}', "UTF-8"),
        (b'{"assistant": }', "not valid JSON"),
    ],
    ids=["nesting", "number", "bytes", "syntax"],
)
def test_unreadable_json_is_explained(user, body, cause):
    for path, status in [("/sessions", 400), ("/import", 422)]:
        response = api_for(user).call("POST", path, body)
        assert response.status_code == status
        assert cause in response.json()["detail"]
