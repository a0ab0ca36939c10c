"""Open WebUI: a `history` of messages, whose text has reasoning and tool calls written into it."""

import html
import re
from collections import Counter

from conversations.transfer.products.chat import Chat, Json, LeftOut, Said, chat, in_a_row

NAME = "Open WebUI"

# No part runs past the next opening, or many that are never closed would take quadratic time.
DETAILS = re.compile(
    r'<details type="(reasoning|tool_calls|code_interpreter)"(?:"[^"<]*"|[^<>"])*+>'
    r"\s*(?:<summary>[^<]*</summary>)?(.*?)(?:</details>\n?|(?=<details type=)|\Z)",
    re.DOTALL,
)
THINKING = re.compile(r"\A\s*<think>(.*?)</think>\s*", re.DOTALL)
QUOTE = re.compile(r"^> ?", re.MULTILINE)


def recognises(given: Json) -> bool:
    inner = given.get("chat", given)
    if not isinstance(inner, dict):
        return False
    if isinstance(history := inner.get("history"), dict):
        return "messages" in history
    return "messages" in inner and ("chat" in given or "models" in inner)


def convert(given: Json, skipped: Counter[LeftOut]) -> Chat:
    inner = given.get("chat", given)
    history = inner.get("history") or {}
    nodes, last_seen = history.get("messages"), history.get("currentId")
    if not nodes:  # The oldest chats have only the list of what was shown.
        shown = inner.get("messages") or []
        nodes, last_seen = in_a_row(shown, "parentId"), len(shown) - 1
    key = given.get("id") or inner.get("id")
    return chat(
        nodes,
        _read,
        "parentId",
        last_seen,
        skipped,
        session_id=key and f"open-webui:{key}",
        title=given.get("title") or inner.get("title"),
        created_at=given.get("created_at") or inner.get("timestamp") or None,
        last_active_at=given.get("updated_at") or None,
        pinned=bool(given.get("pinned")),
        archived=bool(given.get("archived")),
    )


def _read(message: Json) -> Said:
    said = Said(message.get("role"), message.get("timestamp"))
    content = message.get("content") or ""
    if isinstance(content, list):
        said.left_out += [LeftOut.IMAGES for part in content if part.get("type") == "image_url"]
        content = "\n\n".join(_texts(content))
    said.texts = [content]
    if said.role == "assistant":
        said.is_unfinished = message.get("done") is False
        _take_apart(content, said)
        _add_output(message.get("output") or [], said)
    elif said.role == "tool":
        said.left_out.append(LeftOut.TOOLS)
    for file in message.get("files") or []:
        is_image = file.get("type") == "image" or "image/" in (file.get("content_type") or "")
        said.left_out.append(LeftOut.IMAGES if is_image else LeftOut.ATTACHMENTS)
    return said


def _take_apart(content: str, said: Said) -> None:
    for kind, body in DETAILS.findall(content):
        if kind == "reasoning":
            said.thoughts.append(QUOTE.sub("", html.unescape(body).strip()))
        else:
            said.left_out.append(LeftOut.TOOLS)
    said.thoughts += THINKING.findall(content)
    said.texts = DETAILS.split(THINKING.sub("", content))[::3]


def _add_output(items: list[Json], said: Said) -> None:
    """Newer versions write the same as items, and may leave the text empty."""

    def texts(kind: str) -> list[str]:
        chosen = [item for item in items if item.get("type") == kind]
        return [t for item in chosen for t in _texts(item.get("content") or item.get("summary"))]

    said.thoughts = texts("reasoning") or said.thoughts
    if not said.text:
        said.texts = texts("message")
    if LeftOut.TOOLS not in said.left_out:
        calls = [item for item in items if item.get("type") not in {"message", "reasoning"}]
        said.left_out += [LeftOut.TOOLS] * len(calls)


def _texts(parts: list[Json] | None) -> list[str]:
    return [part["text"] for part in parts or [] if part.get("text")]
