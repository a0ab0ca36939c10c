"""The long-running processes: `serve` is everything at once, `web` and `schedule` are parts."""

import errno
import os
import socket
import time
from collections.abc import Callable
from contextlib import ExitStack
from ipaddress import ip_address
from threading import Thread
from typing import Self, cast

import uvicorn
from celery.beat import Service
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection, connections

from advisor_site.celery import app
from advisor_site.stack.database import watch_database
from advisor_site.stack.ollama import configured_ollama
from advisor_site.stack.signals import until_signalled, wait_for, wait_while
from advisor_site.stack.worker import WorkerProcess
from advisor_site.storage.creating import create_if_empty
from conversations.accounts import access
from conversations.inference.preparation import Preparer, Server

GRACE_SECONDS = 2

OWN_SECRET = (
    "ADVISOR_SECRET_KEY is not set, so this machine uses a key of its own. With several "
    "machines, give them all the same one, or a login on one will not hold on the others."
)


class WebServer:
    def __init__(self, host: str, port: int) -> None:
        host = host.strip("[] ")
        self._listener = listen(host, port)
        address, port = self._listener.getsockname()[:2]
        name = f"[{host}]" if ":" in host else host
        self.advice = ""
        if ip_address(address).is_unspecified:
            name = "localhost"
            self.advice = (
                "To reach it from another machine, list this one's name or address in "
                "ADVISOR_ALLOWED_HOSTS. Other names get a 400."
            )
        settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, name]
        self.url = f"http://{name}:{port}"

    def __enter__(self) -> Self:
        config = uvicorn.Config(
            "advisor_site.asgi:application",
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
        )
        config.load()
        self._server = uvicorn.Server(config)
        self._thread = Thread(target=self._server.run, args=[[self._listener]], daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._server.should_exit = True
        self._thread.join(GRACE_SECONDS)

    def finish(self) -> None:
        """Take no new requests, and let those under way end."""
        self._server.should_exit = True
        wait_while(self.is_alive)

    def is_alive(self) -> bool:
        return self._thread.is_alive()


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if not 0 <= port <= 65535:
        raise CommandError(f"{port} is not a port. Choose one from 1 to 65535.")
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CommandError(
                f"Port {port} is in use. Stop the program that has it, "
                "or choose another with --port (for make, PORT=)."
            ) from None
        raise CommandError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
    # Connections inherit this. Without it, each answer on a kept connection is 40 ms late.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


Say = Callable[[str], None]


def serve(host: str, port: int, say: Say) -> None:
    """The worker and Ollama are children, and the rest threads."""
    web = WebServer(host, port)
    with until_signalled(), ExitStack() as running:
        running.callback(say, "Advisor has stopped.")
        # These two take a while to start, so they do it while the database is migrated.
        ollama = cast(Server, running.enter_context(configured_ollama()))
        worker = running.enter_context(WorkerProcess())
        create_if_empty()
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
        worker.begin()
        watch_database()
        schedule = start_schedule(ollama)
        invitation = access.invite_first_admin()
        connections.close_all()

        running.enter_context(web)
        running.callback(worker.finish)  # Pages go on showing the last replies meanwhile.
        announce(web, say)
        if invitation:
            link = (settings.ADVISOR_PUBLIC_URL or web.url) + invitation
            say(f"This one-time link creates the admin account:\n\n  {link}\n")
        while web.is_alive() and schedule.is_alive():
            worker.revive()
            time.sleep(1)


def serve_web(host: str, port: int, say: Say) -> None:
    web = WebServer(host, port)
    watch_database()
    with until_signalled(), web:
        try:
            announce(web, say)
            if connection.vendor == "postgresql" and not os.environ.get("ADVISOR_SECRET_KEY"):
                say(OWN_SECRET)
            while web.is_alive():
                time.sleep(1)
        finally:
            web.finish()


def keep_schedule() -> None:
    watch_database()
    with until_signalled(), configured_ollama() as ollama:
        wait_for(start_schedule(ollama))


def start_schedule(ollama: Server) -> Thread:
    Thread(target=Preparer(ollama).watch, daemon=True).start()
    beat = Thread(target=Service(app, scheduler_cls=app.conf.beat_scheduler).start, daemon=True)
    beat.start()
    return beat


def announce(web: WebServer, say: Say) -> None:
    say(f"Advisor is running at {web.url}{settings.ADVISOR_URL_PREFIX} (Ctrl-C stops it).")
    if web.advice:
        say(web.advice)
