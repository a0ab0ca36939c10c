"""ChatGPT: a `mapping` of nodes, with hidden ones between those that the user saw."""

import re
from collections import Counter

from conversations.transfer.products.chat import Chat, Json, LeftOut, Said, chat

NAME = "ChatGPT"

# Citations and widgets, in private characters or in brackets, which its own pages replace.
MARKER = re.compile("( ?)(\ue200[^\ue200\ue201]*\ue201|【[^【】†]*†[^【】]*】|[\ue200-\ue206])")
ENTITY = re.compile('\ue200[a-z_]*entity\ue202\\["[^"]*", ?"([^"]*)"')
LINK = re.compile("\ue200(?:url|link_title)\ue202([^\ue201\ue202]*)(?:\ue202(http[^\ue201]*))?")
NEVER_SHOWN = {"reasoning_recap", "user_editable_context", "model_editable_context"}


def recognises(given: Json) -> bool:
    return "mapping" in given and not given.keys().isdisjoint({"current_node", "title", "id"})


def convert(given: Json, skipped: Counter[LeftOut]) -> Chat:
    key = given.get("conversation_id") or given.get("id")
    return chat(
        given["mapping"],
        _read,
        "parent",
        given.get("current_node"),
        skipped,
        session_id=key and f"chatgpt:{key}",
        title=given.get("title"),
        created_at=given.get("create_time") or None,
        last_active_at=given.get("update_time") or None,
        pinned=bool(given.get("is_starred") or given.get("pinned_time")),
        archived=bool(given.get("is_archived")),
    )


def _read(node: Json) -> Said:
    message = node.get("message") or {}
    content, details = message.get("content") or {}, message.get("metadata") or {}
    role, kind = (message.get("author") or {}).get("role"), content.get("content_type", "text")
    said = Said(role, message.get("create_time"))
    parts = content.get("parts") or []
    objects = [part for part in parts if isinstance(part, dict)]
    images = sum(part.get("content_type") == "image_asset_pointer" for part in objects)
    said.left_out += [LeftOut.IMAGES] * images
    recipient = message.get("recipient") or "all"
    if recipient.startswith("canmore."):
        said.left_out.append(LeftOut.ARTIFACTS)
    elif role == "tool" or recipient != "all":
        said.left_out.append(LeftOut.TOOLS)
    elif kind == "thoughts":
        said.thoughts = [each.get("content") or "" for each in content.get("thoughts") or []]
    elif kind in NEVER_SHOWN or details.get("is_visually_hidden_from_conversation"):
        pass
    elif kind in {"text", "multimodal_text"}:
        texts = [part.get("text") if isinstance(part, dict) else part for part in parts]
        said.texts = [text for text in texts if text]
        said.left_out += [LeftOut.ATTACHMENTS] * _attachments(details, objects)
    else:
        said.left_out.append(LeftOut.TOOLS if kind == "code" else LeftOut.OTHER)
    if role == "assistant":
        said.texts = [MARKER.sub(_shown, text) for text in said.texts]
        said.is_unfinished = message.get("status") == "in_progress"
    return said


def _attachments(details: Json, parts: list[Json]) -> int:
    """Files and recordings. An attached image is also a part, and is counted as that."""
    kinds = [each.get("mime_type") or "" for each in details.get("attachments") or []]
    recordings = sum(
        "audio_" in part.get("content_type", "") for part in parts if "text" not in part
    )
    return recordings + sum(not kind.startswith("image/") for kind in kinds)


def _shown(match: re.Match[str]) -> str:
    space, marker = match.groups()
    if entity := ENTITY.match(marker):
        return space + entity[1]
    if link := LINK.match(marker):
        return space + (f"[{link[1]}]({link[2]})" if link[2] else link[1])
    return space if len(marker) == 1 else ""
