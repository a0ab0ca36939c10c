"""Reading a model's stream from ordinary, blocking code."""

import asyncio
from collections.abc import AsyncIterator, Generator

from conversations.llm.messages import Event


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
