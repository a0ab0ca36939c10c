"""How long a prompt takes to build, beyond the embedding call, as a history grows."""

import argparse
import os
import time
from itertools import islice
from statistics import median, quantiles
from typing import TYPE_CHECKING, Any
from unittest.mock import patch

from benchmarks.sandbox import add_postgres_option, index_everything, sandbox, user_with
from benchmarks.synthetic import MESSAGES_PER_CONVERSATION, Writer, embedding_server
from conversations.llm.ollama import Ollama

if TYPE_CHECKING:
    from conversations.models import Conversation

QUESTIONS = 40
CONVERSATIONS_PER_FILE = 200


def newest_conversation(name: str, messages: int, seed: int) -> "Conversation":
    """Of a new user with this many messages, all indexed."""
    count = max(messages // MESSAGES_PER_CONVERSATION, 1)
    history = map(Writer(seed).conversation, range(count))
    while file := list(islice(history, CONVERSATIONS_PER_FILE)):
        user = user_with(name, file)
    index_everything()
    return user.conversations.latest("last_active_at")


def milliseconds(conversation: "Conversation") -> list[float]:
    from conversations.services import chat

    embed, writer, times = Ollama.embed, Writer(seed=0), []
    embedding = 0.0

    def timed_embed(*arguments: Any, **options: Any) -> list[list[float]]:
        nonlocal embedding
        began = time.perf_counter()
        vectors = embed(*arguments, **options)
        embedding += time.perf_counter() - began
        return vectors

    with patch.object(Ollama, "embed", timed_embed):
        for question in [writer.text(6, 30) for _ in range(QUESTIONS)]:
            embedding, began = 0.0, time.perf_counter()
            chat.preview(conversation, question)
            times.append((time.perf_counter() - began - embedding) * 1000)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", type=int, default=10_000, help="messages of the first user")
    parser.add_argument("--large", type=int, default=100_000, help="messages of the second")
    add_postgres_option(parser)
    options = parser.parse_args()

    with embedding_server() as url:
        os.environ.update(OLLAMA_HOST=url, ADVISOR_EMBED_MODEL="seeded")
        with sandbox(database_url=options.postgres):
            small = newest_conversation("small", options.small, seed=1)
            alone = milliseconds(small)
            large = newest_conversation("large", options.large, seed=2)
            rows = [
                (options.small, 0, alone),
                (options.small, options.large, milliseconds(small)),
                (options.large, options.small, milliseconds(large)),
            ]
    print("| The user's messages | Other users' | Median | 95th percentile | Median to the first |")
    print("|---|---|---|---|---|")
    for own, others, times in rows:
        middle, slow = median(times), quantiles(times, n=20)[-1]
        ratio = middle / median(alone)
        print(f"| {own:,} | {others:,} | {middle:.0f} ms | {slow:.0f} ms | {ratio:.2f} |")


if __name__ == "__main__":
    main()
