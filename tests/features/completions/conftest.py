import threading
from contextlib import contextmanager

import pytest
import uvicorn

from advisor_site.asgi import application
from conversations.accounts import access
from conversations.replies.generation import answer_waiting
from tests.support.waiting import eventually, free_port
from tests.support.worker import in_background


@contextmanager
def web_server():
    """The real application on a port of this process, so that a test shares its database."""
    config = uvicorn.Config(application, port=free_port(), lifespan="off", log_config=None)
    server = uvicorn.Server(config)
    with in_background(server.run):
        try:
            eventually(lambda: server.started)
            yield f"http://127.0.0.1:{config.port}"
        finally:
            server.should_exit = True


@pytest.fixture
def url(transactional_db, model):
    """Of a server with a worker."""
    is_over = threading.Event()

    def work():
        while not is_over.wait(0.02):
            answer_waiting()

    with in_background(work):
        try:
            with web_server() as address:
                yield address
        finally:
            is_over.set()


@pytest.fixture
def token(user):
    return access.create_token(user, "client", ["chat"])
