from io import BytesIO

import pytest
from django.core.files.base import ContentFile
from reportlab.pdfgen.canvas import Canvas

from conversations.features.documents import parsing, reader
from conversations.files import reading
from conversations.services import chat, files
from tests.support.files import upload

LONDON = "The hotel limit in London is £185 a night."
PAGES = ["Flights are booked through the Skyway portal.", LONDON, "Receipts are kept seven years."]
POLICY = "\f".join(PAGES)


def pdf_of(*pages, **options):
    canvas = Canvas(file := BytesIO(), **options)
    for page in pages:
        for number, line in enumerate(page.splitlines()):
            canvas.drawString(40, 800 - 14 * number, line)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def pages_sent(conversation, question):
    prompt, _ = chat.preview(conversation, question)
    return [quotation.page for quotation in prompt.quotations]


@pytest.fixture
def without_a_child(monkeypatch):
    """Which takes a second to start."""
    monkeypatch.setattr(reader, "apart", lambda function, data: parsing.parse(data))


@pytest.fixture
def attach(user, without_a_child):
    def attach(conversation, text=POLICY, name="policy.txt"):
        return upload(user, name, text.encode(), kind="document", conversation=conversation)

    return attach


@pytest.fixture
def give(without_a_child):
    def give(assistant, text=POLICY):
        file = files.add_for_assistant(
            assistant, ContentFile(text.encode(), "policy.txt"), "document"
        )
        reading.attend()
        return file

    return give
