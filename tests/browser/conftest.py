import threading

import pytest


@pytest.fixture
def gate():
    """Holds a scripted reply back until it is set, which it is by the end of the test."""
    event = threading.Event()
    yield event
    event.set()
