import io
import json

import pytest
from django.core.management import CommandError, call_command

from conversations.errors import Refused
from conversations.memory.stored import index
from conversations.models import Conversation, Message
from conversations.services import chat, conversations, search, transfer, versions
from conversations.transfer import parsing, streaming, unpacking
from tests.transfer.conftest import body_of, exported, file_of, imported, talk, texts_in
from tests.transfer.products import (
    BEGAN,
    branched,
    chatgpt,
    claude,
    node,
    open_webui,
    picture,
    zipped,
)

EACH = pytest.mark.parametrize("product", [chatgpt, claude, open_webui])


def read(file):
    """The texts and the reasoning of each message, and what was left out."""
    data = file if isinstance(file, bytes) else json.dumps(file).encode()
    export = parsing.Export(io.BytesIO(data))
    messages = [message for entry in export.conversations for message in entry.messages]
    said = [(m.content, m.reasoning) if m.reasoning else m.content for m in messages]
    return said, +export.skipped


def test_chatgpt_shows_what_the_user_saw():
    hidden = {"is_visually_hidden_from_conversation": True}
    thoughts = {"content_type": "thoughts", "thoughts": [{"content": "Hm"}]}
    cited = (
        'See \ue200entity\ue202["city","Lyon","France"]\ue201. \ue200cite\ue202turn0search1\ue201'
    )
    spoken = {"content_type": "audio_transcription", "text": "Thanks"}
    file = chatgpt(
        node("system", "Be brief"),
        node("user", "About me", metadata=hidden),
        picture("Where?"),
        node("assistant") | {"content": thoughts},
        node("assistant", "search(city)", recipient="web"),
        node("tool", "Results"),
        node("assistant", cited + "【3†source】"),
        node("user", spoken, {"content_type": "audio_asset_pointer"}, kind="multimodal_text"),
    )
    file = branched(file, "2", "Nowhere") | {"current_node": "7"}

    assert read([file]) == (
        ["Where?", ("See Lyon.", "Hm"), "Thanks"],
        {"images": 1, "tools": 2, "attachments": 1, "branches": 1},
    )


def test_claude_shows_what_the_user_saw():
    blocks = [
        {"type": "thinking", "thinking": "Hm"},
        {"type": "text", "text": "One"},
        {"type": "tool_use", "name": "artifacts"},
        {"type": "tool_result"},
        {"type": "text", "text": "Two"},
    ]
    question = {"text": "Why?", "files": [{"file_name": "a.PNG"}], "attachments": [{}]}

    assert read([claude(question, {"content": blocks, "text": "Hm One Two"}), claude()]) == (
        ["Why?", ("One\n\nTwo", "Hm")],
        {"images": 1, "attachments": 1, "artifacts": 1, "tools": 1, "empty": 1},
    )


@pytest.mark.parametrize(("leaf", "reply"), [("1", "First"), (None, "Second")])
def test_claude_branch_is_the_one_named_or_else_the_latest(leaf, reply):
    replies = [
        {"text": text, "sender": "assistant", "parent_message_uuid": "0"}
        for text in ["First", "Second"]
    ]

    file = claude("Why?", *replies, current_leaf_message_uuid=leaf)

    assert read(file) == (["Why?", reply], {"branches": 1})


def test_open_webui_shows_what_the_user_saw():
    written = (
        '<details type="reasoning" done="true">\n<summary>Thought</summary>\n&gt; Hm\n</details>\n'
        '<details type="tool_calls" result="a > b"><summary>Ran</summary></details>\n'
        "<details><summary>Mine</summary>Kept</details>"
    )
    items = [
        {"type": kind, "content": [{"text": text}]}
        for kind, text in [("reasoning", "So"), ("message", "Yes")]
    ]
    file = open_webui(
        "Why?", written, {"content": "And?", "files": [{"type": "image"}]}, {"output": items}
    )
    own_details = "<details><summary>Mine</summary>Kept</details>"

    assert read([file]) == read(file["chat"])
    assert read([file]) == (
        ["Why?", (own_details, "Hm"), "And?", ("Yes", "So")],
        {"tools": 1, "images": 1},
    )


@pytest.mark.parametrize(
    "file",
    [
        chatgpt("Hi", is_starred=True, is_archived=True),
        open_webui("Hi", pinned=True, archived=True, created_at=BEGAN),
    ],
)
def test_the_heading_is_kept(user, file):
    imported(user, [file])

    found = user.conversations.get()
    assert (found.title, found.pinned, found.archived) == ("Trip", True, True)
    assert (found.assistant.slug, found.created_at.timestamp()) == ("general", BEGAN)
    assert found.messages.get().created_at.timestamp() - BEGAN in {0, 1}


@EACH
def test_a_later_export_adds_only_what_is_new(user, outsider, product):
    ids = imported(user, [product("a", "b")])
    assert imported(user, zipped({"any.json": [product("a", "b")]})) == ids

    assert imported(user, [product("a", "b", "c", title="New", name="New")]) == ids

    assert [message.content for message in Message.objects.all()] == ["a", "b", "c"]
    assert imported(outsider, [product("a", "b")]) != ids


def test_a_branch_taken_since_comes_in_as_an_edit(user):
    early = chatgpt("a", "b", "c", "d")
    later = branched(early, "1", "x", "y")
    (pk,) = imported(user, [early])

    for file in [later, early, later]:
        assert imported(user, [file]) == [pk]
        assert (texts_in(pk), Message.objects.count()) == (["a", "b", "x", "y"], 6)

    versions.show(Message.objects.get(content="c"))
    assert texts_in(pk) == ["a", "b", "c", "d"]


