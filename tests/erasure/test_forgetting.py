import json
from datetime import timedelta
from pathlib import Path

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.http import Http404
from django.urls import reverse
from django.utils import timezone

from conversations import tasks
from conversations.erasure import forgetting, purging
from conversations.errors import Refused
from conversations.memory.stored import index
from conversations.memory.stored.chores import do_chores
from conversations.memory.stored.index import index_term
from conversations.models import Conversation, Fact, Message, Passage, Summary
from conversations.models.memory import scope_of
from conversations.replies import prompt_records
from conversations.services import chat, conversations, memory, ownership, transcript
from tests.support.chores import fill, is_for_a_summary, reports, text_of
from tests.support.scripted import Say
from tests.support.services import ON_POSTGRES

SECRET = "zanzibar"
TOLD = f"My savings are hidden in {SECRET}"


@pytest.fixture
def told(user, conversation, ask, model):
    """A question whose secret has reached a title, a fact, summaries, the index and a receipt."""

    def structured(request):
        if is_for_a_summary(request):
            return Say([json.dumps({"summary": TOLD if SECRET in text_of(request) else "Talk."})])
        return reports(("savings", f"hidden in {SECRET}", TOLD))(request)

    model.structured = structured
    ask(conversation, TOLD, f"Why {SECRET}?")
    fill(conversation, 16)
    ask(conversation, "Go on")
    do_chores()
    index.catch_up()
    ask(conversations.start(user), "Where are my savings hidden?")
    assert SECRET in text_of(model.chats[-1])
    return conversation.messages.first()


def tables_with(*texts):
    found = set()
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
            rows = repr(cursor.fetchall()).lower()
            if any(text in rows for text in texts):
                found.add(table.removeprefix("conversations_"))
    return found


@pytest.mark.parametrize("way", ["message", "conversation", "account", "purge", "expiry"])
def test_no_table_holds_a_deleted_secret(told, user, admin_client, settings, way):
    conversation = told.conversation
    traces = SECRET, index_term(scope_of(conversation), SECRET)
    assert tables_with(*traces) >= {"conversation", "message", "fact", "summary", "passage"}

    match way:
        case "message":
            forgetting.delete_message(told)
        case "conversation":
            purging.delete_conversation(conversation)
        case "account":
            purging.delete_account(user)
        case "purge":
            admin_client.post(
                reverse("admin:conversations_conversation_changelist"),
                {"action": "purge", "_selected_action": [conversation.pk], "confirmed": "yes"},
            )
        case "expiry":
            settings.ADVISOR_RETENTION = timedelta(days=1)
            idle = Conversation.objects.filter(pk=conversation.pk)
            idle.update(last_active_at=timezone.now() - timedelta(days=2))
            tasks.expire()
    if connection.vendor == "sqlite":  # Its word index is a table too.
        tasks.tidy()

    assert tables_with(*traces) == set()


@pytest.mark.parametrize("way", ["fact", "undo", "everything", "conversation"])
def test_what_is_forgotten_is_in_no_later_request_summary_or_receipt(told, user, ask, model, way):
    {
        "fact": lambda: forgetting.forget_fact(Fact.objects.get()),
        "undo": lambda: forgetting.undo_fact(Fact.objects.get()),
        "everything": lambda: forgetting.forget_everything(user),
        "conversation": lambda: purging.delete_conversation(told.conversation),
    }[way]()
    model.chats.clear()
    model.structured_chats.clear()

    for conversation in [*Conversation.objects.all(), conversations.start(user)]:
        ask(conversation, "Where are my savings hidden?")
        do_chores()
        index.catch_up()

    assert SECRET not in "".join(map(text_of, model.chats + model.structured_chats))
    assert tables_with(SECRET) <= {"message", "conversation"}
    for reply in Message.objects.filter(receipt__isnull=False).exclude(pk=told.pk + 1):
        assert SECRET not in repr(prompt_records.read(reply.receipt).prompt.messages())
    assert Message.objects.filter(content=TOLD).exists() == (way != "conversation")


@pytest.fixture
def corrected(conversation, ask):
    for amount in ["1200", "1450"]:
        ask(conversation, f"My rent is {amount}")
    return Fact.objects.current().get()


def test_forgetting_takes_every_value_and_the_turns_that_stated_them(corrected):
    forgetting.forget_fact(corrected)

    assert not Fact.objects.exists()
    assert not Message.objects.sendable().exists()


def test_undo_brings_the_earlier_value_back(corrected):
    forgetting.undo_fact(corrected)

    assert Fact.objects.current().get().value == "1200"
    assert {message.turn for message in Message.objects.sendable()} == {1}


