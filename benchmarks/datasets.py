"""LoCoMo and BEAM, from their publishers' formats to conversations and questions."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

ADVERSARIAL = 5  # LoCoMo's category of questions that have no answer


@dataclass(frozen=True)
class Question:
    text: str
    evidence: list[str]


@dataclass(frozen=True)
class History:
    """All that one user has said, in the import format, and what is asked about it."""

    name: str
    conversations: list[dict[str, Any]]
    questions: list[Question]


def read(folder: Path) -> dict[str, list[History]]:
    return {
        "LoCoMo": [locomo(path) for path in sorted(folder.glob("locomo/*.json"))],
        "BEAM": [beam(path.parent) for path in sorted(folder.glob("beam/*/chat.json"))],
    }


def locomo(path: Path) -> History:
    data = json.loads(path.read_bytes())
    conversations, texts = [], {}
    for session in filter(re.compile(r"session_\d+").fullmatch, data):
        messages = []
        for line in data[session]:
            photo = f" [photo: {line['blip_caption']}]" if line.get("blip_caption") else ""
            text = texts[line["dia_id"]] = f"{line['speaker']}: {line['text']}{photo}"
            messages.append(("user" if line["speaker"] == data["speaker_a"] else "assistant", text))
        date = data[f"{session}_date_time"]
        conversations.append(_conversation(session, messages, date, "%I:%M %p on %d %B, %Y"))
    questions = []
    for item in data["qa"]:
        ids = re.findall(r"D\d+:\d+", " ".join(item["evidence"]))
        if item["category"] != ADVERSARIAL and ids and all(each in texts for each in ids):
            questions.append(Question(item["question"], [texts[i] for i in dict.fromkeys(ids)]))
    return History(f"locomo-{path.stem}", conversations, questions)


def beam(folder: Path) -> History:
    conversations, said = [], {}
    for batch in json.loads((folder / "chat.json").read_bytes()):
        lines = [line for turn in batch["turns"] for line in turn]
        messages = []
        for line in lines:
            text = line["content"].partition(" ->->")[0]
            messages.append((line["role"], text))
            if line["role"] == "user":
                said[line["id"]] = text
        title, date = f"batch_{batch['batch_number']}", lines[0]["time_anchor"]
        conversations.append(_conversation(title, messages, date, "%B-%d-%Y"))
    kinds = json.loads((folder / "probing_questions/probing_questions.json").read_bytes())
    questions = []
    for item in [item for items in kinds.values() for item in items]:
        if ids := sorted(said.keys() & _numbers_in(item.get("source_chat_ids"))):
            questions.append(Question(item["question"], [said[i] for i in ids]))
    return History(f"beam-{folder.name}", conversations, questions)


def _conversation(
    title: str, messages: list[tuple[str, str]], date: str, date_format: str
) -> dict[str, Any]:
    at = datetime.strptime(date, date_format).replace(tzinfo=UTC).isoformat()
    return {
        "title": title,
        "messages": [{"role": role, "content": text, "createdAt": at} for role, text in messages],
    }


def _numbers_in(value: Any) -> Iterator[int]:
    if isinstance(value, int):
        yield value
    elif value:
        for part in value.values() if isinstance(value, dict) else value:
            yield from _numbers_in(part)