def test_what_was_said_here_never_gives_way_to_a_branch(user, ask):
    early = chatgpt("a", "b")
    (pk,) = imported(user, [early])
    ask(user.conversations.get(), "Here", "Yes")

    (copy,) = imported(user, [branched(early, "0", "x")])

    assert (texts_in(pk), texts_in(copy)) == (["a", "b", "Here", "Yes"], ["a", "x"])


def test_our_export_from_before_a_step_leaves_the_view_whole(user, conversation, ask):
    first = ask(conversation, "Hi", "First")
    chat.retry(first)
    before = exported(user)
    versions.show(first)

    assert imported(user, before) == [str(conversation.pk)]
    assert texts_in(conversation.pk) == ["Hi", "First"]


def test_it_is_found_by_words_without_an_embedder(user, ask, model, settings):
    settings.ADVISOR_EMBED_MODEL = ""
    imported(user, [claude("Our narrowboat is moored at Zürich", "Nice")])
    assert search.messages_with(user, ["zurich"]).count() == 1

    index.catch_up()
    ask(conversations.start(user, "general"), "Advise me on the narrowboat")

    assert "Zürich" in str(model.last_prompt())


def test_a_zip_is_read_in_order_without_its_attachments():
    files = {
        "export/conversations-001.json": [chatgpt("b")],
        "export/conversations-000.json": [chatgpt("a")],
        "export/file-1.json": [chatgpt("Attached")],
        "export/file-2.png": b"\x89PNG",
        "__MACOSX/export/._conversations-000.json": b"\0",
    }

    assert read(zipped(files)) == (["a", "b"], {"files": 2})
    assert read(zipped({"user.json": {}, "x.json": claude("a")})) == (["a"], {"files": 1})


def test_our_own_zip(user, outsider, conversation, ask):
    ask(conversation, "Hi", "Hello")

    (pk,) = imported(outsider, body_of(transfer.zip_download(user)))

    assert texts_in(pk) == ["Hi", "Hello"]


@pytest.mark.parametrize("size", [4, 5, 7, 13])
def test_text_survives_wherever_a_read_ends(monkeypatch, size):
    monkeypatch.setattr(streaming, "BYTES_PER_READ", size)
    text = "é😀 \\ud83d \\\\😀\n房"

    assert read([claude(f"\udc00{text}\ud83d\n.")])[0] == [f"{text}\n."]
    assert read(json.dumps([claude(text)], ensure_ascii=False).encode())[0] == [text]


WHOLE = json.dumps([chatgpt("a"), chatgpt("b" * 2000, id="b")]).encode()
LOOP = chatgpt("a", "b")
LOOP["mapping"]["0"]["parent"] = "1"


@pytest.mark.parametrize(
    ("file", "error"),
    [
        (b"", "It is empty"),
        (b"%PDF-1.7 \xff", "not an export"),
        ([{"name": "Ada"}], "not an export"),
        (zipped({"notes.txt": b"Hi"}), "not an export"),
        (zipped({"inner.zip": zipped({})}), "holds other ZIPs"),
        (WHOLE[:-20], "damaged or cut short"),
        (WHOLE + b"]", "not valid JSON"),
        (zipped({"conversations.json": WHOLE})[:-40], "damaged or cut short"),
        (
            zipped({"conversations-000.json": WHOLE, "conversations-001.json": WHOLE[:-1]}),
            "In conversations-001.json, line 1",
        ),
        ([chatgpt("a"), chatgpt("b", mapping=7)], "Conversation 2: It is not as ChatGPT writes it"),
        ([chatgpt("a"), 7], "Conversation 2: The file is damaged"),
        ([LOOP], "Conversation 1"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unknown_or_damaged_file_changes_nothing(user, file, error):
    with pytest.raises(Refused, match=error):
        imported(user, file)

    assert not Conversation.even_arriving.exists()


def test_limits(monkeypatch):
    monkeypatch.setattr(streaming, "MAX_CONVERSATION_MEGABYTES", 1)
    monkeypatch.setattr(unpacking, "MAX_UNPACKED_MEGABYTES", 1)
    monkeypatch.setattr(parsing, "MAX_CONVERSATIONS", 6)
    half = "x" * 2**19
    many = [claude(half)] * 6

    assert len(read(many)[0]) == 6
    assert read(file_of(talk("a")) | {"transactions": [half] * 6})[0] == ["a"]
    for file, error in [
        ([claude(half * 6)], "One conversation in it is over 1 MB"),
        (zipped({"conversations.json": many}), "unpack to over 1 MB"),
        ([claude("a")] * 7, "over 6 conversations"),
    ]:
        with pytest.raises(parsing.BadFile, match=error):
            read(file)


def test_the_command(user, tmp_path, capsys):
    path = tmp_path / "export.zip"
    for name, error in [("nobody", "There is no user"), (user.username, "cannot be read")]:
        with pytest.raises(CommandError, match=error):
            call_command("import_chats", name, path)
    path.write_bytes(zipped({"conversations.json": [chatgpt(picture("Look"), "A cat")]}))

    call_command("import_chats", user.username, path)

    assert (
        "Imported 1 conversation. Added 2 messages. Left out: 1 image." in capsys.readouterr().out
    )
