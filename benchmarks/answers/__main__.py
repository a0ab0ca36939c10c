import argparse
import io
import logging
import os
from importlib import import_module
from pathlib import Path

import httpx
from django.core.management import call_command
from django.utils import timezone

from benchmarks.answers.cases import KINDS, Case, load, path_of
from benchmarks.answers.proxy import PATIENCE_SECONDS, Proxy
from benchmarks.answers.report import Report
from benchmarks.sandbox import sandbox
from conversations.llm.ollama import local_name, server_url

MODEL = "hf:HuggingFaceTB/SmolLM2-1.7B-Instruct"
EMBEDDER = "hf:sentence-transformers/all-MiniLM-L6-v2"


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.answers")
    add = parser.add_argument
    add("ollama", type=server_url, help="the address of a running Ollama")
    add("--cases", type=path_of, default="tuning", help="a name in cases/, or a file")
    add("--kind", choices=KINDS, action="append", help="only this kind; may be repeated")
    add("--only", metavar="NAME", action="append", help="only this case; may be repeated")
    add("--way", choices=["advisor", "plain"], default="advisor")
    add("--model", default=MODEL)
    add("--embedder", default=EMBEDDER, help="empty for words alone")
    add("--reply-tokens", type=int, default=120)
    add("--cache", type=Path, metavar="DIR", help="keep the models' answers here, by request")
    add("--no-chat", action="store_true", help="no chat model: scores cards and drafts")
    add("--reveal", action="store_true", help="print the failures of unseen cases too")
    return parser.parse_args()


def chosen_cases(options: argparse.Namespace) -> list[Case]:
    try:
        cases = load(options.cases)
    except (OSError, ValueError) as error:
        raise SystemExit(f"{options.cases} cannot be read: {error}") from None
    cases = [
        case
        for case in cases
        if case.kind in (options.kind or KINDS)
        and case.name in (options.only or [case.name])
        and not (options.way == "plain" and case.kind in ("facts", "ledger", "claims"))
        and not (options.no_chat and case.kind == "recall")
    ]
    if not cases:
        raise SystemExit("No case matches. Check --kind and --only.")
    return cases


def require(ollama: httpx.Client, model: str) -> None:
    try:
        shown = ollama.post("/api/show", json={"model": local_name(model)})
    except httpx.TransportError:
        raise SystemExit(f"No Ollama answers at {ollama.base_url}.") from None
    if shown.is_error:
        raise SystemExit(f"Ollama lacks {model}. Get it with `advisor prepare_models`.")


def main() -> None:
    options = parse_options()
    cases, report = chosen_cases(options), Report(options.way)
    explains = options.reveal or not options.cases.stem.endswith("unseen")
    proxy = Proxy(options.ollama, options.cache, chats=not options.no_chat)
    for model in filter(None, [options.model, options.embedder]):
        require(proxy.ollama, model)
    os.environ.update(
        OLLAMA_HOST=proxy.url,
        ADVISOR_MODEL=options.model,
        ADVISOR_EMBED_MODEL=options.embedder,
        ADVISOR_REPLY_TOKENS=str(options.reply_tokens),
        # The proxy is silent until it has a whole answer, and nobody types meanwhile.
        ADVISOR_TIMEOUT=f"{PATIENCE_SECONDS}s",
        ADVISOR_WARMING="false",
    )
    logging.disable(logging.INFO)
    with proxy.running(), sandbox():
        call_command("prepare_models", stdout=io.StringIO())
        way = import_module(f"benchmarks.answers.{options.way}")
        for case in cases:
            lines = report.add(case, way.play(case, proxy.clock), timezone.localdate())
            if lines and explains:
                print(f"{case.kind}.{case.name}: {case.words!r}", *lines, sep="\n    ", flush=True)
    print(f"\n{report.table()}")


main()
