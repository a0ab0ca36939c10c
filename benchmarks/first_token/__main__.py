import argparse
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from benchmarks.accounts import create_accounts
from benchmarks.first_token.talking import Talker, Wait
from conversations.llm.ollama import server_url
from tests.support.stack import Stack

MESSAGES = Path(__file__).with_name("messages.txt").read_text().splitlines()
SETTINGS = {
    "ADVISOR_MODEL": "hf:HuggingFaceTB/SmolLM2-135M-Instruct",
    "ADVISOR_EMBED_MODEL": "hf:sentence-transformers/all-MiniLM-L6-v2",
    "ADVISOR_REPLY_TOKENS": "160",
}
WINDOW_TURNS = 10
BREAK_SECONDS = 150
SHARED_TURNS = 3
ARRIVALS = 3
COUNTS = (
    "print(Message.objects.filter(role='user', read_for_facts=True).count(),"
    " Summary.objects.count())"
)


@contextmanager
def talkers(ollama: str, pause: float, **settings: str) -> Iterator[list[Talker]]:
    with (
        TemporaryDirectory() as folder,
        Stack(Path(folder), OLLAMA_HOST=ollama, **SETTINGS, **settings) as stack,
    ):
        stack.run("prepare_models", check=True)
        yield [Talker(stack, account, pause) for account in create_accounts(stack, 3)]


def sliding(ollama: str, texts: list[str]) -> list[Wait]:
    """Nothing runs between its turns, so it needs no pauses. It starts on a warm cache too."""
    with talkers(ollama, 0, ADVISOR_WARMING="false") as (user, *_):
        for conversation in (texts[:1], texts):
            user.start(
                memory={"policy": "messages", "maxMessages": 2 * WINDOW_TURNS}, temporary=True
            )
            waits = user.talk(conversation)
        return waits


def alone(user: Talker, texts: list[str]) -> list[Wait]:
    """With a break halfway, which background work may use."""
    half = len(texts) // 2
    return user.talk(texts[:half]) + user.talk(texts[half:], after=BREAK_SECONDS)


def together(first: Talker, second: Talker) -> list[Wait]:
    """Both go on with the long conversation, half a pause apart."""
    second.copy(first)
    with ThreadPoolExecutor() as threads:
        one = threads.submit(first.talk, MESSAGES[-SHARED_TURNS:])
        other = threads.submit(second.talk, MESSAGES[14:][:SHARED_TURNS], second.pause / 2)
        return one.result() + other.result()


def arrivals(newcomer: Talker, typists: list[Talker]) -> tuple[list[Wait], list[Wait]]:
    """A first message to an idle server, and to one that is reading ahead for another user."""
    idle, busy = [], []
    for number in range(ARRIVALS):
        for replies in (idle, busy):
            newcomer.start(temporary=True)
            newcomer.start_typing()  # Keeps chores away.
            time.sleep(4)
            if replies is busy:
                typists[number % len(typists)].start_typing()
                time.sleep(1 + number / ARRIVALS)
            replies.append(newcomer.send(MESSAGES[0]))
    return newcomer.waits(idle), newcomer.waits(busy)


def row(name: str, waits: list[Wait], beside: list[Wait]) -> None:
    if waits:
        ours, theirs = (mean(wait.seconds for wait in each) for each in (waits, beside))
        worst = max(wait.seconds for wait in waits)
        cells = f"{len(waits)} | {ours:.2f} s | {worst:.2f} s | {theirs:.2f} s"
        print(f"| {name} | {cells} | {theirs / ours:.1f} |", flush=True)


def report(layered: list[Wait], window: list[Wait]) -> None:
    pairs = list(zip(layered, window, strict=True))
    print("| Turn | Wait | Prompt | Recalled | Window from | Sliding wait | Sliding prompt |")
    print("|---" * 7 + "|")
    for number, (ours, theirs) in enumerate(pairs, 1):
        cells = [number, f"{ours.seconds:.2f}", *ours[1:], f"{theirs.seconds:.2f}", theirs[1]]
        print("|", " | ".join(map(str, cells)), "|")
    print("\n| Turns | Count | Mean | Worst | Sliding window's mean | Times sooner |")
    print("|---" * 6 + "|")
    plain = [pair for pair in pairs if not pair[0].recalled_tokens]
    for name, chosen in {
        "that recall nothing": plain,
        "the same, once the window slides": [p for p in pairs[WINDOW_TURNS:] if p in plain],
        "that carry recalled text": [pair for pair in pairs if pair not in plain],
        "all": pairs,
    }.items():
        row(name, [ours for ours, _ in chosen], [theirs for _, theirs in chosen])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.first_token")
    parser.add_argument("ollama", type=server_url, help="the address of a running Ollama")
    parser.add_argument("--turns", type=int, default=len(MESSAGES))
    parser.add_argument("--pause", type=float, default=20, help="seconds before each message")
    options = parser.parse_args()
    texts = MESSAGES[: options.turns]

    window = sliding(options.ollama, texts)
    with talkers(options.ollama, options.pause) as (first, second, newcomer):
        report(alone(first, texts), window)
        read, summaries = first.stack.run("shell", "-v0", "-c", COUNTS).stdout.split()
        row("two users at once", together(first, second), window[-SHARED_TURNS:])
        idle, busy = (mean(w.seconds for w in each) for each in arrivals(newcomer, [first, second]))
    print(f"\nAlone, {read} messages were read for facts and {summaries} summaries written.")
    print(f"A newcomer waited {idle:.2f} s on an idle server, and {busy:.2f} s during warming.")


main()
