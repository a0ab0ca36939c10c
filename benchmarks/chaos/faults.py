"""Each fault lasts for its block, and is mended at the end of it."""

import signal
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from random import Random

from benchmarks.chaos.people import EchoingModel
from tests.support.cluster import Part
from tests.support.fragile import FragileCluster

Fault = Callable[[], AbstractContextManager[None]]


def faults_of(cluster: FragileCluster, model: EchoingModel, random: Random) -> dict[str, Fault]:
    faults: dict[str, Fault] = {
        "kill a worker": lambda: ended(signal.SIGKILL, random.choice(cluster.workers)),
        "stop a worker": lambda: ended(signal.SIGTERM, random.choice(cluster.workers)),
        "pause a worker": lambda: cluster.paused(random.choice(cluster.workers)),
        "kill a web server": lambda: ended(signal.SIGKILL, random.choice(cluster.webs)),
        "kill the schedule": lambda: ended(signal.SIGKILL, cluster.schedule),
        "kill everything": lambda: ended(signal.SIGKILL, *cluster.parts),
        "empty the broker": cluster.broker_down,
        "restart the model": model.down,
        "hang the model": lambda: hung(model),
    }
    if cluster.postgres:
        faults["restart the database"] = cluster.database_down
    return faults


@contextmanager
def ended(number: int, *parts: Part) -> Iterator[None]:
    for part in parts:
        part.signal(number)
    yield
    for part in parts:
        part.process.wait(60)
        part.start()


@contextmanager
def hung(model: EchoingModel) -> Iterator[None]:
    model.awake.clear()
    yield
    model.awake.set()
