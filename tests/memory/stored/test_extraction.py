import pytest

from conversations.erasure import forgetting, purging
from conversations.memory.stored.chores import any_due, do_chores
from conversations.models import Fact, Message
from conversations.services import chat, conversations, memory
from tests.support.chores import after, reports, text_of
from tests.support.scripted import Say

WORK = ("work", "nurse", "i am a nurse")


def current():
    return dict(Fact.objects.current().values_list("subject", "value"))


def test_a_fact_keeps_its_quote_source_and_date(conversation, ask, model):
    reply = ask(conversation, "Hello. I am a nurse, sadly.")
    model.structured = reports(WORK)

    do_chores()

    fact, question = Fact.objects.get(), conversation.messages.first()
    assert (fact.subject, fact.value, fact.quote) == ("work", "nurse", "I am a nurse")
    assert (fact.source, fact.stated_at) == (question, question.created_at)
    assert Message.objects.get(pk=reply.pk).revision > reply.revision
    assert not any_due()


@pytest.mark.parametrize("subject", ["work", "Work", "current work", "My work"])
def test_a_correction_supersedes_and_keeps_the_pin(user, conversation, ask, model, subject):
    ask(conversation, "I am a nurse")
    model.structured = reports(WORK)
    do_chores()
    memory.pin_fact(Fact.objects.get(), True)

    ask(conversation, "I am a midwife now")
    model.structured = reports((subject, "midwife", "I am a midwife now"))
    do_chores()
    ask(conversations.start(user), "My job?")

    fact = Fact.objects.current().get()
    assert fact.pinned
    assert [each.value for each in fact.versions()] == ["midwife", "nurse"]
    assert "that subject: work" in text_of(model.structured_chats[-1])
    system = model.last_prompt()[0][1]
    assert "midwife" in system
    assert "nurse" not in system


def test_only_what_the_user_said_is_kept(conversation, ask, model):
    ask(conversation, "I am a nurse", "So you own a yacht.")
    model.structured = reports(
        ("yacht", "own a yacht", "you own a yacht"),
        ("salary", "95,000", "I am a nurse"),
        ("x" * 81, "a nurse", "I am a nurse"),
        ("wo\0rk", "nu\0rse", "I am a nurse"),
    )

    do_chores()

    assert current() == {"work": "nurse"}
    assert "yacht" not in text_of(model.structured_chats[0])


@pytest.mark.parametrize(
    "other", ["My sister is a pilot", "I wish to be a pilot", "I am not a pilot", "Am I a pilot?"]
)
def test_the_model_is_held_to_the_users_own_statements(conversation, ask, model, other):
    ask(conversation, f"I am a nurse. {other}")
    model.structured = reports(WORK, ("job", "pilot", other))

    do_chores()

    assert current() == {"work": "nurse"}
    assert "pilot" not in text_of(model.structured_chats[0])


def test_the_model_adds_to_what_code_has_read_and_spoils_none_of_it(conversation, ask, model):
    ask(conversation, "My rent is 1200. I am a nurse, and I find my rent steep")
    assert current() == {"rent": "1200"}
    model.structured = reports(WORK, ("rent", "steep", "I find my rent steep"))

    do_chores()

    assert current() == {"rent": "1200", "work": "nurse"}
    assert Fact.objects.count() == 2


def test_two_debts_that_the_model_gives_one_subject_stay_two(conversation, ask, model):
    ask(conversation, "Mam 3000 długu w banku oraz 500 u dentysty")
    model.structured = reports(("debt", "3000", "3000 długu"), ("debt", "500", "500 u dentysty"))

    do_chores()

    assert current() == {"debt": "3000", "debt #2": "500"}


def test_json_in_a_code_fence_is_read(conversation, ask, model):
    ask(conversation, "I am a nurse")
    model.structured = lambda request: Say(["```json\n", *reports(WORK)(request).steps, "\n```"])

    do_chores()

    assert current() == {"work": "nurse"}


def test_no_call_is_made_for_what_cannot_hold_a_fact(user, conversation, ask, model):
    ask(conversation, "Thanks!")
    ask(conversation, "What is a bond?")
    ask(conversation, "Explain index funds")
    ask(conversation, "My sister earns 90,000. What if I earned that?")
    ask(conversation, "I earn 50,000")
    ask(conversations.start(user, temporary=True), "I am a nurse")
    memory.set_remembers(user, False)
    ask(conversation, "I am a nurse")
    memory.set_remembers(user, True)

    do_chores()

    assert not model.structured_chats
    assert not any_due()


def test_another_users_subjects_are_not_shown(outsider, conversation, ask, model):
    memory.add_fact(outsider, conversation.assistant, "divorce", "pending")
    ask(conversation, "I am a nurse")

    do_chores()

    assert "divorce" not in text_of(model.structured_chats[0])


RACES = {
    "message": forgetting.delete_message,
    "conversation": lambda question: purging.delete_conversation(question.conversation),
    "account": lambda question: purging.delete_account(question.conversation.owner),
    "everything": lambda question: forgetting.forget_everything(question.conversation.owner),
    "switch": lambda question: memory.set_remembers(question.conversation.owner, False),
    "edit": lambda question: chat.stop(chat.edit(question, "Thanks")),
}


@pytest.mark.parametrize("race", RACES)
def test_nothing_survives_a_deletion_during_the_call(
    transactional_db, conversation, ask, model, race
):
    ask(conversation, "I am a nurse")
    question = conversation.messages.first()
    model.structured = after(lambda: RACES[race](question), reports(WORK))

    do_chores()
    do_chores()

    assert len(model.structured_chats) == 1
    assert not Fact.objects.exists()
    assert not Message.objects.filter(role="user", read_for_facts=False).exists()
