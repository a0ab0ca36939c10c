"""HTTP as every model client needs it, and reading a stream from blocking code."""

import asyncio
import ssl
import time
from collections.abc import AsyncIterator, Callable, Generator, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import cache

import httpx
from httpx_sse import SSEError

from conversations.llm.errors import CutOff, Rejected, Silent, Unreachable
from conversations.llm.messages import Event

CONNECT_SECONDS = 5
QUICK_CALL_SECONDS = 10
LONGEST_QUEUE_SECONDS = 300


@cache
def tls_context() -> ssl.SSLContext:
    """Shared, because loading the certificates would add to the wait for every reply."""
    return httpx.create_ssl_context()


def timeout(silence: float | None) -> httpx.Timeout:
    return httpx.Timeout(silence, connect=CONNECT_SECONDS)


@contextmanager
def as_model_errors(silence: float) -> Iterator[None]:
    try:
        yield
    except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
        raise Unreachable from error
    except (httpx.TimeoutException, TimeoutError) as error:
        raise Silent(silence) from error
    except (SSEError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise Rejected("its answer was not in the expected format") from error
    except httpx.RequestError as error:
        raise CutOff from error


class Hearing:
    """When a server last sent anything. While it answers others, a call that waits is queued."""

    def __init__(self) -> None:
        self._heard_at = 0.0

    @asynccontextmanager
    async def watch(self, silence: float) -> AsyncIterator[Callable[[], None]]:
        """Raises TimeoutError after that much silence. Call what it yields for all that arrives."""
        began_at, own = time.monotonic(), 0.0

        def heard() -> None:
            nonlocal own
            own = self._heard_at = time.monotonic()

        def seconds_left() -> float:
            queued_until = min(max(self._heard_at, began_at), began_at + LONGEST_QUEUE_SECONDS)
            return (own or queued_until) + silence - time.monotonic()

        async def end_when_silent() -> None:
            while (seconds := seconds_left()) > 0:
                await asyncio.sleep(seconds)
            limit.reschedule(0)

        async with asyncio.timeout(None) as limit:
            watching = asyncio.create_task(end_when_silent())
            try:
                yield heard
            finally:
                watching.cancel()


def in_batches(stream: AsyncIterator[Event], seconds: float) -> Generator[list[Event]]:
    """Yield what arrived in each interval, which is an empty list while the model is silent.

    The caller thus gets regular chances to save, to show that it is alive, and to give up.
    Closing the generator closes the connection, which is what makes a server stop generating.
    A blocking read could not be interrupted like that, hence the event loop.
    """
    arrived: list[Event] = []

    async def read() -> None:
        async for event in stream:
            arrived.append(event)

    with asyncio.Runner() as runner:
        reading = runner.get_loop().create_task(read())
        while not reading.done():
            runner.run(asyncio.wait([reading], timeout=seconds))
            error = reading.exception() if reading.done() else None
            batch, arrived[:] = list(arrived), []
            yield batch
            if error:
                raise error
