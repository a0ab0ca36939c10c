"""Editing any message, and stepping between versions."""

import random
from datetime import timedelta
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from conversations.erasure import forgetting
from conversations.errors import Conflict
from conversations.memory.stored import index
from conversations.models import Fact, Message, Passage, Summary
from conversations.models.message import Absence
from conversations.replies.generation import answer_waiting
from conversations.services import chat, conversations, memory, versions
from tests.api.conftest import api_for
from tests.replies.test_prompt_records import shown
from tests.transfer.conftest import exported, imported


class Talk:
    """Its messages are known by their text. A reply is its question in capitals."""

    def __init__(self, conversation, model):
        self.conversation, self.model = conversation, model

    def __getitem__(self, text):
        return self.conversation.messages.get(content=text)

    def _answered(self, reply, text):
        self.model.will(text)
        answer_waiting()
        reply.refresh_from_db()
        return reply

    def say(self, *texts):
        return [self._answered(chat.send(self.conversation, t), t.upper()) for t in texts][-1]

    def edit(self, old, new):
        return self._answered(chat.edit(self[old], new), new.upper())

    def regenerate(self, old, new):
        return self._answered(chat.retry(self[old]), new)

    def show(self, text):
        versions.show(self[text])
        return self.in_view()

    def in_view(self):
        return " ".join(message.content for message in self.conversation.messages.current())


@pytest.fixture
def talk(conversation, model):
    return Talk(conversation, model)


@pytest.fixture
def tree(talk):
    """a, then b (c or d) or e (f). The reply to f has a second version, which g follows."""
    talk.say("a", "b", "c")
    talk.edit("c", "d")
    talk.edit("b", "e")
    talk.say("f")
    talk.regenerate("F", "F2")
    talk.say("g")
    return talk


def assert_is_the_tree(talk):
    assert talk.in_view() == "a A e E f F2 g G"
    assert talk.show("F") == "a A e E f F"
    assert talk.show("b") == "a A b B d D"
    assert [each.content for each in versions.of(talk["d"])] == ["c", "d"]
    assert talk.show("c") == "a A b B c C"
    assert talk.show("e") == "a A e E f F"
    assert talk.show("G") == "a A e E f F2 g G"
    assert talk.show("b") == "a A b B c C"


def test_later_turns_go_and_come_back_with_their_version(tree, model):
    assert_is_the_tree(tree)

    assert tree.say("h").turn == 4
    assert " ".join(text for _, text in model.last_prompt()[1:]) == "a A b B c C h"


def test_any_order_of_steps_shows_the_messages_own_past_and_keeps_receipts_true(talk, model):
    chance, pasts, receipts = random.Random(5), {}, {}
    for n in range(30):
        view = talk.in_view().split()
        action = chance.choice(["say", "say", "edit", "regenerate", "show", "show"]) if n else "say"
        if action == "show":
            text = chance.choice(list(pasts))
            assert talk.show(text).split()[: len(pasts[text])] == pasts[text]
            continue
        if action == "say":
            reply = talk.say(f"q{n}x")
        elif action == "edit":
            reply = talk.edit(chance.choice(view[::2]), f"q{n}x")
        else:
            reply = talk.regenerate(view[-1], f"R{n}X")
        view = talk.in_view().split()
        pasts |= {view[-2]: view[:-1], view[-1]: view}
        receipts[reply] = model.last_prompt()
        assert [text for _, text in receipts[reply][1:]] == view[:-1]

    assert {reply: shown(reply) for reply in receipts} == receipts


