from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from queue import Empty

import pytest
from kombu import Connection

from advisor_site import broker


@pytest.fixture(autouse=True)
def empty_folder(settings, tmp_path):
    settings.ADVISOR_DATA_DIR = tmp_path


@contextmanager
def queue(name="tasks"):
    with Connection(transport=broker.Transport) as link, link.SimpleQueue(name, no_ack=True) as q:
        yield q


def put(payloads, name="tasks"):
    with queue(name) as tasks:
        for payload in payloads:
            tasks.put(payload)


def drain(name="tasks"):
    payloads = []
    with queue(name) as tasks, suppress(Empty):
        while True:
            payloads.append(tasks.get_nowait().payload)
    return payloads


def test_tasks_wait_in_order_in_their_own_queue_and_are_then_deleted():
    put([1, 2])
    put([3], "other")
    put([4])
    assert drain() == [1, 2, 4]
    assert drain() == []
    assert drain("other") == [3]


def test_each_task_goes_to_one_of_several_consumers():
    put(range(200))
    with ThreadPoolExecutor() as pool:
        shares = pool.map(drain, ["tasks"] * 4)
    assert sorted(task for share in shares for task in share) == list(range(200))


def test_a_queue_that_nobody_reads_keeps_only_the_newest(monkeypatch):
    monkeypatch.setattr(broker, "MAX_WAITING_TASKS", 3)
    put(range(10))
    assert drain() == [7, 8, 9]
