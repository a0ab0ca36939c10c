"""An import is all or nothing, though it takes many transactions."""

import io
import json
import shutil
import zlib
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.db import connection
from django.utils import timezone

from conversations.erasure import forgetting, purging
from conversations.errors import Refused
from conversations.files import store
from conversations.memory.stored import index
from conversations.models import Conversation, Fact, ImportJob, Message, Passage, Upload
from conversations.services import conversations, search, transfer
from conversations.transfer import importing, storing
from tests.support.services import ON_POSTGRES
from tests.transfer.conftest import exported, file_of, imported, talk, texts_in

WORDS = ["one", "two", "three", "four", "five"]
FILE = file_of(*(talk(*WORDS, title=title) for title in "ABC"))
FILE["conversations"][0]["messages"][0]["facts"] = [
    {"subject": "rent", "value": "900", "statedAt": "2020-01-01"}
]


class Crash(BaseException):
    """Nothing catches it, as nothing would catch a kill."""


def crash():
    raise Crash


@pytest.fixture
def midway(monkeypatch):
    """Have each action done in a later attempt, right after that attempt's second batch."""
    monkeypatch.setattr(storing, "ROWS_PER_BATCH", 2)
    monkeypatch.setattr(transfer, "AT_ONCE_BYTES", 0)
    flush, actions, batches = storing.Stage.flush, [], []

    def flush_and_act(stage):
        flush(stage)
        batches.append(stage)
        if actions and batches.count(stage) == 2:
            actions.pop(0)()

    monkeypatch.setattr(storing.Stage, "flush", flush_and_act)
    return lambda *more: actions.extend(more)


def begin(user, file=FILE):
    transfer.begin_import(user, io.BytesIO(json.dumps(file).encode()))


def an_hour_passes():
    ImportJob.objects.update(updated_at=timezone.now() - timedelta(minutes=61))


def assert_nothing_is_left():
    importing.attend()
    assert not any(table.objects.exists() for table in [Message, Fact, Upload])
    assert not Conversation.even_arriving.exists()
    assert not importing.need_attention()


def test_nothing_shows_until_all_of_it_does(user, client, midway):
    def look():
        index.catch_up()
        seen.append(Message.objects.count())
        seen.append("Importing: 61%" in client.get("/transfer/progress/").text)
        seen.append([*search.messages_with(user, ["one"]), *Passage.objects.all()])
        seen.append([*exported(user)["conversations"], *user.facts.all()])

    seen = []
    client.force_login(user)
    midway(look)
    begin(user)
    importing.attend()

    assert seen == [3, True, [], []]
    assert [texts_in(each.pk) for each in user.conversations.all()] == [WORDS] * 3
    assert user.facts.get().source.content == "one"


def test_others_write_between_its_transactions(transactional_db, user, outsider, midway):
    def write():
        conversations.start(outsider)
        connection.close()

    with ThreadPoolExecutor(1) as elsewhere:
        midway(lambda: elsewhere.submit(write).result())
        imported(user, FILE)

    assert (user.conversations.count(), outsider.conversations.count()) == (3, 1)


def test_simultaneous_imports_add_it_once(transactional_db, user, midway):
    def run(_):
        try:
            return imported(user, FILE)
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as threads:
        first, second = threads.map(run, range(2))

    assert first == second
    assert Message.objects.count() == 15


def test_a_worker_takes_over_after_a_crash(user, midway):
    midway(crash)
    begin(user)
    with pytest.raises(Crash):
        importing.attend()
    assert not user.conversations.exists()
    assert not importing.need_attention()

    an_hour_passes()
    assert importing.need_attention()
    importing.attend()

    assert transfer.latest_import(user).outcome.startswith("Imported 3 conversations.")
    assert (Message.objects.count(), Fact.objects.count(), Upload.objects.count()) == (15, 1, 0)


def test_a_file_that_keeps_crashing_the_worker_is_given_up(user, midway):
    midway(*[crash] * importing.ATTEMPTS)
    begin(user)
    for _ in range(importing.ATTEMPTS):
        with pytest.raises(Crash):
            importing.attend()
        an_hour_passes()

    assert_nothing_is_left()
    assert transfer.latest_import(user).outcome == importing.INTERRUPTED


