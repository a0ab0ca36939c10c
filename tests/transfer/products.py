"""Small exports in other products' shapes."""

import io
import json
import zipfile

BEGAN = 1_700_000_000


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, bytes) else json.dumps(content))
    return data.getvalue()


def node(role, *parts, kind="text", **fields):
    return {"author": {"role": role}, "content": {"content_type": kind, "parts": parts}, **fields}


def picture(text):
    return node("user", {"content_type": "image_asset_pointer"}, text, kind="multimodal_text")


def chatgpt(*messages, **fields):
    """Plain texts take turns. Each node's key is its place."""
    mapping = {"root": {"message": None, "parent": None}}
    chat = {"id": "a", "title": "Trip", "create_time": BEGAN, "mapping": mapping}
    return branched(chat, "root", *messages, prefix="") | fields


def branched(chat, parent, *messages, prefix="b"):
    """The same chat, gone on from `parent`."""
    mapping = dict(chat["mapping"])
    for n, given in enumerate(messages):
        follows = (mapping[parent]["message"] or node("assistant"))["author"]["role"]
        role = "assistant" if follows == "user" else "user"
        message = node(role, given) if isinstance(given, str) else given
        dated = {"create_time": BEGAN + len(mapping), **message}
        mapping[f"{prefix}{n}"] = {"message": dated, "parent": parent}
        parent = f"{prefix}{n}"
    return chat | {"mapping": mapping, "current_node": parent}


def claude(*messages, **fields):
    dated = [
        {"uuid": str(n), "sender": ["human", "assistant"][n % 2], "text": ""}
        | {"created_at": f"2024-03-01T10:00:0{n}Z"}
        | ({"text": message} if isinstance(message, str) else message)
        for n, message in enumerate(messages)
    ]
    return {"uuid": "a", "name": "Trip", "chat_messages": dated, **fields}


def open_webui(*messages, **fields):
    nodes = {
        str(n): {"parentId": str(n - 1) if n else None, "role": ["user", "assistant"][n % 2]}
        | {"timestamp": BEGAN + n}
        | ({"content": message} if isinstance(message, str) else message)
        for n, message in enumerate(messages)
    }
    history = {"messages": nodes, "currentId": str(len(nodes) - 1)}
    return {"id": "a", "chat": {"title": "Trip", "history": history}, **fields}
