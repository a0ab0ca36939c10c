"""What a poll costs as its reply grows, and what an export of a long history costs."""

import re
import time
from statistics import median
from typing import TYPE_CHECKING

from asgiref.sync import async_to_sync
from django.test import Client
from django.urls import reverse
from httpx import ASGITransport, AsyncClient

from benchmarks.sandbox import sandbox, user_with
from benchmarks.synthetic import MESSAGES_PER_CONVERSATION, Writer

if TYPE_CHECKING:
    from django.contrib.auth.models import User

CHARACTERS = (500, 5000, 20_000)
POLLS = 30
EXPORTED_MESSAGES = 20_000


@async_to_sync
async def fetch(client: Client, address: str) -> str:
    from advisor_site.asgi import application

    cookies = {"sessionid": client.cookies["sessionid"].value}
    async with AsyncClient(transport=ASGITransport(application), cookies=cookies) as http:
        return (await http.get(f"http://localhost{address}")).raise_for_status().text


def poll_milliseconds(user: "User", client: Client, text: str) -> float:
    """Of processor time, for a reply that gains a word between polls."""
    from conversations.replies import lifecycle
    from conversations.services import chat, conversations

    chat.send(conversations.start(user), "Hello")
    reply = lifecycle.take_next()
    assert reply
    page, times = fetch(client, f"{reverse('poll', args=[reply.pk])}?seen=99"), []
    for words in range(POLLS):
        lifecycle.write(reply, content=text + " more" * words)
        began = time.process_time()
        page = fetch(client, re.findall('data-poll="([^"]+)"', page)[0])
        times.append(time.process_time() - began)
    chat.stop(reply)
    return median(times) * 1000


def main() -> None:
    writer = Writer(seed=1)
    with sandbox():
        count = EXPORTED_MESSAGES // MESSAGES_PER_CONVERSATION
        user = user_with("reader", [writer.conversation(number) for number in range(count)])
        client = Client(SERVER_NAME="localhost")
        client.force_login(user)
        print("| A poll at |", *(f"{length:,} characters |" for length in CHARACTERS))
        print("|---" * (len(CHARACTERS) + 1) + "|")
        for name, gap in ("in paragraphs", "\n\n"), ("in one paragraph", " "):
            text = gap.join(writer.text(30, 70) for _ in range(200))
            costs = [poll_milliseconds(user, client, text[:length]) for length in CHARACTERS]
            print(f"| {name} |", *(f"{cost:.1f} ms |" for cost in costs))
        began = time.perf_counter()
        size = len(fetch(client, reverse("export_json")))
        seconds = time.perf_counter() - began
        print(f"\nExporting {EXPORTED_MESSAGES:,} messages, {size / 1e6:.1f} MB: {seconds:.2f} s")


if __name__ == "__main__":
    main()
