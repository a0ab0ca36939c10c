"""A file is its owner's alone, comes with their export and backups, and goes when it should."""

import json
from datetime import timedelta
from io import BytesIO, StringIO
from zipfile import ZipFile

import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.utils import timezone

from advisor_site.environment import file_storage
from conversations.erasure import purging
from conversations.files import store
from conversations.models import Conversation, Discard, StoredFile
from conversations.services import conversations, files, transfer
from tests.support.files import upload
from tests.support.services import Minio
from tests.transfer.conftest import body_of

pytestmark = pytest.mark.usefixtures("lists")


@pytest.fixture
def file(user, conversation, folder, lists):
    return upload(user, 'lïst "1".html', b"- <script>", conversation=conversation)


def test_only_its_owner_gets_it_and_only_as_a_download(client, file, user, outsider):
    client.force_login(outsider)
    assert client.get(file.get_absolute_url()).status_code == 404

    client.force_login(user)
    response = client.get(file.get_absolute_url())
    assert body_of(response) == b"- <script>"
    assert response["Content-Type"] == "application/octet-stream"
    assert response["Content-Disposition"].startswith("attachment;")


@pytest.mark.parametrize(
    "erase",
    [
        files.remove,
        lambda file: purging.purge(Conversation.objects.all()),
        lambda file: purging.delete_account(file.owner),
    ],
    ids=["remove", "purge", "account"],
)
def test_its_bytes_go_with_it(file, folder, erase):
    assert [path.name for path in folder.iterdir()] == [str(file.pk)]
    erase(file)
    store.discard_due()
    assert not list(folder.iterdir())
    assert not store.due()


def test_bytes_whose_row_was_never_saved_go_later(user, conversation, file, folder):
    store.put(file.content)
    Discard.objects.update(due_at=timezone.now())
    store.discard_due()
    assert [path.name for path in folder.iterdir()] == [str(file.pk)]


def test_a_file_in_no_conversation_expires_by_its_own_age(user, file, folder):
    _, new = (upload(user, "a.txt", b"- milk", kind="list") for _ in range(2))
    StoredFile.objects.exclude(pk=new.pk).update(created_at=timezone.now() - timedelta(days=9))

    call_command("expire_sessions", older_than="7d", stdout=(said := StringIO()))

    assert "1 other file." in said.getvalue()
    assert {path.name for path in folder.iterdir()} == {str(file.pk), str(new.pk)}


def test_the_export_has_it_under_a_harmless_name(user, file):
    upload(user, "a.txt", b"- milk", conversation=conversations.start(user, temporary=True))

    archive = ZipFile(BytesIO(body_of(transfer.zip_download(user))))

    [entry] = json.loads(archive.read("advisor.json"))["files"]
    assert (entry["name"], entry["path"]) == (file.name, f"files/{file.pk}/lïst _1_.html")
    assert archive.namelist() == ["advisor.json", entry["path"]]
    assert archive.read(entry["path"]) == b"- <script>"


def test_a_restore_brings_it_back_and_discards_newer_ones(transactional_db, user, file, folder):
    backup = folder.parent / "copy"
    call_command("backup", backup, stdout=StringIO())
    files.remove(file)
    upload(user, "later.txt", b"- milk", kind="list")
    store.discard_due()

    call_command("restore", backup, yes=True, stdout=StringIO())
    store.discard_due()

    assert [path.read_bytes() for path in folder.iterdir()] == [b"- <script>"]
    (folder.parent / "copy.files.zip").write_bytes(b"PK")
    with pytest.raises(CommandError, match="damaged"):
        call_command("restore", backup, yes=True)


@pytest.mark.processes
def test_s3_holds_files(user, settings):
    with Minio() as server:
        settings.STORAGES = settings.STORAGES | {"default": file_storage(server.url())}
        file = upload(user, "a.txt", b"- milk", kind="list")
        assert (file.state, store.bytes_of(file)) == ("done", b"- milk")
        assert default_storage.listdir("") == ([], [str(file.pk)])
        files.remove(file)
        store.discard_due()
        assert default_storage.listdir("") == ([], [])

        wrong = server.url().replace("advisor:", "other:")
        settings.STORAGES = settings.STORAGES | {"default": file_storage(wrong)}
        with pytest.raises(store.StorageFailed):
            upload(user, "a.txt", b"- milk", kind="list")
