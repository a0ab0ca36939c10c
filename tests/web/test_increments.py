import re

import pytest
from asgiref.sync import async_to_sync
from django.test import Client
from django.urls import reverse
from httpx import ASGITransport, AsyncClient

from advisor_site.asgi import application
from conversations.markup.rendering import markdown, settled_and_open
from conversations.replies import lifecycle
from conversations.services import chat

pytestmark = pytest.mark.django_db(transaction=True)

TEXT = "# Plan\n\nSave **it**.\n\n1. Rent\n\n2. Food\n\n```\na\n\nb\n```\n\n|a|\n|-|\n|1|\n\nEnd"


@async_to_sync
async def get(client, address):
    headers = {"Cookie": f"sessionid={client.cookies['sessionid'].value}"}
    async with AsyncClient(transport=ASGITransport(application), headers=headers) as http:
        return await http.get(f"http://testserver{address}")


def next_address(response):
    return re.search('data-poll="([^"]+)"', response.text)[1]


@pytest.fixture
def reply(conversation):
    chat.send(conversation, "Hi")
    return lifecycle.take_next()


@pytest.fixture
def address(client, reply):
    """Where the page polls next. The model has written on since."""
    address = next_address(client.get(reverse("poll", args=[reply.pk]), {"seen": 99}))
    lifecycle.write(reply, content="One.\n\nTwo.\n\nThree <b>secret")
    return address


def test_a_poll_leaves_out_what_is_settled(client, reply, address):
    first = get(client, address)
    lifecycle.write(reply, content="One.\n\nTwo.\n\nThree <b>secret.\n\nFour")
    second = get(client, next_address(first))

    assert "<p>One.</p>" in first.text
    assert "&lt;b&gt;secret" in first.text
    assert "One." not in second.text
    assert "<p>Four</p>" in second.text


def test_a_finished_reply_is_drawn_whole(client, reply, address):
    address = next_address(get(client, address))
    lifecycle.finish(reply, cut_short=False)

    page = get(client, address).text

    assert 'data-status="done"' in page
    assert "<p>One.</p>" in page


def test_the_address_is_of_no_use_to_another_user(address, outsider):
    other = Client()
    other.force_login(outsider)

    assert get(other, address).status_code == 404


def test_a_ticket_is_of_no_use_for_another_reply(client, reply, address, outsider):
    theirs = reply.conversation
    theirs.pk, theirs.owner = None, outsider
    theirs.save()
    other = theirs.messages.create(turn=1, role="assistant", status="streaming", content="Theirs")

    assert get(client, address.replace(f"/m/{reply.pk}/", f"/m/{other.pk}/")).status_code == 404


@pytest.mark.parametrize("ending", ["logout", "new password", "deactivation"])
def test_text_stops_when_the_login_ends(client, user, address, ending):
    if ending == "logout":
        client.session.delete()
    elif ending == "new password":
        user.set_password("another good password")
    else:
        user.is_active = False
    user.save()

    response = get(client, address)

    assert response.status_code == 302
    assert "secret" not in response.text


@pytest.mark.parametrize("step", [1, 7, 30])
def test_the_parts_add_up_to_the_whole_at_every_length(step):
    start, settled = 0, ""
    for end in range(1, len(TEXT) + 1, step):
        parts = settled_and_open(TEXT[start:end])
        start, settled = start + parts.length, settled + parts.settled
        assert settled + parts.open == markdown(TEXT[:end])
    assert start
