import html
import re
from pathlib import Path

import pytest
from django.contrib.staticfiles import finders
from django.urls import reverse
from django.utils import timezone
from django.utils.text import compress_string
from pytest_django.asserts import assertContains, assertNotContains

from conversations.llm import stand_ins
from conversations.memory import MessageWindow
from conversations.models import Assistant, Conversation, ModelStatus
from conversations.services import conversations, memory


def turns_in(response):
    return [int(number) for number in re.findall(r'id="turn-(\d+)"', response.text)]


def test_the_empty_page_offers_a_choice_only_among_several_assistants(client):
    assertContains(client.get("/"), "Admins of this server can read conversations")
    Assistant.objects.exclude(slug="finance").delete()
    assertNotContains(client.get("/"), "?assistant=")
    Assistant.objects.create(slug="tax", name="Tax", system_prompt=".", openers="What is VAT?")
    assertContains(client.get("/"), "?assistant=tax")
    assertContains(client.get("/?assistant=tax"), "What is VAT?")


def test_the_empty_page_says_when_there_is_no_assistant(client):
    Assistant.objects.all().delete()
    assertContains(client.get("/"), "No assistant yet")


def test_the_greeting_names_the_last_conversation_that_may_be_remembered(client, user, fill):
    tax = Assistant.objects.create(slug="tax", name="Tax", system_prompt=".")
    older, wanted, forgotten = (conversations.start(user) for _ in range(3))
    others = [conversations.start(user, temporary=True), conversations.start(user, tax.slug)]
    for conversation in [older, wanted, forgotten, *others]:
        fill(conversation, 2)
    forgotten.messages.filter(turn=1).update(forgotten=True)
    conversations.start(user, title="Empty")
    assertContains(client.get("/"), f'talked about <a href="{wanted.get_absolute_url()}"')
    memory.set_remembers(user, False)
    assertNotContains(client.get("/"), "Welcome back")


@pytest.mark.parametrize("turns", [12, 500])
def test_a_conversation_opens_at_its_newest_page_in_a_fixed_number_of_queries(
    client, conversation, fill, django_assert_num_queries, turns
):
    conversations.set_policy(conversation, MessageWindow())
    fill(conversation, turns)
    conversation.messages.update(read_for_facts=True)
    with django_assert_num_queries(21):
        response = client.get(conversation.get_absolute_url())
    assert turns_in(response) == list(range(turns - 9, turns + 1))


def test_paging_passes_over_missing_turns(client, conversation, fill):
    fill(conversation, 40)
    conversation.messages.filter(turn__range=(4, 30)).delete()
    response = client.get(reverse("earlier", args=[conversation.pk]), {"turn": 31})
    assert turns_in(response) == [1, 2, 3]
    assertNotContains(response, "Show earlier")


def test_a_link_to_a_message_opens_the_turns_around_it(client, conversation, fill):
    fill(conversation, 100)
    message = conversation.messages.get(turn=30, role="user")
    response = client.get(reverse("message", args=[message.pk]), follow=True)
    assert turns_in(response) == list(range(21, 41))
    assertContains(response, f'id="message-{message.pk}" class="question found"')


def test_a_cold_page_with_all_its_files_is_under_100_kb_compressed(client, conversation, ask):
    for _ in range(3):
        ask(conversation, "How much should I save?", "A fifth of what you earn. " * 20)
    page = client.get(conversation.get_absolute_url())
    names = set(re.findall(r'"/static/([^"]+)"', page.text))
    folder = Path(finders.find("conversations/shell.js")).parent
    files = {Path(finders.find(name)) for name in names}
    for script in [file for file in files if file.suffix == ".js"]:
        files |= {folder / name for name in re.findall(r'from "\./(.+)"', script.read_text())}
    bodies = [page.content, *(file.read_bytes() for file in files)]
    assert sum(len(compress_string(body)) for body in bodies) < 100_000


def test_the_list_pages_through_conversations_of_the_same_age(client, user):
    now = timezone.now()
    made = {str(conversations.start(user, last_active_at=now).pk) for _ in range(60)}
    pages = [client.get("/").text]
    while link := re.search(r'hx-get="(/older/[^"]+)"', pages[-1]):
        pages.append(client.get(html.unescape(link[1])).text)
    listed = [re.findall(r'href="/c/([^/]+)/"', page) for page in pages]
    assert [len(ids) for ids in listed] == [25, 25, 10]
    assert set().union(*listed) == made


def test_a_title_stays_text(client, conversation):
    url = reverse("rename", args=[conversation.pk])
    assertContains(client.post(url, {"title": " "}), "empty", status_code=422)
    client.post(url, {"title": "<b>a\x00b"})
    assertContains(client.get("/"), "&lt;b&gt;ab")


@pytest.mark.parametrize(("is_open", "header"), [(True, "HX-Redirect"), (False, "HX-Refresh")])
def test_deleting_leaves_the_page_only_if_it_shows_that_conversation(
    client, conversation, is_open, header
):
    current = conversation.get_absolute_url() if is_open else "/"
    headers = {"HX-Request": "true", "HX-Current-URL": f"http://testserver{current}"}
    assert header in client.post(reverse("delete", args=[conversation.pk]), headers=headers)
    assert not Conversation.objects.exists()


@pytest.mark.parametrize(
    ("status", "says", "polls"),
    [
        ({"state": "preparing", "percent": 40}, 'value="40"', True),
        ({"state": "unavailable", "detail": "Run `ollama serve`."}, "ollama serve</code>", False),
        ({"starter": "tiny", "detail": "Fetch it so."}, "Fetch it so.", False),
        ({"starter": stand_ins.TINY, "percent": 40}, "not fit for advice", True),
        ({"starter": stand_ins.SMALL}, "own words can be wrong", False),
    ],
)
def test_the_model_notice_polls_only_during_a_download(client, status, says, polls):
    ModelStatus.objects.create(name="qwen3", **status)
    for url in ["/", reverse("model_notice", args=["finance"])]:
        response = client.get(url)
        assertContains(response, says)
        assert ("every 1s" in response.text) == polls
