"""What must be true after any run of faults."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from benchmarks.chaos.people import MARK, Person, answer, question

Row = dict[str, Any]


def broken_in_storage(people: list[Person], rows: list[Row]) -> Iterator[str]:
    """`rows` are all stored messages, including those that a Retry replaced."""
    questions = [row for row in rows if row["role"] == "user"]
    times_stored = Counter(row["content"] for row in questions)
    places = {row["content"]: (row["conversation"], row["turn"]) for row in questions}
    answers: dict[tuple[str, int], list[str]] = {place: [] for place in places.values()}
    for row in rows:
        if row["status"] in {"queued", "streaming"}:
            yield f"Stuck: reply {row['id']} is still {row['status']}."
        elif row["role"] == "assistant" and row["status"] == "done":
            answers.setdefault((row["conversation"], row["turn"]), []).append(row["content"])

    texts = {row["id"]: row["content"] for row in rows}
    for person in people:
        for mark in person.accepted:
            if (times := times_stored[question(mark)]) != 1:
                yield f"Lost or repeated: {mark} is stored {times} times."
            elif (given := answers[places[question(mark)]]) != ["".join(answer(mark))]:
                yield f"Not answered exactly once: {mark} has {given}."
        for reply, shown in person.shown.items():
            if not texts.get(reply, "").startswith(shown.strip()):
                yield f"Lost: reply {reply} showed {shown!r}, which was not kept."


def broken_in_prompts(requests: list[Row]) -> Iterator[str]:
    for request in requests:
        if len(users := set(MARK.findall(json.dumps(request)))) > 1:
            yield f"Mixed: one prompt has text of users {', '.join(sorted(users))}."
