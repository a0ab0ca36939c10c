import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from conversations.erasure import derived
from conversations.features.expenses import claims
from conversations.features.expenses.models import Claim
from conversations.memory import TokenWindow
from conversations.memory.stored import index
from conversations.models import Conversation, Fact, Message, Profile, PromptRecord
from conversations.replies import generation
from conversations.services import chat, conversations, memory
from tests.transfer.conftest import exported, file_of, imported, talk, texts_in


def without_ids(file):
    return {**file, "conversations": [{**c, "sessionId": None} for c in file["conversations"]]}


def remember(reply, subject, value):
    conversation = reply.conversation
    source = conversation.messages.current().get(turn=reply.turn, role="user")
    source.facts.filter(subject=subject).delete()  # Code may have read it already.
    return conversation.owner.facts.create(
        assistant=conversation.assistant, subject=subject, value=value, quote=value, source=source
    )


@pytest.fixture
def history(user, conversation, ask):
    """Something of everything that an export carries."""
    remember(ask(conversation, "My rent is 1200"), "rent", "1200")
    reply = ask(conversation, "Rent is now 1450")
    remember(reply, "rent", "1450")
    chat.retry(reply)
    generation.answer_waiting()
    failed = ask(conversation, "My secret is 77, and I have a dog")
    remember(failed, "pet", "a dog")
    derived.forget_facts(Fact.objects.filter(pk=remember(failed, "secret", "77").pk))
    Message.objects.filter(pk=failed.pk).update(
        status="failed", error="Down", error_code="down", reasoning="Hm", cut_short=True
    )
    user.facts.create(assistant=conversation.assistant, subject="goal", value="Home", pinned=True)
    ask(conversations.start(user, policy=TokenWindow(max_tokens=99)), "Hello")
    conversations.start(user)
    Profile.objects.create(user=user, remembers=False)
    return exported(user)


def test_export_then_import_loses_nothing(history, user, outsider):
    def rows(owner):
        messages = Message.objects.owned_by(owner).order_by("created_at")
        columns = ["turn", "role", "content", "reasoning", "status", "error", "error_code"]
        columns += ["cut_short", "created_at", "replaced_at", "recallable", "forgotten"]
        facts = owner.facts.values("subject", "value", "stated_at", "pinned", "source__content")
        return list(messages.values(*columns)), list(facts)

    ids = imported(outsider, history)

    assert rows(outsider) == rows(user)
    assert without_ids(exported(outsider)) == without_ids(history)
    assert not user.conversations.filter(pk__in=ids).exists()
    assert not Message.objects.owned_by(outsider).filter(read_for_facts=False).exists()


def test_a_temporary_conversation_is_not_exported(user, conversation, ask):
    ask(conversations.start(user, temporary=True), "Psst")

    assert [each["sessionId"] for each in exported(user)["conversations"]] == [str(conversation.pk)]


def test_a_policy_is_exported_as_the_api_spells_it(history):
    assert history["conversations"][1]["memory"] == {"policy": "tokens", "maxTokens": 99}


def test_tool_calls_travel_with_their_reply(user, outsider, conversation, ask):
    call = {"round": 1, "name": "loan", "arguments": '{"a": 1}', "result": "No", "failed": True}
    ask(conversation, "How much?").tool_calls.create(**call)
    imported(outsider, exported(user))
    copy = Message.objects.owned_by(outsider).get(role="assistant")
    assert list(copy.tool_calls.values(*call)) == [call]


def test_repeating_adds_nothing(history, user, outsider):
    assert imported(user, history) == [entry["sessionId"] for entry in history["conversations"]]
    assert imported(outsider, history) == imported(outsider, history)
    assert exported(user) == history
    assert without_ids(exported(outsider)) == without_ids(history)


def test_later_export_brings_only_what_has_changed(user, outsider, conversation, ask):
    secret = remember(ask(conversation, "My secret is 77"), "secret", "77")
    reply = ask(conversation, "Two", "First try")
    ids = imported(outsider, exported(user))
    chat.retry(reply)
    generation.answer_waiting()
    ask(conversation, "Three")
    derived.forget_facts(secret.versions())

    assert imported(outsider, exported(user)) == ids
    assert without_ids(exported(outsider)) == without_ids(exported(user))


def test_later_export_forgets_a_second_fact_of_one_message(user, outsider, conversation, ask):
    reply = ask(conversation, "My secret is 77, I have a dog, and I rent")
    secret, pet, _ = (remember(reply, subject, "x") for subject in ["secret", "pet", "home"])
    derived.forget_facts(secret.versions())
    imported(outsider, exported(user))
    derived.forget_facts(Fact.objects.filter(pk=pet.pk))

    imported(outsider, exported(user))

    assert [fact.subject for fact in outsider.facts.all()] == ["home"]


