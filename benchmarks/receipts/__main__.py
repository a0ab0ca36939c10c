"""Read the receipts in a folder, each in a new process, and compare with its answers.tsv.

The columns are file, merchant, date, total and, if known, currency.
"""

import argparse
import csv
import os
import re
import statistics
import time
from collections import Counter, defaultdict
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

from conversations.features.expenses.scanning.scan import Scan
from conversations.files.apart import apart
from conversations.finance.spelling import fold

ENGINES = {
    "rapidocr": "conversations.features.expenses.scanning.reading:read",
    "tesseract": "benchmarks.receipts.tesseract:read",
}


def verdict(field: str, scan: Scan, answer: str) -> str:
    if not (found := getattr(scan, field)):
        return "empty"
    if field == "merchant":  # With or without its legal form.
        ours, theirs = (re.sub(r"\W", "", fold(name)) for name in (found, answer))
        is_right = ours in theirs or theirs in ours
    else:
        is_right = found == Decimal(answer) if field == "total" else str(found) == answer
    return "right" if is_right else "wrong"


def children_seconds() -> float:
    return os.times().children_user + os.times().children_system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--engine", choices=ENGINES, default="rapidocr")
    options = parser.parse_args()
    with (options.folder / "answers.tsv").open(newline="") as file:
        receipts = list(csv.DictReader(file, delimiter="\t"))
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    seconds, today = defaultdict(list), datetime.now(UTC).date()
    for answers in receipts:
        name = answers.pop("file")
        wall, processor = time.perf_counter(), children_seconds()
        scan = apart(ENGINES[options.engine], (options.folder / name).read_bytes(), today, "USD")
        seconds["wall"].append(time.perf_counter() - wall)
        seconds["CPU"].append(children_seconds() - processor)
        for field, answer in answers.items():
            outcome = verdict(field, scan, answer)
            counts[field][outcome] += 1
            if outcome != "right":
                print(f"{name}: {field} is {answer}, read as {getattr(scan, field) or 'nothing'}")
    for field, count in counts.items():
        print(f"{field}: {count['right']} right, {count['wrong']} wrong, {count['empty']} empty")
    for clock, times in seconds.items():
        print(f"{clock}: median {statistics.median(times):.1f} s, longest {max(times):.1f} s")


if __name__ == "__main__":
    main()
