import pytest

from tests.storage.steps import as_if_long_stopped, recalls_the_loan, refusal, sql, tell_of_the_loan
from tests.support.services import ON_POSTGRES
from tests.support.stack import Stack

pytestmark = [pytest.mark.postgres, pytest.mark.skipif(not ON_POSTGRES, reason="on SQLite")]

USE_ADMIN = """
from django.contrib.admin.models import ADDITION, LogEntry
from django.test import Client
boss = User.objects.create_superuser("boss")
boss.user_permissions.add(Permission.objects.get(codename="read_transcript"))
LogEntry.objects.log_actions(boss.pk, [boss], ADDITION)
Client().force_login(boss)
User.objects.create_user("deleted").delete()
"""
PRINT_EVERY_ROW = """
import pprint
from django.apps import apps
for model in apps.get_models(include_auto_created=True):
    pprint.pprint(list(model._base_manager.order_by("pk").values()))
"""


def every_row(stack):
    return stack.run("shell", "-c", PRINT_EVERY_ROW, check=True).stdout


def test_an_installation_moves_whole_or_not_at_all(tmp_path, model):
    old = Stack(tmp_path, OLLAMA_HOST=model.url, DATABASE_URL="", REDIS_URL="")
    new = Stack(tmp_path, OLLAMA_HOST=model.url)
    with old:
        api = old.api("owner")
        tell_of_the_loan(old, api)
        old.run("shell", "-c", USE_ADMIN, check=True)
        assert "Stop it" in refusal(new, "move_to_postgres")
    as_if_long_stopped(old)

    sql(old, f"UPDATE conversations_conversation SET title = '{'x' * 201}'")
    assert "conversations_conversation" in refusal(new, "move_to_postgres")
    assert not sql(new, "SELECT id FROM auth_user")
    sql(old, "UPDATE conversations_conversation SET title = 'Loan'")

    source = (tmp_path / "data/advisor.sqlite3").read_bytes()
    moved = new.run("move_to_postgres")
    assert "Copied 2 users, 1 conversation and 2 messages" in moved.stdout, moved.stderr
    assert (tmp_path / "data/advisor.sqlite3").read_bytes() == source
    assert every_row(new) == every_row(old)
    assert sql(new, "SELECT nextval('auth_user_id_seq')") == [(4,)]
    assert "already has users" in refusal(new, "move_to_postgres")

    with new:
        api.base_url = f"{new.url}/api/advisor"
        assert recalls_the_loan(api, model)