def test_forgetting_stops_a_reply_to_the_source(corrected, conversation):
    reply = chat.retry(conversation.messages.last())

    forgetting.forget_fact(corrected)

    assert Message.objects.get(pk=reply.pk).status == "stopped"


def test_another_fact_from_the_message_stays_without_quoting_the_forgotten(
    conversation, ask, model
):
    ask(conversation, "I keep a boat insured for 7000 in Kiel harbour")
    model.structured = reports(
        ("boat", "insured for 7,000", "a boat insured for 7000"),
        ("mooring", "Kiel", "7000 in Kiel harbour"),
    )
    do_chores()

    forgetting.forget_fact(Fact.objects.get(subject="boat"))

    assert list(Fact.objects.values_list("value", "quote")) == [("Kiel", "")]


def test_an_edited_question_leaves_memory(corrected):
    index.catch_up()

    chat.edit(corrected.source, "Never mind")

    assert Fact.objects.current().get().value == "1200"
    assert {passage.message.turn for passage in Passage.objects.all()} == {1}


def test_deleting_a_reply_keeps_its_question_and_moves_the_turn_on(conversation, ask):
    reply = chat.retry(ask(conversation, "Hello"))
    [before] = transcript.turns(conversation, [1])

    forgetting.delete_message(reply)

    [after] = transcript.turns(conversation, [1])
    assert [message.content for message in after.versions] == ["Hello"]
    assert after.revision > before.revision


def test_no_summary_covers_a_turn_number_that_will_be_used_again(corrected, conversation):
    Summary.objects.bulk_create(Summary(conversation=conversation, through_turn=n) for n in [1, 2])

    forgetting.delete_message(corrected.source)

    assert chat.send(conversation, "Hello").turn == 2
    assert Summary.objects.get().through_turn == 1


@pytest.mark.parametrize(("chosen", "title"), [("", "My rent is 1450"), ("Housing", "Housing")])
def test_only_an_automatic_title_goes_with_its_question(corrected, conversation, chosen, title):
    if chosen:
        conversations.rename(conversation, chosen)

    forgetting.delete_message(conversation.messages.first())

    assert Conversation.objects.get().title == title


def test_an_edited_fact_is_a_newer_value_without_a_source(corrected):
    memory.pin_fact(corrected, True)

    edited = memory.edit_fact(corrected, " 1,500\n")

    assert Fact.objects.current().get() == edited
    assert (edited.value, edited.source, edited.pinned) == ("1,500", None, True)


@pytest.mark.parametrize(
    ("subject", "value", "cause"),
    [(" \0", "1", "subject is empty"), ("a", "", "value is empty"), ("a" * 81, "1", "limit is 80")],
)
def test_a_bad_fact_is_refused(user, conversation, subject, value, cause):
    with pytest.raises(Refused, match=cause):
        memory.add_fact(user, conversation.assistant, subject, value)


def test_an_outsider_can_neither_reach_nor_forget_a_fact(corrected, outsider):
    forgetting.forget_everything(outsider)

    assert Fact.objects.count() == 2
    assert not Message.objects.filter(forgotten=True).exists()
    with pytest.raises(Http404):
        ownership.fact(outsider, corrected.pk)


def test_the_last_admin_cannot_delete_their_account(admin_user):
    other = User.objects.create_superuser("other")
    purging.delete_account(other)

    with pytest.raises(Refused, match="only admin"):
        purging.delete_account(admin_user)
    assert list(User.objects.all()) == [admin_user]


def test_deleting_a_correction_warns_that_the_old_value_returns(client, user, conversation, ask):
    ask(conversation, "My rent is 1200")
    reply = ask(conversations.start(user), "My rent is now 1450")
    correction = Fact.objects.current().get().source
    client.force_login(user)

    def warns(route, key):
        return "goes back to <bdi>1200</bdi>" in client.get(reverse(route, args=[key])).text

    assert warns("manage", correction.conversation_id)
    assert warns("delete_message", correction.pk)
    assert not warns("manage", conversation.pk)
    assert not warns("delete_message", reply.pk)


@pytest.mark.skipif(ON_POSTGRES, reason="PostgreSQL's files are its own affair.")
@pytest.mark.django_db(transaction=True)
def test_an_expired_temporary_chat_is_in_none_of_the_databases_files(user, ask):
    ask(conversations.start(user, temporary=True), TOLD)
    Conversation.objects.update(last_active_at=timezone.now() - timedelta(days=2))
    database = Path(connection.settings_dict["NAME"])

    def is_on_disk():
        files = database.parent.glob(f"{database.name}*")
        return any(TOLD.encode() in file.read_bytes() for file in files)

    assert is_on_disk()
    tasks.expire()
    assert not is_on_disk()
