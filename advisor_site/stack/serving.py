"""Web server, schedule and model preparation as threads; the worker and Ollama as children."""

import os
import signal
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from threading import Thread
from typing import NoReturn

from celery.beat import Service
from django.core.management import call_command
from django.db import connections

from advisor_site.celery import app
from advisor_site.stack.ollama import configured_ollama
from advisor_site.stack.web import WebServer
from advisor_site.stack.worker import WorkerProcess
from conversations.preparation import Preparer
from conversations.services import accounts


def serve(host: str, port: int, say: Callable[[str], None]) -> NoReturn:
    web = WebServer(host, port)
    ollama = configured_ollama()
    interrupt_on_signals()
    try:
        with ExitStack() as running:
            # These two take a while to start, so they do it while the database is migrated.
            running.enter_context(ollama)
            worker = running.enter_context(WorkerProcess())
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
            worker.begin()
            Thread(target=Preparer(ollama).watch, daemon=True).start()
            schedule = Service(app, scheduler_cls=app.conf.beat_scheduler)
            Thread(target=schedule.start, daemon=True).start()
            invitation = accounts.invite_first_admin()
            connections.close_all()

            running.enter_context(web)
            say(f"Advisor is running at {web.url} (Ctrl-C stops it).")
            if web.advice:
                say(web.advice)
            if invitation:
                say(f"This one-time link creates the admin account:\n\n  {web.url}{invitation}\n")
            while web.is_alive():
                worker.revive()
                time.sleep(1)
    except KeyboardInterrupt:
        say("Advisor has stopped.")
        leave(0)
    leave(1)


def interrupt_on_signals() -> None:
    """Make the first signal a KeyboardInterrupt, and keep later ones from cutting cleanup short."""
    signals = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup asks to outlive the terminal
        signals.append(signal.SIGHUP)

    def interrupt(*arguments: object) -> None:
        for number in signals:
            signal.signal(number, signal.SIG_IGN)
        raise KeyboardInterrupt

    for number in signals:
        signal.signal(number, interrupt)


def leave(status: int) -> NoReturn:
    """An ordinary exit would wait for every request thread, however long it is stuck."""
    sys.stdout.flush()
    os._exit(status)
