import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from conversations.features.documents.models import DocumentPassage
from conversations.files import reading
from conversations.models import StoredFile
from conversations.services import files
from tests.api.conftest import api_for
from tests.support.files import reading_files

from .conftest import LONDON, PAGES, POLICY, pages_sent, pdf_of

HOTEL = "What is the hotel limit in London?"
ADMIN = "admin:documents_assistantdocument_"


def post(user, data, **fields):
    file = SimpleUploadedFile("policy.pdf", data)
    return api_for(user).post("/api/advisor/documents", {"file": file, **fields})


def as_listed(user, reply):
    page = api_for(user).call("GET", f"/sessions/{reply.conversation_id}/messages")
    return page.json()["messages"][-1]


@pytest.mark.django_db(transaction=True)
def test_the_api_reads_a_document_into_a_session(user, conversation):
    with reading_files():
        answer = post(user, pdf_of(*PAGES), sessionId=conversation.pk)
    assert answer.status_code == 201
    assert answer.json() == {"documentId": str(conversation.files.get().pk), "pages": 3}
    assert pages_sent(conversation, HOTEL) == [2]


def test_another_users_session_is_not_found(outsider, conversation):
    assert post(outsider, b"Text", sessionId=conversation.pk).status_code == 404


def test_a_reply_cites_the_page_that_it_drew_on(user, conversation, attach, ask, client):
    file = attach(conversation)
    reply = ask(conversation, "Summarise this", "Hotels may cost £185 a night, or £900 a week.")
    message = as_listed(user, reply)
    place = {"documentId": str(file.pk), "file": "policy.txt", "page": 2}
    assert message["citations"] == [place | {"text": LONDON}]
    found, invented = message["figures"]
    assert found["source"].items() >= (place | {"kind": "document"}).items()
    assert invented["source"] is None

    client.force_login(user)
    for address in (conversation.get_absolute_url(), reverse("receipt", args=[reply.pk])):
        assert "<bdi>policy.txt</bdi>, page 2" in client.get(address).text
    files.remove(file)
    assert as_listed(user, reply)["citations"] == []
    assert "policy.txt</bdi>, page" not in client.get(conversation.get_absolute_url()).text


def test_a_reply_without_figures_cites_the_best_match(user, conversation, attach, ask):
    attach(conversation)
    message = as_listed(user, ask(conversation, "How are flights booked?", "Online."))
    assert [each["page"] for each in message["citations"]] == [1]
    assert message["figures"] == []


def test_a_page_is_shown_to_those_who_may_read_it(
    user, outsider, conversation, attach, give, client
):
    own, shared = attach(conversation, "<b>Mine</b>"), give(conversation.assistant)

    def shown(file, reader):
        client.force_login(reader)
        passage = DocumentPassage.objects.filter(document=file.pk).first()
        return client.get(reverse("document_passage", args=[passage.pk]))

    assert "&lt;b&gt;Mine" in shown(own, user).text
    assert shown(own, outsider).status_code == 404
    assert PAGES[0] in shown(shared, outsider).text


def test_an_admin_adds_and_removes_an_assistants_document(
    admin_client, conversation, without_a_child
):
    for data in (POLICY.encode(), pdf_of("")):
        form = {"assistant": conversation.assistant_id, "upload": SimpleUploadedFile("a.txt", data)}
        assert admin_client.post(reverse(f"{ADMIN}add"), form).status_code == 302
    reading.attend()
    listing = admin_client.get(reverse(f"{ADMIN}changelist")).text
    assert "Read 3 pages" in listing
    assert "is a scan" in listing
    assert pages_sent(conversation, HOTEL) == [2]

    file = StoredFile.objects.done().get()
    assert (
        file.get_absolute_url() in admin_client.get(reverse(f"{ADMIN}change", args=[file.pk])).text
    )
    admin_client.post(reverse(f"{ADMIN}delete", args=[file.pk]), {"post": "yes"})
    assert pages_sent(conversation, HOTEL) == []


def test_admin_shows_no_users_file(admin_client, conversation, attach):
    file = attach(conversation)
    assert file.name not in admin_client.get(reverse(f"{ADMIN}changelist")).text
    assert admin_client.get(reverse(f"{ADMIN}change", args=[file.pk])).status_code == 302
