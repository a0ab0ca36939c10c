import stat
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from advisor_site.storage import backups
from conversations.models import WorkerHeartbeat
from tests.storage.steps import as_if_long_stopped, recalls_the_loan, refusal, sql, tell_of_the_loan
from tests.support.stack import Stack, send, start_conversation


@pytest.mark.processes
@pytest.mark.database
def test_a_backup_taken_while_people_chat_is_restored(tmp_path, model):
    stack = Stack(tmp_path, OLLAMA_HOST=model.url, ADVISOR_RATE_LIMIT="10000")
    with stack, ThreadPoolExecutor() as pool:
        api = stack.api("owner")
        tell_of_the_loan(stack, api)
        chatter = start_conversation(api)
        backup = pool.submit(stack.run, "backup", "copy")
        while not backup.done():
            send(api, chatter, "Hello")
        assert backup.result().returncode == 0, backup.result().stderr
        send(api, chatter, "Too late")
    as_if_long_stopped(stack)
    assert stat.S_IMODE((tmp_path / "copy").stat().st_mode) == 0o600

    late = "SELECT id FROM conversations_message WHERE content = 'Too late'"
    assert "holds 1 user, 2 conversations" in refusal(stack, "restore", "copy", input="no\n")
    assert sql(stack, late)
    restored = stack.run("restore", "copy", input="yes\n")
    assert "Restored 1 user, 2 conversations" in restored.stdout, restored.stderr
    assert not sql(stack, late)
    roles = [role for (role,) in sql(stack, "SELECT role FROM conversations_message")]
    assert roles.count("user") == roles.count("assistant")
    with stack:
        assert recalls_the_loan(api, model)


@pytest.fixture
def backup(transactional_db, user, tmp_path):
    backups.back_up(tmp_path / "copy")
    return tmp_path / "copy"


def test_a_backup_overwrites_nothing_and_leaves_nothing_else(backup):
    with pytest.raises(CommandError, match="exists"):
        call_command("backup", backup)
    with pytest.raises(CommandError, match="cannot be written"):
        call_command("backup", backup.parent / "missing/copy")
    assert list(backup.parent.iterdir()) == [backup]


def test_a_bad_file_is_refused_and_changes_nothing(backup, user):
    whole = backup.read_bytes()
    for content, cause in [(b"", "not a backup"), (whole[:-3000], "usable|pg_restore failed")]:
        backup.write_bytes(content)
        with pytest.raises(CommandError, match=cause):
            call_command("restore", backup, yes=True)
    with pytest.raises(CommandError, match="cannot be read"):
        call_command("restore", backup.parent / "missing", yes=True)
    user.refresh_from_db()


def test_a_backup_from_a_newer_version_is_refused(transactional_db, tmp_path):
    recorder = MigrationRecorder(connection)
    recorder.record_applied("conversations", "9999_future")
    backups.back_up(tmp_path / "copy")
    recorder.record_unapplied("conversations", "9999_future")
    with pytest.raises(CommandError, match="newer version"):
        call_command("restore", tmp_path / "copy", yes=True)


def test_nothing_is_restored_under_a_running_advisor(backup):
    WorkerHeartbeat.beat()
    with pytest.raises(CommandError, match="Stop it"):
        call_command("restore", backup, yes=True)


@pytest.mark.postgres
@pytest.mark.skipif(connection.vendor != "postgresql", reason="on SQLite")
def test_the_password_is_on_no_command_line(transactional_db, tmp_path, monkeypatch):
    run, calls = subprocess.run, []
    monkeypatch.setitem(connection.settings_dict, "PASSWORD", "hunter2")
    monkeypatch.setattr(subprocess, "run", lambda *a, **k: calls.append((a, k)) or run(*a, **k))
    backups.back_up(tmp_path / "copy")
    ((command, options),) = calls
    assert "hunter2" not in str(command)
    assert options["env"]["PGPASSWORD"] == "hunter2"