def test_memory_leaves_with_a_branch_and_returns_as_it_was(talk, conversation, user, model):
    talk.say("hello", "My rent is 1450", "The narrowboat is called Juniper")
    index.catch_up()
    memory.pin_fact(Fact.objects.get(), True)
    Summary.objects.create(conversation=conversation, through_turn=2, text="Pays 1450")

    def derived():
        facts, summaries = list(Fact.objects.values()), list(Summary.objects.values())
        return facts, summaries, set(Passage.objects.values_list("pk", "message", "terms"))

    def elsewhere():
        index.catch_up()
        other = conversations.start(user)
        prompt, _ = chat.preview(other, "What did I say my narrowboat is called, and my rent?")
        return str(prompt.messages())

    before = derived()
    talk.edit("hello", "hi")
    assert derived() == ([], [], set())
    assert not any(words in elsewhere() for words in ["1450", "Juniper"])

    talk.show("hello")
    assert derived() == before
    assert all(words in elsewhere() for words in ["1450", "Juniper"])
    conversation.refresh_from_db()
    assert conversation.title == "hello"


@pytest.mark.parametrize("everything", [False, True])
def test_what_is_forgotten_out_of_view_stays_forgotten(talk, conversation, user, model, everything):
    talk.say("hello")
    model.will("That is a fine sum")
    chat.send(conversation, "My salary is 91,234")
    answer_waiting()
    index.catch_up()
    Summary.objects.create(conversation=conversation, through_turn=2, text="Earns 91,234")
    talk.edit("hello", "Well, my salary is 91,234")

    if everything:
        forgetting.forget_everything(user)
    else:
        forgetting.forget_fact(Fact.objects.get())
    assert "91,234" not in str(list(Absence.objects.values()))
    talk.show("hello")
    index.catch_up()
    talk.say("What is my salary?")

    assert not any(words in str(model.last_prompt()) for words in ["91,234", "fine sum"])
    assert not Fact.objects.exists()


def test_forgetting_a_turn_spares_another_branch(talk):
    talk.say("a", "b")
    talk.edit("a", "c")
    talk.say("My rent is 1450")

    forgetting.forget_fact(Fact.objects.get())

    assert not talk["b"].forgotten


def test_a_step_stops_the_replies_that_leave(tree, conversation):
    waiting = chat.send(conversation, "h")

    assert tree.show("b") == "a A b B d D"
    waiting.refresh_from_db()
    assert waiting.status == "stopped"


def test_stepping_back_from_a_regenerate_under_way(talk):
    chat.retry(talk.say("a"))

    assert talk.show("A") == "a A"


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("e", "a A f F F2 g G"),
        ("b", "a A e E f F F2 g G"),
        ("f", "a A b B c C d D e E g G"),
        ("c", "a A b B d D e E f F F2 g G"),
        ("d", "a A b B e E f F F2 g G"),
        ("E", "a A b B c C d D e f F F2 g G"),
    ],
)
def test_deleting_takes_the_other_versions_and_no_other_branch(tree, text, left):
    forgetting.delete_message(tree[text])

    assert " ".join(m.content for m in tree.conversation.messages.order_by("pk")) == left


def test_the_work_does_not_grow_with_the_turns_that_stay(user, model):
    costs = []
    for turns in [2, 200]:
        talk = Talk(conversations.start(user), model)
        Message.objects.bulk_create(
            Message(conversation=talk.conversation, turn=turn, role=role, content=f"{role}{turn}")
            for turn in range(1, turns + 1)
            for role in ["user", "assistant"]
        )
        talk.edit(f"user{turns - 1}", "other")
        with CaptureQueriesContext(connection) as queries:
            talk.show(f"user{turns - 1}")
        costs.append((len(queries), talk.conversation.messages.filter(revision__gt=0).count()))
    assert costs[0] == costs[1]


def test_stepping_to_and_fro_adds_no_rows(tree):
    counts = []
    for _ in range(3):
        tree.show("b")
        tree.show("e")
        counts.append(Absence.objects.count())
    assert len(set(counts)) == 1


def as_before_branches(talk):
    talk.say("a")
    talk.regenerate("A", "A2")
    talk.edit("a", "b")
    talk.edit("b", "c")
    talk.regenerate("C", "C2")
    Message.objects.update(set_aside_at=None)
    Absence.objects.all().delete()


