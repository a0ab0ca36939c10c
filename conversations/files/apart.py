"""Parsing in a process of its own.

A parser then cannot slow replies, leave its libraries in the worker's memory, or take the worker
down with a file that crashes it.
"""

import logging
import multiprocessing
import os
import pkgutil
import resource
from multiprocessing.connection import Connection
from typing import Any

from conversations.errors import Refused
from conversations.files.errors import Unreadable

logger = logging.getLogger(__name__)

SECONDS = 120
MEMORY_BYTES = 2 * 2**30
TOO_SLOW = f"Reading the file took over {SECONDS} seconds. Split it, and add each part."
CRASHED = "The file could not be read, and may be damaged. Save it again, and add that."


def apart(function: str, *arguments: Any) -> Any:
    """Call `package.module:name`, which needs no Django. Its refusals are raised here."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    child = context.Process(target=_call, args=[theirs, function], daemon=True)
    child.start()
    theirs.close()
    try:
        ours.send(arguments)
        if not ours.poll(SECONDS):
            raise Unreadable(TOO_SLOW)
        answer = ours.recv()
    except (EOFError, ConnectionError):
        logger.error("parser=%s died", function)
        raise Unreadable(CRASHED) from None
    finally:
        ours.close()
        child.kill()
        child.join()
    if isinstance(answer, Refused):
        raise answer
    return answer


def _call(parent: Connection, function: str) -> None:
    os.nice(5)
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    arguments = parent.recv()
    try:
        parent.send(pkgutil.resolve_name(function)(*arguments))
    except Refused as refusal:
        parent.send(refusal)
    except Exception as error:
        # Without its text or traceback, which may quote the file.
        logger.error("parser=%s failed=%s", function, type(error).__name__)
        parent.send(Unreadable(CRASHED))
