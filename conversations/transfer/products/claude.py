"""Claude: `chat_messages` of content blocks. Only newer exports say which answers which."""

import re
from collections import Counter
from typing import Any

from conversations.transfer.products.chat import Chat, Json, LeftOut, Said, chat, in_a_row

NAME = "Claude"

ROLES = {"human": "user"}
PARENT = "parent_message_uuid"
# What stands for a tool's block in a message's plain `text`.
PLACEHOLDER = re.compile(r"```\nThis block is not supported on your current device yet\.\n```\n*")
IMAGE_NAME = re.compile(r"\.(png|jpe?g|gif|webp|heic)$", re.IGNORECASE)
BLOCKS = {
    "image": LeftOut.IMAGES,
    "document": LeftOut.ATTACHMENTS,
    "tool_use": LeftOut.TOOLS,
    "tool_result": LeftOut.TOOLS,
}


def recognises(given: Json) -> bool:
    return "chat_messages" in given


def convert(given: Json, skipped: Counter[LeftOut]) -> Chat:
    messages = given["chat_messages"] or []
    last_seen = given.get("current_leaf_message_uuid")
    nodes: dict[Any, Json] = {message.get("uuid"): message for message in messages}
    if None in nodes or not any(message.get(PARENT) in nodes for message in messages):
        nodes, last_seen = in_a_row(messages, PARENT), len(messages) - 1
    return chat(
        nodes,
        _read,
        PARENT,
        last_seen,
        skipped,
        session_id=given.get("uuid") and f"claude:{given['uuid']}",
        title=given.get("name"),
        created_at=given.get("created_at") or None,
        last_active_at=given.get("updated_at") or None,
        pinned=bool(given.get("is_starred")),
    )


def _read(message: Json) -> Said:
    said = Said(ROLES.get(message["sender"], message["sender"]), message.get("created_at"))
    for block in message.get("content") or []:
        kind = block.get("type")
        if kind in {"text", "voice_note"}:
            said.texts.append(block.get("text") or "")
        elif kind == "thinking":
            said.thoughts.append(block.get("thinking") or "")
        elif kind == "tool_use" and block.get("name") == "artifacts":
            said.left_out.append(LeftOut.ARTIFACTS)
        elif kind != "token_budget":
            said.left_out.append(BLOCKS.get(kind, LeftOut.OTHER))
    if not any(said.texts) and not said.thoughts:  # The plain text repeats the thoughts.
        said.texts = [message.get("text") or ""]
    said.texts = [PLACEHOLDER.sub("", text) for text in said.texts]
    attached = [each.get("file_name") or "" for each in message.get("attachments") or []]
    uploaded = [each.get("file_name") or "" for each in message.get("files") or []]
    for name in attached + [name for name in uploaded if name not in attached]:
        said.left_out.append(LeftOut.IMAGES if IMAGE_NAME.search(name) else LeftOut.ATTACHMENTS)
    return said