def test_versions_from_before_branches_keep_their_replies(talk):
    as_before_branches(talk)

    migration = import_module("conversations.migrations.0033_branches")
    migration.tie_replies_to_edited_questions(apps, SimpleNamespace(connection=connection))

    assert [talk.show(text) for text in "abcAC"] == ["a A2", "b B", "c C2", "a A", "c C"]


def test_versions_in_a_file_from_before_branches_keep_their_replies(talk, user, outsider, model):
    as_before_branches(talk)

    imported(outsider, exported(user))

    talk = Talk(outsider.conversations.get(), model)
    assert [talk.show(text) for text in "abcAC"] == ["a A2", "b B", "c C2", "a A", "c C"]


def test_branches_travel_in_an_export(tree, user, outsider, model):
    file = exported(user)
    imported(outsider, file)
    copy = Talk(outsider.conversations.get(), model)
    assert_is_the_tree(copy)

    imported(outsider, file)
    assert copy.in_view() == "a A b B c C"
    assert Message.objects.owned_by(outsider).count() == 15


def test_a_failed_regenerate_gives_way_to_the_reply_that_was_in_view(talk):
    talk.say("a")
    talk.regenerate("A", "A2")
    talk.edit("a", "b")
    talk.show("A")

    chat.stop(chat.retry(talk["A"]))

    assert talk.in_view() == "a A"


def test_a_branch_whose_start_is_missing_is_refused(tree):
    Message.objects.filter(content="b").update(replaced_at=timezone.now() - timedelta(1))

    with pytest.raises(Conflict, match="is gone"):
        tree.show("d")


def test_the_page_steps_and_finds_a_message_out_of_view(tree, client, user, outsider):
    address, step = (
        tree.conversation.get_absolute_url(),
        reverse("show_version", args=[tree["b"].pk]),
    )
    client.force_login(user)
    page = client.get(address)
    assertContains(page, 'aria-label="Version 2 of 2"', count=2)
    assertContains(page, step)
    assertContains(client.get(address, {"at": tree["C"].pk}), "from another version")
    assertContains(client.get(reverse("delete_message", args=[tree["e"].pk])), "4 later messages")

    page = client.post(step, {"step": "previous"}, follow=True)
    assertContains(page, 'aria-label="Version 1 of 2"', count=1)
    assertNotContains(page, "F2")
    client.force_login(outsider)
    assert client.post(step).status_code == client.get(step).status_code == 404


def test_a_page_that_shows_another_branch_is_loaded_again(tree, client, user):
    client.force_login(user)
    check, since = reverse("show_version", args=[tree["g"].pk]), {"since": timezone.now()}
    assert client.get(check, since).status_code == 204

    tree.show("b")

    address = tree.conversation.get_absolute_url()
    assert client.get(check, since).url == address
    assert client.get(reverse("poll", args=[tree["G"].pk]), {"seen": 0}).url == address
    assert client.post(reverse("continue", args=[tree["G"].pk])).url == address
    assert tree.in_view() == "a A b B d D"


def test_the_api_edits_lists_and_shows(talk, user, outsider):
    talk.say("a", "b")
    api, path = api_for(user), f"/sessions/{talk.conversation.pk}/messages/{talk['a'].pk}"

    assert api.call("POST", f"{path}/edit", {"message": " "}).status_code == 422
    assert api.call("POST", f"{path}/edit", {"message": "c"}).status_code == 202
    assert api.call("POST", f"{path}/edit", {"message": "d"}).status_code == 409
    listed = api.call("GET", f"{path}/versions").json()
    assert [each["content"] for each in listed["versions"]] == ["a", "c"]
    assert listed["currentId"] == talk["c"].pk
    for method, action in [("POST", "edit"), ("GET", "versions"), ("POST", "show")]:
        answer = api_for(outsider).call(method, f"{path}/{action}", {"message": "x"})
        assert answer.status_code == 404
    assert api.call("POST", f"{path}/show").status_code == 204
    assert talk.in_view() == "a A b B"
