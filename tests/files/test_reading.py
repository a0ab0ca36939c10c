from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from conversations.errors import Conflict, Refused, TooFast, TooLarge
from conversations.files import apart, reading, store
from conversations.files.errors import Unreadable
from conversations.models import StoredFile
from conversations.services import files
from tests.api.conftest import api_for
from tests.support.files import reading_files, upload


class Crash(BaseException):
    pass


def test_readers_take_turns_at_a_dropped_file(user, conversation, lists):
    first = upload(user, "a.txt", b"- milk", conversation=conversation)
    second = upload(user, "b.txt", b"Dear all, the office is closed.", conversation=conversation)

    assert [(file.kind, file.state) for file in [first, second]] == [
        ("list", "done"),
        ("document", "done"),
    ]


def test_a_chosen_kind_is_the_only_one_tried(user, lists):
    file = upload(user, "b.txt", b"Dear all", kind="list")
    assert (file.state, file.outcome) == ("failed", "This is not a list.")


def test_a_question_is_answered_once(user, lists):
    file = upload(user, "a.txt", b"- milk?", kind="list")
    assert (file.state, file.question["needs"]) == ("asking", ["answer"])

    files.answer(file, {"answer": "maybe"})
    reading.attend()

    assert lists.lines[file.pk] == [b"- milk?"]
    with pytest.raises(Conflict):
        files.answer(file, {"answer": "no"})


def test_a_failure_keeps_nothing_and_logs_no_text(user, lists, caplog):
    assert upload(user, "a.txt", b"- milk!", kind="list").outcome == "A list does not shout."
    lists.meanwhile = lambda file: int("secret")
    assert upload(user, "a.txt", b"- milk", kind="list").outcome == reading.UNEXPECTED
    assert not lists.lines
    assert "ValueError" in caplog.text
    assert "secret" not in caplog.text


def test_a_file_removed_while_it_is_read_leaves_nothing(user, lists):
    lists.meanwhile = lambda file: StoredFile.objects.all().delete()
    files.add(user, SimpleUploadedFile("a.txt", b"- milk"), "list")
    reading.attend()
    assert not lists.lines


@pytest.mark.parametrize(("crashes", "state", "lines"), [(2, "done", 1), (3, "failed", 0)])
def test_a_dead_workers_file_is_read_again(user, lists, crashes, state, lines):
    def crash(file):
        if file.attempt <= crashes:
            raise Crash

    lists.meanwhile = crash
    file = files.add(user, SimpleUploadedFile("a.txt", b"- milk"), "list")
    for _ in range(crashes):
        with pytest.raises(Crash):
            reading.attend()
        assert not reading.waiting()
        StoredFile.objects.update(updated_at=timezone.now() - timedelta(minutes=1))
    reading.attend()

    file.refresh_from_db()
    assert (file.state, len(lists.lines.get(file.pk, []))) == (state, lines)


def test_limits_refuse_before_anything_is_stored(user, lists, folder, settings):
    with pytest.raises(Refused, match="empty"):
        upload(user, "a.txt", b"", kind="list")
    with pytest.raises(TooLarge, match="25 MB"):
        upload(user, "a.txt", b"-" * (store.MAX_BYTES + 1), kind="list")
    assert not list(folder.iterdir())

    settings.ADVISOR_RATE_LIMIT = 1
    upload(user, "a.txt", b"- milk", kind="list")
    with pytest.raises(TooFast):
        upload(user, "a.txt", b"- milk", kind="list")


def test_a_parser_that_dies_or_hangs_fails_only_its_file(monkeypatch):
    assert apart.apart("operator:add", 1, 2) == 3
    with pytest.raises(Unreadable, match="may be damaged"):
        apart.apart("os:_exit", 1)
    monkeypatch.setattr(apart, "SECONDS", 0.2)
    with pytest.raises(Unreadable, match="took over"):
        apart.apart("time:sleep", 30)


def test_the_api_waits_or_gives_a_job(transactional_db, user):
    api = api_for(user)

    def post(data, **headers):
        body = {"file": SimpleUploadedFile("notes.txt", data)}
        return api.post("/api/advisor/documents", body, headers=headers)

    job = post(b"The office is closed on Friday.", Prefer="respond-async")
    assert (job.status_code, job.json()["state"]) == (202, "queued")
    with reading_files():
        refused = post(b"%PDF-1.7 and no more")

    assert refused.status_code == 422
    assert "damaged" in refused.json()["detail"]
    assert api.get(job["Location"]).json()["result"]["pages"] == 1
    assert len(api.call("GET", "/files").json()["files"]) == 1
    assert api.delete(job["Location"]).status_code == 204
    assert not StoredFile.objects.exists()


def test_a_question_waits_for_the_file_that_came_with_it(
    transactional_db, conversation, ask, model
):
    notes = SimpleUploadedFile("notes.txt", b"The office is closed on Friday.")
    files.add(conversation.owner, notes, "document", conversation)
    with reading_files():
        ask(conversation, "When is the office closed?")
    assert "closed on Friday" in str(model.last_prompt())
