import argparse
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from benchmarks.accounts import create_accounts
from benchmarks.first_token.talking import Talker, Typist, Wait
from conversations.llm.ollama import server_url
from tests.support.browser import chromium
from tests.support.stack import Stack

MESSAGES = Path(__file__).with_name("messages.txt").read_text().splitlines()
SETTINGS = {
    "ADVISOR_MODEL": "hf:HuggingFaceTB/SmolLM2-135M-Instruct",
    "ADVISOR_EMBED_MODEL": "hf:sentence-transformers/all-MiniLM-L6-v2",
    "ADVISOR_REPLY_TOKENS": "160",
}
WINDOW = {"policy": "messages", "maxMessages": 20}
SHARED_TURNS = 5
COUNTS = (
    "print(Message.objects.filter(role='user', read_for_facts=False).count(),"
    " Fact.objects.count(), Summary.objects.count())"
)


@contextmanager
def running(ollama: str, **settings: str) -> Iterator[Stack]:
    with (
        TemporaryDirectory() as folder,
        Stack(Path(folder), OLLAMA_HOST=ollama, **SETTINGS, **settings) as stack,
    ):
        stack.run("prepare_models", check=True)
        yield stack


def sliding(ollama: str, texts: list[str]) -> list[Wait]:
    """Nothing runs between its turns, so it needs no pauses. It starts on a warm cache too."""
    with running(ollama, ADVISOR_WARMING="false") as stack:
        user = Talker(stack, create_accounts(stack, 1)[0], pause=0)
        for conversation in (texts[:1], texts):
            user.start(memory=WINDOW, temporary=True)
            waits = user.talk(conversation)
        return waits


def typed(typist: Typist, texts: list[str]) -> list[Wait]:
    typist.import_a_past()
    with sync_playwright() as playwright:
        typist.open(playwright.chromium.launch(executable_path=chromium()))
        return typist.talk(texts)


def taking_turns(users: list[Talker], texts: list[str]) -> list[Wait]:
    """Each goes on with their own long conversation, half a pause after the other's reply."""
    sent = []
    for text in texts:
        for user in users:
            time.sleep(user.pause / 2)
            sent.append(user.send(text))
    return users[0].waits(sent)


def row(name: str, waits: list[Wait], window: list[Wait]) -> str:
    for number, (wait, beside) in enumerate(zip(waits, window, strict=True), 1):
        seconds = f"{wait.seconds:.2f} s against {beside.seconds:.2f} s"
        print(f"{name}, {number}: {seconds}, {wait.recalled_tokens} tokens recalled", flush=True)
    ours, theirs = [wait.seconds for wait in waits], mean(wait.seconds for wait in window)
    times = [f"{seconds:.2f} s" for seconds in (mean(ours), median(ours), max(ours), theirs)]
    return f"| {name} | {len(ours)} | {' | '.join(times)} | {theirs / mean(ours):.1f} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.first_token")
    add = parser.add_argument
    add("ollama", type=server_url, help="one that was started with this OLLAMA_NUM_PARALLEL")
    add("--turns", type=int, default=len(MESSAGES), help=f"two users share the last {SHARED_TURNS}")
    add("--pause", type=float, default=10, help="seconds of reading before each message")
    options = parser.parse_args()
    ollama, texts = options.ollama, MESSAGES[: options.turns]
    if len(texts) <= SHARED_TURNS:
        parser.error(f"--turns must be more than {SHARED_TURNS}.")
    alone, shared = slice(-SHARED_TURNS), slice(-SHARED_TURNS, None)

    window = sliding(ollama, texts)
    with running(ollama) as stack:
        first, second = create_accounts(stack, 2)
        waits = typed(Typist(stack, first, options.pause), texts[alone])
        rows = [row("typed in a browser", waits, window[alone])]
        users = [Talker(stack, account, options.pause) for account in (second, first)]
        users[0].import_a_past()
        rows.append(row("sent whole", users[0].talk(texts[alone]), window[alone]))
        twice = [wait for wait in window[shared] for _ in users]
        rows.append(row("two users taking turns", taking_turns(users, texts[shared]), twice))
        unread, facts, summaries = stack.run("shell", "-v0", "-c", COUNTS).stdout.split()
    print("\n| Messages | Count | Mean | Median | Worst | The window's mean | Times sooner |")
    print("|---" * 7 + "|", *rows, sep="\n")
    print(f"\n{facts} facts and {summaries} summaries were written. Messages unread: {unread}.")


main()
