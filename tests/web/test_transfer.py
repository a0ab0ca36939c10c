import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from conversations.erasure import forgetting
from conversations.memory.stored import index
from conversations.models import Conversation, Fact, ImportJob, Upload
from conversations.services import memory, transfer
from conversations.transfer import importing
from tests.transfer.conftest import body_of, exported, file_of, talk


def upload(client, file):
    data = {"file": SimpleUploadedFile("export.json", json.dumps(file).encode())}
    return client.post(reverse("transfer"), data, follow=True)


def test_page_polls_only_while_there_is_something_to_index(client, settings):
    settings.ADVISOR_EMBED_MODEL = ""
    progress = reverse("import_progress")
    assert progress not in client.get(reverse("transfer")).text

    page = upload(client, file_of(talk("My rent is 1200", "That is a fair rent"))).text
    assert "Imported 1 conversation." in page
    assert "2 messages to go" in page
    assert progress in page

    index.catch_up()
    assert progress not in client.get(progress).text


def test_refusal_is_shown_as_text(client):
    response = upload(client, file_of(talk(assistant="<b>")))

    assert response.status_code == 422
    assert "conversations[0].assistant: There is no assistant &#x27;&lt;b&gt;" in response.text
    assert "No file was chosen" in client.post(reverse("transfer")).text


def test_download_can_be_uploaded(client, user, conversation, ask):
    ask(conversation, "Hi")

    file = json.loads(body_of(client.get(reverse("export_json"))))

    assert "Nothing was added. You already had 1 conversation" in upload(client, file).text
    assert user.conversations.count() == 1


def test_the_same_file_twice_says_what_was_added(client):
    file = file_of(talk("a", "b"), talk("c"))

    assert "Imported 2 conversations. Added 3 messages." in upload(client, file).text
    assert "Nothing was added. You already had 2 conversations" in upload(client, file).text


@pytest.mark.parametrize(
    ("answer", "outcome", "counts"),
    [
        ({"restores": "all"}, "Imported 1 conversation. Added 2 messages and 1 fact.", (1, 1)),
        ({"restores": "conversations"}, "Imported 1 conversation. Added 2 messages.", (1, 0)),
        ({"cancel": ""}, "cancelled. Nothing was imported.", (0, 0)),
    ],
)
def test_an_older_file_asks_before_restoring(
    client, user, outsider, conversation, ask, answer, outcome, counts
):
    ask(conversation, "<Hi>")
    goal = memory.add_fact(user, conversation.assistant, "Goal", "A cottage")
    older = exported(user)
    forgetting.forget_fact(goal)
    conversation.delete()

    page = upload(client, older)

    assert "goal: A cottage" in page.text
    assert "&lt;Hi&gt; (2 messages)" in page.text
    answer = {**answer, "job": page.context["job"].pk}
    client.force_login(outsider)
    assert "cottage" not in client.post(reverse("transfer"), answer, follow=True).text
    assert (Conversation.objects.count(), Fact.objects.count()) == (0, 0)

    client.force_login(user)
    for _ in range(2):
        assert outcome in client.post(reverse("transfer"), answer, follow=True).text
    assert (Conversation.objects.count(), Fact.objects.count()) == counts
    importing.attend()
    assert not Upload.objects.exists()
    assert "cottage" not in str(ImportJob.objects.values())


def test_what_was_imported_and_then_deleted_is_asked_about_however_old(client, user):
    file = file_of(talk("a", createdAt="2020-01-01"))
    upload(client, file)
    user.conversations.get().delete()

    assert "Rent (1 message)" in upload(client, file).text
    assert not user.conversations.exists()


def test_a_large_file_is_left_to_a_worker(client, user, monkeypatch):
    monkeypatch.setattr(transfer, "AT_ONCE_BYTES", 10)
    poll = f"{reverse('import_progress')}?importing"

    assert poll in upload(client, file_of(talk(assistant="chef"))).text
    assert upload(client, file_of(talk("a"))).status_code == 409
    assert "waiting for a worker" in client.get(poll).text
    importing.attend()
    assert client.get(poll)["HX-Redirect"] == reverse("transfer")
    assert "There is no assistant" in client.get(reverse("transfer")).text

    upload(client, file_of(talk("a")))
    assert not user.conversations.exists()
    importing.attend()
    assert "Imported 1 conversation." in client.get(reverse("transfer")).text


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ('../"Rent"\r\nX: y', 'filename="rent-x-y.md"'),
        ("房", "filename*=utf-8''%E6%88%BF.md"),
        ("?", 'filename="conversation.md"'),
    ],
)
def test_markdown(client, conversation, ask, title, name):
    conversation.title = title
    conversation.save()
    ask(conversation, "Hi", "**Hello**")

    response = client.get(reverse("export_markdown", args=[conversation.pk]))

    assert response["Content-Disposition"] == f"attachment; {name}"
    _, question, reply = body_of(response).decode().split("\n## ")
    assert question.startswith("You, ")
    assert reply.endswith("UTC\n\n**Hello**\n")
