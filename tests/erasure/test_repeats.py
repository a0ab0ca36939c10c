"""A forgotten value goes from wherever it was repeated, and nothing else goes with it."""

import pytest
from django.urls import reverse

from conversations.erasure import forgetting
from conversations.memory.stored import index
from conversations.memory.stored.chores import do_chores
from conversations.models import Assistant, Conversation, Fact, Message
from conversations.services import chat, conversations, memory
from tests.support.chores import text_of

SPELLINGS = ["91,234", "91234", "91 234", "91k"]


@pytest.fixture
def salary(conversation, ask):
    ask(conversation, "My salary is 91,234")
    return Fact.objects.get()


@pytest.fixture
def sent_later(user, ask, model):
    """All that the model is sent when every conversation goes on, and a new one starts."""

    def sent_later():
        model.chats.clear()
        model.structured_chats.clear()
        for conversation in [*Conversation.objects.all(), conversations.start(user)]:
            do_chores()
            index.catch_up()
            assert ask(conversation, "Given my salary, any advice?").status == "done"
        return "\n".join(map(text_of, model.chats + model.structured_chats))

    return sent_later


def kept():
    return set(Message.objects.sendable().values_list("content", flat=True))


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_reply_that_repeated_it_is_never_sent_again(salary, user, ask, sent_later, spelling):
    repeat = ask(conversations.start(user), "Any advice?", f"On {spelling} you can save a lot.")
    assert spelling in sent_later()

    forgetting.forget_fact(salary)

    assert "91" not in sent_later()
    assert "Any advice?" in kept()
    assert spelling in Message.objects.get(pk=repeat.pk).content


def test_a_question_that_repeated_it_takes_its_reply_along(salary, conversation, ask):
    ask(conversation, "Is 91234 a lot?", "It is a tenth above the median.")
    ask(conversation, "What is a bond?", "A loan.")

    forgetting.forget_fact(salary)

    assert kept() == {"What is a bond?", "A loan."}


def test_a_card_that_holds_it_is_not_sent_again(salary, conversation, ask, sent_later):
    reply = ask(conversation, "What is the payment on a loan of 91,234 at 5% over 10 years?")
    assert reply.conversation.calculations.exists()

    forgetting.forget_fact(salary)

    assert not any(figure in sent_later() for figure in ["91,234", "91234", "967.68"])


def test_it_leaves_titles_whether_automatic_or_chosen(salary, user, ask):
    other = ask(conversations.start(user), "Hello").conversation
    conversations.rename(other, "Living on 91k")

    forgetting.forget_fact(salary)

    automatic, chosen = Conversation.objects.order_by("created_at")
    assert automatic.title.startswith("Conversation of ")
    assert chosen.title == "Hello"


def test_a_title_follows_an_edit(conversation, ask):
    ask(conversation, "My card is 4111 1111 1111 1234")

    chat.edit(conversation.messages.first(), "I have a card")

    assert Conversation.objects.get().title == "I have a card"


def test_said_again_it_is_remembered_again(salary, conversation, ask, sent_later):
    forgetting.forget_fact(salary)

    ask(conversation, "My salary is 91,234")

    assert "91,234" in sent_later()


def test_another_assistants_copy_goes_too(salary, user):
    memory.add_fact(user, Assistant.objects.exclude(pk=salary.assistant_id)[0], "Salary", "91234")

    forgetting.forget_fact(salary)

    assert not Fact.objects.exists()


def test_the_same_figure_for_another_thing_stays(salary, user, ask):
    ask(conversations.start(user), "My savings are 91,234", "Good.")

    forgetting.forget_fact(salary)

    assert Fact.objects.get().subject == "savings"
    assert kept() == {"My savings are 91,234", "Good."}


def test_a_common_number_goes_only_where_its_subject_is_spoken_of(conversation, user, ask):
    fact = memory.add_fact(user, conversation.assistant, "Gym", "50")
    ask(conversation, "Is my gym dear?", "50 is fair.")
    ask(conversations.start(user), "Any rule of thumb?", "Try 50, 30 and 20.")

    forgetting.forget_fact(fact)

    assert kept() == {"Is my gym dear?", "Any rule of thumb?", "Try 50, 30 and 20."}


def test_another_users_words_are_untouched(salary, outsider, ask):
    ask(conversations.start(outsider), "My salary is 91,234", "Fine.")

    forgetting.forget_fact(salary)

    assert Fact.objects.get().owner == outsider
    assert kept() == {"My salary is 91,234", "Fine."}


def test_the_dialog_says_what_goes_and_what_stays(salary, client, user, ask):
    ask(conversations.start(user), "Is my salary good?", "On 91,234 you can save a lot.")
    memory.add_fact(user, salary.assistant, "Savings", "91,234")
    client.force_login(user)

    dialog = client.get(reverse("forget_fact", args=[salary.pk])).text

    assert "3 messages stay for you to read" in dialog
    assert "about something else, and stays: <bdi>savings</bdi>" in dialog
    assert not Message.objects.filter(forgotten=True).exists()
