"""How much of the evidence for a question about a long history reaches the model."""

import argparse
import re
from pathlib import Path
from statistics import mean

from django.conf import settings

from benchmarks import datasets
from benchmarks.sandbox import add_postgres_option, index_everything, sandbox, user_with

ROWS = {
    "layered-2048": "`layered`, 2,048 recall tokens",
    "layered-1024": "`layered`, 1,024 recall tokens",
    "layered-512": "`layered`, 512 recall tokens",
    "words-2048": "`layered`, 2,048, no embedding model",
    "last-messages": "the last 20 messages",
    "last-tokens": "the last 2,048 tokens",
    "nearest-vectors": "nearest vectors, 2,048 tokens",
}
RUN_LENGTH = 6
ENOUGH_RUNS = 0.8


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def share_found(evidence: list[str], prompt: str) -> float:
    """A message is found if 80% of its six-word runs stand in the prompt."""
    sent = f" {' '.join(words_of(prompt))} "

    def is_found(words: list[str]) -> bool:
        starts = range(max(len(words) - RUN_LENGTH, 0) + 1)
        runs = [" ".join(words[start : start + RUN_LENGTH]) for start in starts]
        return mean(f" {run} " in sent for run in runs) >= ENOUGH_RUNS

    return mean(is_found(words_of(message)) for message in evidence)


def measure(row: str, histories: list[datasets.History]) -> float:
    from benchmarks.contenders import CONTENDERS

    scores = []
    for history in histories:
        prompts = CONTENDERS[row](history)
        for question, prompt in zip(history.questions, prompts, strict=True):
            scores.append(share_found(question.evidence, prompt))
    return mean(scores)


def fetch_embedder() -> None:
    from conversations.inference.clients import ollama_client
    from conversations.inference.preparation import installed
    from conversations.llm.downloads import download

    if (model := settings.ADVISOR_EMBED_MODEL) and not installed(model):
        download(ollama_client(), model, lambda detail, percent: None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds locomo/N.json and beam/N/chat.json")
    parser.add_argument("--data-dir", type=Path, help="keep the database here between runs")
    parser.add_argument("--only", choices=ROWS, action="append", help="run this row; repeatable")
    add_postgres_option(parser)
    options = parser.parse_args()
    sets = {name: found for name, found in datasets.read(options.folder).items() if found}
    if not sets:
        parser.error(f"{options.folder} holds neither locomo/N.json nor beam/N/chat.json.")

    with sandbox(options.data_dir, options.postgres):
        fetch_embedder()
        for histories in sets.values():
            for history in histories:
                user_with(history.name, history.conversations)
        index_everything()
        headings = [f"{name} ({sum(len(h.questions) for h in sets[name])})" for name in sets]
        print("| Evidence recall |", " | ".join(headings), "|")
        print("|---" * (len(sets) + 1) + "|")
        for row in options.only or ROWS:
            cells = [f"{measure(row, histories):.1%}" for histories in sets.values()]
            print("|", " | ".join([ROWS[row], *cells]), "|", flush=True)


if __name__ == "__main__":
    main()