def test_a_caller_can_send_the_file_again_after_a_crash(user, midway):
    midway(crash)
    with pytest.raises(Crash):
        imported(user, FILE)
    an_hour_passes()

    assert list(map(texts_in, imported(user, FILE))) == [WORDS] * 3


@pytest.mark.parametrize(
    "action", [transfer.cancel_import, forgetting.forget_everything, purging.delete_account]
)
def test_it_can_be_called_off(user, midway, action):
    midway(lambda: action(user))
    begin(user)
    name = Upload.objects.get().name
    assert default_storage.exists(name)

    assert_nothing_is_left()
    store.discard_due()
    assert not default_storage.exists(name)


def test_an_upload_that_an_earlier_version_left_waiting(user):
    data = json.dumps(FILE).encode()
    upload = Upload.objects.create(owner=user, compressed=zlib.compress(data))
    user.imports.create(upload=upload, size=len(data))

    importing.attend()

    assert (user.conversations.count(), Upload.objects.count()) == (3, 0)


def test_an_upload_that_storage_has_lost(user, midway):
    begin(user)
    default_storage.delete(Upload.objects.get().name)

    assert_nothing_is_left()
    assert "file storage" in transfer.latest_import(user).outcome


def test_a_job_is_followed_through_its_attempts_and_its_result_expires(user, midway):
    midway(crash)
    job = transfer.queue_import(user, io.BytesIO(json.dumps(FILE).encode()))
    with pytest.raises(Crash):
        importing.attend()
    an_hour_passes()
    importing.attend()
    assert len(transfer.import_job(user, job.pk).result["sessionIds"]) == 3

    ImportJob.objects.update(updated_at=timezone.now() - timedelta(hours=25))
    assert importing.need_attention()
    importing.attend()

    assert transfer.import_job(user, job.pk).result is None
    assert not importing.need_attention()


def test_an_unanswered_question_takes_its_file_along(user, conversation, ask):
    ask(conversation, "Hi")
    older = exported(user)
    conversation.delete()
    begin(user, older)
    importing.attend()
    assert Upload.objects.exists()

    an_hour_passes()

    assert_nothing_is_left()


def test_a_conversation_that_goes_on_meanwhile_is_not_mixed_with_the_file(user, midway, ask):
    (pk,) = imported(user, file_of(talk("one", "two")))
    midway(lambda: ask(user.conversations.get(), "Here", "Yes"))

    (copy,) = imported(user, file_of(talk(*WORDS)))

    assert texts_in(pk) == ["one", "two", "Here", "Yes"]
    assert texts_in(copy) == WORDS


def test_a_turn_forgotten_meanwhile_is_forgotten_in_its_copy(user, conversation, midway, ask):
    ask(conversation, "My rent is 1200")
    file = exported(user)
    file["conversations"][0]["messages"].append({"role": "user", "content": "There"})
    ask(conversation, "Here")
    midway(lambda: forgetting.forget_fact(user.facts.get()))

    imported(user, file)

    assert user.conversations.count() == 2
    assert not Message.objects.sendable().filter(content__contains="1200").exists()


@pytest.mark.skipif(ON_POSTGRES, reason="Its disk is another machine's.")
class TestFullDisk:
    LARGE = file_of(talk(*["word " * 2000] * 100))

    @pytest.fixture
    def full(self, transactional_db, user):
        """Past this size, SQLite fails just as it does on a full disk."""
        with connection.cursor() as cursor:
            cursor.execute("VACUUM")
            (pages,) = cursor.execute("PRAGMA page_count").fetchone()
            cursor.execute(f"PRAGMA max_page_count = {pages + 50}")
        yield
        connection.close()

    def test_a_caller_is_told(self, user, full, midway):
        with pytest.raises(Refused, match="disk is full"):
            imported(user, self.LARGE)

        assert_nothing_is_left()

    def test_the_page_is_told(self, user, full, midway):
        begin(user, self.LARGE)

        assert_nothing_is_left()
        assert transfer.latest_import(user).outcome == importing.DISK_FULL

    def test_room_is_left_for_others(self, user, midway, monkeypatch):
        monkeypatch.setattr(storing, "SPARE_BYTES", shutil.disk_usage("/").total * 1000)

        with pytest.raises(Refused, match="disk is full"):
            imported(user, FILE)
