import json
from datetime import UTC, datetime

import pytest

from conversations.errors import Refused
from conversations.models import Conversation, Message
from tests.transfer.conftest import file_of, imported, talk, texts_in


def saying(**fields):
    return file_of(talk("Fine"), {"messages": [{"role": "user", "content": "Hi", **fields}]})


def stating(**fields):
    return saying(facts=[{"subject": "rent", "value": "9", "statedAt": "2024-03-01", **fields}])


@pytest.mark.parametrize(
    ("roles", "turns"),
    [
        ("user assistant user assistant", [1, 1, 2, 2]),
        ("user user assistant", [1, 2, 2]),
        ("assistant User ASSISTANT assistant", [1, 2, 2, 3]),
    ],
)
def test_any_sequence_of_roles_keeps_its_order(user, roles, turns):
    messages = [{"role": role, "content": str(n)} for n, role in enumerate(roles.split())]

    (pk,) = imported(user, file_of({"messages": messages}))

    assert texts_in(pk) == [message["content"] for message in messages]
    assert [message.turn for message in Message.objects.all()] == turns


@pytest.mark.parametrize(
    "spelling",
    ["2024-03-01T00:00:00.000Z", "2024-03-01 02:00+02:00", "2024-03-01", "20240301", 1709251200],
)
def test_dates_are_kept(user, spelling):
    _, pk = imported(user, saying(createdAt=spelling))

    conversation = Conversation.objects.get(pk=pk)
    dates = {conversation.created_at, conversation.last_active_at}
    assert dates == {conversation.messages.get().created_at} == {datetime(2024, 3, 1, tzinfo=UTC)}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_untidy_file_is_read(user, encoding):
    file = saying(content="€5\0\ud800", createdAt=None, mood="calm")

    _, pk = imported(user, json.dumps(file).encode(encoding))

    assert texts_in(pk) == ["€5"]


@pytest.mark.parametrize(
    ("file", "error"),
    [
        (saying(role="system"), "conversations[1].messages[0].role: Input should be 'user' or"),
        (saying(createdAt="01/02/2024"), "messages[0].createdAt: Write it in ISO 8601"),
        (saying(createdAt="0001-01-01T00:00+05:00"), "createdAt: The year should be"),
        (saying(createdAt="1900-01-01T00:00+05:00"), "createdAt: The year should be"),
        (file_of(talk(*"a" * 1500), talk(assistant="chef")), "conversations[1].assistant: There"),
        (file_of(talk(memory={"policy": "all"})), "conversations[0].memory:"),
        (stating(value="x" * 400), "facts[0].value: String should have at most 300 characters"),
        (stating(subject="x" * 81), "facts[0].subject: String should have at most 80 characters"),
        (stating(value="\0"), "facts[0].value: String should have at least 1 character"),
        (saying(errorCode="x" * 21), "errorCode: String should have at most 20 characters"),
        ({"version": 2, "conversations": []}, "version:"),
        ({}, "This is not an export"),
        ([], "The file: It has no conversations"),
        (b'{\n "conversations": [}', "Line 2, column 20:"),
        (b'{"a": "\xe9"}', "Byte 7: This is not UTF-8"),
        (b"[" * 100_000, "nested too deeply"),
        (b"[" + b"9" * 10_000 + b"]", "thousands of digits"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_error_names_its_place_and_nothing_is_stored(user, file, error):
    with pytest.raises(Refused) as refusal:
        imported(user, file)

    assert error in str(refusal.value)
    assert not Conversation.objects.exists()
