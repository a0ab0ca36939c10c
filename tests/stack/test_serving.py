import signal
import socket
import stat
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from urllib.parse import urlsplit

import httpx
import pytest

from tests.support.scripted import Say
from tests.support.stack import eventually, has_ended, send, start_conversation

pytestmark = pytest.mark.processes


@pytest.mark.database
def test_a_first_run_is_quiet_private_and_answers(stack, model):
    model.will("Pay the card first.")
    stack.is_first_run = True
    with stack:
        api = stack.api("owner")
        assert (
            send(api, start_conversation(api), "My secret plan")["reply"] == "Pay the card first."
        )
        assert len(stack.children) == 1
        assert stack.run("doctor").returncode == 0
        for path in (stack.folder / "data").iterdir():
            assert stat.S_IMODE(path.stat().st_mode) == (0o700 if path.is_dir() else 0o600), path
    assert stack.url in stack.log
    for noise in ["WARNING", "Warning", "Traceback", "Applying", "POST", "secret plan"]:
        assert noise not in stack.log


def test_the_admin_link_is_printed_until_there_is_an_admin(stack):
    with stack:
        link = eventually(lambda: "/join/" in stack.log and stack.admin_link)
        assert urlsplit(link).port == stack.port
        assert httpx.get(link).status_code == 200
        stack.run("createsuperuser", "--noinput", "--username=boss", "--email=", check=True)
    with stack:
        assert httpx.get(link).status_code != 200
    assert stack.log.count("/join/") == 1


def test_a_busy_port_gets_a_plain_message(stack):
    with socket.create_server(("127.0.0.1", stack.port)):
        result = stack.run("serve", "--port", str(stack.port), timeout=60)
    assert result.returncode == 1
    assert f"Port {stack.port} is in use" in result.stderr
    assert "Traceback" not in result.stderr


def test_the_host_that_is_served_is_allowed(stack):
    stack.environment["ADVISOR_ALLOWED_HOSTS"] = "advisor.example"
    with stack:
        assert httpx.get(f"{stack.url}/healthz").status_code == 200
        assert httpx.get(f"{stack.url}/healthz", headers={"Host": "other"}).status_code == 400


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_everything_while_the_model_hangs(stack, model, number):
    model.will(Say([Event()]))
    stack.environment["ADVISOR_GRACE"] = "0.1s"
    with ThreadPoolExecutor() as pool, stack:
        api = stack.api("owner")
        pool.submit(api.post, start_conversation(api), json={"message": "Hello"})
        eventually(lambda: model.chats)
        (worker,) = stack.children
        stack.process.send_signal(number)
        assert stack.process.wait(30) == 0
        assert has_ended(worker)
    assert "Traceback" not in stack.log


def test_a_second_ctrl_c_does_not_wait_and_the_reply_keeps_its_text(stack, model):
    model.will(Say(["Half", Event()]))
    stack.environment["ADVISOR_GRACE"] = "1h"
    with stack:
        api = stack.api("owner")
        messages = start_conversation(api)
        api.post(messages, json={"message": "Hello"}, headers={"Prefer": "respond-async"})
        eventually(lambda: "Half" in api.get(messages).text)
        stack.process.send_signal(signal.SIGINT)
        eventually(lambda: "seconds to finish" in stack.log)
        assert api.get(messages).json()["messages"][-1]["status"] == "streaming"
        stack.process.send_signal(signal.SIGINT)
        assert stack.process.wait(30) == 0
    code = "print(*Message.objects.values_list('content', 'error_code').latest('pk'))"
    assert stack.run("shell", "--verbosity=0", "--command", code).stdout == "Half interrupted\n"


def test_a_dead_worker_is_replaced_and_none_outlives_serve(stack):
    with stack:
        api = stack.api("owner")
        (first,) = stack.children
        first.kill()
        eventually(lambda: has_ended(first))
        assert send(api, start_conversation(api), "Hello")["reply"] == "Noted."
        (second,) = stack.children
        stack.process.kill()
        eventually(lambda: has_ended(second))
