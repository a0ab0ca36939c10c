import json

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from conversations.accounts import access
from conversations.memory.stored import index
from conversations.services import transfer
from conversations.transfer import importing
from tests.api.conftest import api_for
from tests.transfer.conftest import body_of, file_of, talk
from tests.transfer.products import chatgpt, picture, zipped


def test_import_then_export(api, outsider):
    (pk,) = api.call("POST", "/import", file_of(talk("Hi", "Hello"))).json()["sessionIds"]

    (entry,) = json.loads(body_of(api.call("GET", "/export")))["conversations"]
    assert entry["sessionId"] == pk
    assert [message["content"] for message in entry["messages"]] == ["Hi", "Hello"]
    assert json.loads(body_of(api_for(outsider).call("GET", "/export")))["conversations"] == []


def upload(user, data, field="file", **headers):
    client = Client(headers={"Authorization": f"Bearer {access.create_token(user, 'test')}"})
    files = {field: SimpleUploadedFile("export", data)}
    return client.post("/api/advisor/import", files, headers=headers)


EXPORT = zipped({"conversations.json": [chatgpt(picture("Look"), "A cat")]})
SKIPPED = [{"kind": "images", "count": 1}]


def test_an_upload_waits_for_its_result(user):
    answer = upload(user, EXPORT).json()

    assert answer == {"sessionIds": [str(user.conversations.get().pk)], "skipped": SKIPPED}
    assert "field `file`" in upload(user, EXPORT, "other").json()["detail"]
    assert upload(user, EXPORT[:-30]).status_code == 422


def test_an_upload_can_be_polled_by_its_owner_alone(api, user, outsider):
    response = upload(user, EXPORT, Prefer="respond-async")
    path = response["Location"].removeprefix("/api/advisor")
    assert (response.status_code, response.json()["state"]) == (202, "queued")
    assert upload(user, EXPORT, Prefer="respond-async").status_code == 409

    importing.attend()

    job = api.call("GET", path).json()
    assert (job["jobId"], job["state"], job["percent"]) == (response.json()["jobId"], "done", 100)
    assert job["result"] == {"sessionIds": [str(user.conversations.get().pk)], "skipped": SKIPPED}
    assert api_for(outsider).call("GET", path).status_code == 404


def test_only_import_takes_a_large_body(api, conversation, monkeypatch):
    text = "word " * 600_000

    assert api.call("POST", "/import", file_of(talk(text))).status_code == 200
    assert api.call(
        "POST", f"/sessions/{conversation.pk}/preview", {"message": text}
    ).status_code in {400, 413}

    monkeypatch.setattr(transfer, "MAX_BYTES", len(text))
    assert api.call("POST", "/import", file_of(talk(text))).status_code == 413


def test_memory_counts_what_is_still_to_index(api, outsider, settings):
    settings.ADVISOR_EMBED_MODEL = ""
    api.call("POST", "/import", file_of(talk("My rent is 1200", "That is a fair rent")))
    assert api.call("GET", "/memory").json()["unindexed"] == 2
    assert api_for(outsider).call("GET", "/memory").json()["unindexed"] == 0

    index.catch_up()

    assert api.call("GET", "/memory").json()["unindexed"] == 0


def test_memory_shows_current_facts_with_their_history(api, user, outsider, conversation):
    source = conversation.messages.create(turn=1, role="user", content="Rent is now 1450")
    rent = {"assistant": conversation.assistant, "subject": "rent"}
    user.facts.create(**rent, value="1200")
    user.facts.create(**rent, value="1450", quote="now 1450", source=source)

    (fact,) = api.call("GET", "/memory").json()["facts"]

    assert (fact["value"], fact["quote"], fact["assistant"]) == ("1450", "now 1450", "finance")
    assert fact["source"] == {"sessionId": str(conversation.pk), "messageId": source.pk}
    assert [(old["value"], old["source"]) for old in fact["earlier"]] == [("1200", None)]
    assert api_for(outsider).call("GET", "/memory").json()["facts"] == []
