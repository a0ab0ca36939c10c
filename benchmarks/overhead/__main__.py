"""What Advisor itself costs in time, bytes and memory, with a model that costs nothing."""

import argparse
from collections.abc import Callable

from benchmarks.overhead import footprint, latency
from benchmarks.overhead.stage import LONG_MESSAGES, Stage

LONG = f"{LONG_MESSAGES:,}-message conversation"


def row(name: str, value: float, target: float, unit: str, decimals: int = 0) -> None:
    met = "yes" if value <= target else "no"
    print(f"| {name} | {value:.{decimals}f} {unit} | {target} {unit} | {met} |", flush=True)


def send(stage: Stage) -> None:
    short, long = latency.sending(stage)
    row("Enter until the model has the request, short conversation", short, 100, "ms")
    row(f"The same in a {LONG} ({long:.0f} ms)", long / short, 1.15, "×", 2)


MEASURES: dict[str, Callable[[Stage], None]] = {
    "launch": lambda s: row("Launch until the first page", footprint.launch_seconds(s), 4, "s", 1),
    "send": send,
    "token": lambda s: row(
        "Token emitted until it is in the page", latency.streaming(s), 120, "ms"
    ),
    "open": lambda s: row(f"Opening a {LONG}", latency.opening(s), 200, "ms"),
    "bytes": lambda s: row("Cold chat page, transferred", footprint.page_kilobytes(s), 100, "KB"),
    "memory": lambda s: row("Idle memory, without Ollama", footprint.idle_mebibytes(s), 270, "MiB"),
    "size": lambda s: row("Installed size", footprint.installed_mebibytes(s), 350, "MiB"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=MEASURES, help="may be repeated")
    names = parser.parse_args().only or MEASURES
    print("| Measure | Median | Target | Met |\n|---|---|---|---|")
    with Stage() as stage:
        for name in names:
            MEASURES[name](stage)


if __name__ == "__main__":
    main()
