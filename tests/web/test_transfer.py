import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from conversations.recall import index
from tests.transfer.conftest import body_of, file_of, talk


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

    assert "Imported 1 conversation." in upload(client, file).text
    assert user.conversations.count() == 1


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