def test_a_turn_forgotten_by_an_import_leaves_no_copies(user, conversation, ask):
    reply = ask(conversation, "My secret taxi")
    claims.open_draft(conversation).filled_by.add(reply)
    PromptRecord.objects.update(feature_notes="Draft claim: secret taxi")
    file = exported(user)
    for message in file["conversations"][0]["messages"]:
        message["forgotten"] = True

    imported(user, file)

    assert not Claim.objects.exists()
    assert PromptRecord.objects.get().feature_notes == ""


def test_a_second_copy_brings_back_no_fact_of_a_forgotten_turn(user, conversation, ask):
    reply = ask(conversation, "My secret is 77, and I have a dog")
    remember(reply, "pet", "a dog")
    derived.forget_facts(Fact.objects.filter(pk=remember(reply, "secret", "77").pk))
    file = exported(user)
    file["conversations"][0]["messages"].append({"role": "user", "content": "There"})
    ask(conversation, "Here")
    derived.forget_facts(Fact.objects.all())

    imported(user, file)

    assert user.conversations.count() == 2
    assert not Fact.objects.exists()


def test_older_export_undoes_no_forgetting_or_deleting(user, conversation, ask):
    remember(ask(conversation, "My secret is 77"), "secret", "77")
    ask(conversation, "Delete me")
    ask(conversation, "Keep me")
    older = exported(user)
    derived.forget_facts(Fact.objects.all())
    conversation.messages.filter(turn=2).delete()
    newer = exported(user)

    imported(user, older)

    assert exported(user) == newer


def test_conversations_that_went_different_ways_are_both_kept(user, conversation, ask):
    remember(ask(conversation, "My secret is 77", "Noted"), "secret", "77")
    file = exported(user)
    file["conversations"][0]["messages"].append({"role": "user", "content": "There"})
    ask(conversation, "Here", "Yes")
    derived.forget_facts(Fact.objects.all())

    (copy,) = imported(user, file)

    assert texts_in(copy)[2:] == ["There"]
    assert texts_in(conversation.pk)[2:] == ["Here", "Yes"]
    assert imported(user, file) == [copy]
    assert not Message.objects.sendable().filter(turn=1).exists()
    assert not Fact.objects.exists()


def test_unfinished_reply_comes_in_stopped_until_a_later_export(
    user, outsider, conversation, model
):
    chat.send(conversation, "Hi")
    early = exported(user)
    (copy,) = imported(outsider, early)
    assert Message.objects.get(conversation=copy, role="assistant").status == "stopped"
    model.will("Hello")
    generation.answer_waiting()

    assert imported(outsider, exported(user)) == imported(outsider, early) == [copy]
    assert imported(user, early) == [str(conversation.pk)]
    assert texts_in(copy) == texts_in(conversation.pk) == ["Hi", "Hello"]


def test_plain_file_that_has_grown_adds_only_the_new_messages(user):
    (pk,) = imported(user, file_of(talk("a")))

    assert imported(user, file_of(talk("a", "b", "c"))) == [pk]
    assert imported(user, file_of(talk("a", "x"))) != [pk]
    assert texts_in(pk) == ["a", "b", "c"]


TALKS = st.builds(
    lambda texts, session: talk(*texts, sessionId=session),
    st.lists(st.sampled_from("ab"), max_size=3),
    st.sampled_from([None, None, "1"]),
)


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(TALKS, max_size=5))
def test_similar_conversations_are_all_kept_once(user, talks):
    with transaction.atomic():
        ids = imported(user, file_of(*talks))

        assert imported(user, file_of(*talks)) == ids
        assert Conversation.objects.count() == len(talks)
        assert list(map(texts_in, ids)) == [[m["content"] for m in t["messages"]] for t in talks]
        transaction.set_rollback(True)


def test_memory_that_is_off_stays_off_and_recalls_the_file_once_on(user, ask, model):
    Profile.objects.create(user=user, remembers=False)
    file = file_of(talk("Our narrowboat is moored at Zürich"))
    file["conversations"][0]["messages"].append(
        {"role": "user", "content": "The narrowboat leaks", "recallable": False}
    )

    imported(user, {**file, "remembers": True})
    index.catch_up()

    ask(conversations.start(user), "Advise me on the narrowboat")
    assert "Zürich" not in str(model.last_prompt())
    memory.set_remembers(user, True)
    ask(conversations.start(user), "Advise me on the narrowboat")
    assert "Zürich" in str(model.last_prompt())
    assert "leaks" not in str(model.last_prompt())
