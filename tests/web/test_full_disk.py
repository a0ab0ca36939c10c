import sqlite3
import tempfile
from pathlib import Path

import pytest
from django.db import OperationalError, connection
from django.urls import reverse

from conversations.accounts import access
from conversations.services import chat
from tests.security.test_bodies import IMPORTS, credentials, upload  # noqa: F401
from tests.support.services import ON_POSTGRES

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.mark.skipif(ON_POSTGRES, reason="Only SQLite can be given a size.")
@pytest.mark.parametrize("door", ["page", "fragment", "api"])
def test_a_send_says_that_the_disk_is_full(client, user, conversation, door):
    url, options = reverse("send", args=[conversation.pk]), {}
    if door == "fragment":
        options = {"headers": {"HX-Request": "true"}}
    elif door == "api":
        url = f"/api/advisor/sessions/{conversation.pk}/messages"
        bearer = f"Bearer {access.create_token(user, 'test')}"
        options = {"content_type": "application/json", "headers": {"Authorization": bearer}}
    text, client.raise_request_exception = "word " * 3000, False
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        cursor.execute("PRAGMA max_page_count = 1")  # It stays at the present size.
    try:
        response = client.post(url, {"text": text, "message": text}, **options)
    finally:
        connection.close()

    assert (response.status_code, "disk is full." in response.text) == (503, True)
    assert not conversation.messages.exists()


def test_a_write_that_fails_blames_the_disk(client, conversation, monkeypatch):
    def fail(*arguments):
        cause = sqlite3.OperationalError("disk I/O error")
        cause.sqlite_errorcode = sqlite3.SQLITE_IOERR_SHMSIZE
        raise OperationalError from cause

    monkeypatch.setattr(chat, "send", fail)
    client.raise_request_exception = False

    assert "disk is full or failing" in client.post(reverse("send", args=[conversation.pk])).text


@pytest.mark.parametrize("path", IMPORTS)
def test_an_upload_says_that_the_disk_is_full(credentials, monkeypatch, path):  # noqa: F811
    full = Path("/dev/full")
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **_: full.open("w+b", 0))

    response, _ = upload(path, 5, credentials, declared=True)

    assert (response.status_code, "disk is full." in response.text) == (503, True)
