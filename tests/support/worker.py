"""The worker's job on a thread, for tests that act while a reply is being written."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from django.db import connection

from conversations.replies.generation import answer_waiting
from tests.support.stack import eventually


def _on_own_connection(job):
    try:
        return job()
    finally:
        connection.close()


@contextmanager
def in_background(job=answer_waiting):
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(_on_own_connection, job)
        yield running
        running.result(timeout=30)


def together(*jobs):
    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(_on_own_connection, jobs))


def once_saved(reply, **fields):
    """Wait until the stored reply has these values, and reload it."""
    eventually(type(reply).objects.filter(pk=reply.pk, **fields).exists)
    reply.refresh_from_db()
