import sqlite3
from contextlib import closing

import psycopg

from tests.support.stack import send, start_conversation
from tests.support.waiting import eventually

LOAN = "My student loan is 18,400 at 5.8% 💶\twith a \\ in it."


def sql(stack, statement):
    if url := stack.environment["DATABASE_URL"]:
        database = psycopg.connect(url, autocommit=True)
    else:
        path = stack.folder / "data/advisor.sqlite3"
        database = sqlite3.connect(path, isolation_level=None, timeout=30)
    with closing(database):
        cursor = database.execute(statement)
        return cursor.fetchall() if cursor.description else None


def as_if_long_stopped(stack):
    sql(stack, "DELETE FROM conversations_pulse")


def tell_of_the_loan(stack, api):
    send(api, start_conversation(api), LOAN)
    eventually(
        lambda: sql(stack, "SELECT id FROM conversations_passage WHERE sketch <> ''")[1:], 30
    )


def recalls_the_loan(api, model):
    send(api, start_conversation(api), "How is my student loan?")
    return any("18,400" in str(chat) and "How is my" in str(chat) for chat in model.chats)


def refusal(stack, *arguments, **options):
    result = stack.run(*arguments, **options)
    assert result.returncode == 1
    assert "Traceback" not in result.stderr
    return result.stdout + result.stderr
