import pytest

from conversations.background.chores import any_due, do_chores
from conversations.models import Fact, Message
from conversations.services import accounts, chat, conversations, memory
from tests.support.chores import after, reports, text_of

RENT = ("rent", "1200", "my rent is 1200")


def test_a_fact_keeps_its_quote_source_and_date(conversation, ask, model):
    reply = ask(conversation, "Hello. My rent is 1200, sadly.")
    model.structured = reports(RENT)

    do_chores()

    fact, question = Fact.objects.get(), conversation.messages.first()
    assert (fact.subject, fact.value, fact.quote) == ("rent", "1200", "My rent is 1200")
    assert (fact.source, fact.stated_at) == (question, question.created_at)
    assert Message.objects.get(pk=reply.pk).revision > reply.revision
    assert not any_due()


@pytest.mark.parametrize("subject", ["rent", "Rent", "monthly rent", "My rent"])
def test_a_correction_supersedes_and_keeps_the_pin(user, conversation, ask, model, subject):
    ask(conversation, "My rent is 1200")
    model.structured = reports(RENT)
    do_chores()
    memory.pin_fact(Fact.objects.get(), True)

    ask(conversation, "Rent is now 1450")
    model.structured = reports((subject, "1450", "Rent is now 1450"))
    do_chores()
    ask(conversations.start(user), "My rent?")

    current = Fact.objects.current().get()
    assert current.pinned
    assert [fact.value for fact in current.versions()] == ["1450", "1200"]
    assert "that subject: rent" in text_of(model.structured_chats[-1])
    system = model.last_prompt()[0][1]
    assert "1450" in system
    assert "1200" not in system


def test_only_what_the_user_said_is_kept(conversation, ask, model):
    ask(conversation, "My rent is 1200", "So you own a yacht.")
    model.structured = reports(
        ("yacht", "own a yacht", "you own a yacht"),
        ("salary", "95,000", "My rent is 1200"),
        ("x" * 81, "1200", "My rent is 1200"),
        ("re\0nt", "12\x0000", "My rent is 1200"),
    )

    do_chores()

    assert list(Fact.objects.values_list("subject", "value")) == [("rent", "1200")]
    assert "yacht" not in text_of(model.structured_chats[0])


def test_no_call_is_made_for_what_cannot_hold_a_fact(user, conversation, ask, model):
    ask(conversation, "Thanks!")
    ask(conversation, "What is a bond?")
    ask(conversations.start(user, temporary=True), "My rent is 1200")
    memory.set_remembers(user, False)
    ask(conversation, "My rent is 1200")
    memory.set_remembers(user, True)

    do_chores()

    assert not model.structured_chats
    assert not any_due()


def test_another_users_subjects_are_not_shown(outsider, conversation, ask, model):
    memory.add_fact(outsider, conversation.assistant, "divorce", "pending")
    ask(conversation, "My rent is 1200")

    do_chores()

    assert "divorce" not in text_of(model.structured_chats[0])


RACES = {
    "message": memory.delete_message,
    "conversation": lambda question: conversations.delete(question.conversation),
    "account": lambda question: accounts.delete_account(question.conversation.owner),
    "everything": lambda question: memory.forget_everything(question.conversation.owner),
    "switch": lambda question: memory.set_remembers(question.conversation.owner, False),
    "edit": lambda question: chat.stop(chat.edit(question, "Thanks")),
}


@pytest.mark.parametrize("race", RACES)
def test_nothing_survives_a_deletion_during_the_call(
    transactional_db, conversation, ask, model, race
):
    ask(conversation, "My rent is 1200")
    question = conversation.messages.first()
    model.structured = after(lambda: RACES[race](question), reports(RENT))

    do_chores()
    do_chores()

    assert len(model.structured_chats) == 1
    assert not Fact.objects.exists()
    assert not Message.objects.filter(role="user", mined=False).exists()
