"""The first signal asks a process to stop in good order, and the second to hurry."""

import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread

from django.conf import settings

hurry = Event()


@contextmanager
def until_signalled() -> Iterator[None]:
    """Run a block until a signal interrupts it, then end the process.

    A block that ends by itself has failed.
    """
    numbers = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup asks to outlive the terminal
        numbers.append(signal.SIGHUP)

    def interrupt(*arguments: object) -> None:
        for number in numbers:
            signal.signal(number, lambda *arguments: hurry.set())
        raise KeyboardInterrupt

    for number in numbers:
        signal.signal(number, interrupt)
    status = 1
    try:
        yield
    except KeyboardInterrupt:
        status = 0
    sys.stdout.flush()
    os._exit(status)  # An ordinary exit would wait for every thread, however long it is stuck.


def wait_for(thread: Thread) -> None:
    """A plain `join` would sleep through a signal that the system hands to another thread."""
    while thread.is_alive():
        thread.join(0.5)


def wait_while(is_busy: Callable[[], bool]) -> None:
    """For the grace period at most."""
    end = time.monotonic() + settings.ADVISOR_GRACE.total_seconds()
    while is_busy() and time.monotonic() < end and not hurry.is_set():
        time.sleep(0.02)
