import pytest

from conversations.erasure import purging
from conversations.memory.stored import facts
from conversations.models import Fact
from conversations.services import chat, conversations, memory


def current():
    return dict(Fact.objects.current().values_list("subject", "value"))


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        (["My rent is 1200", "my monthly rent is now 1450"], {"rent": "1450 a month"}),
        (["my salary is 58k", "ahora gano 64k"], {"salary": "64k"}),
        (["my rent is 1200", "sorry, 1250"], {"rent": "1250"}),
        (["my rent is 1200", "Thanks", "sorry, 1250"], {"rent": "1200"}),
        (["rent 1200, food 300", "it's 350, not 300"], {"rent": "1200", "food": "350"}),
        (["my rent is 1200", "also, my rent is 1300"], {"rent": "1300"}),
        (["I pay 45 for the gym", "gym went up to 50", "gold went up to 90"], {"gym": "50"}),
        (["I owe 900 on my visa", "my card is at 700"], {"visa credit card": "700"}),
        (["I have a car loan of 9000", "I paid off my loan"], {"car loan": "paid off"}),
        (["I have a car loan of 9000", "I haven't paid off my loan"], {"car loan": "9000"}),
        (
            ["I have a loan of 5000 at 7%", "I have a loan of 12000 at 4%"],
            {"loan": "5000 at 7%", "loan #2": "12000 at 4%"},
        ),
        (
            ["I owe 3200 on my card at 22%", "my card is down to 2700"],
            {"credit card": "2700", "credit card rate": "22%"},
        ),
        (
            ["I owe 3200 on my card at 22%", "my card's rate is now 24%"],
            {"credit card": "3200", "credit card rate": "24%"},
        ),
    ],
)
def test_one_thing_has_one_current_value(conversation, ask, said, expected):
    for text in said:
        ask(conversation, text)

    assert current() == expected


def test_a_figure_is_remembered_with_the_reply_and_costs_no_call(user, conversation, ask, model):
    ask(conversation, "Hello. My rent is 1200, sadly.")

    fact = Fact.objects.get()
    assert (fact.quote, fact.source) == ("My rent is 1200", conversation.messages.first())
    assert not facts.due().exists()
    ask(conversations.start(user), "Hello")
    assert "rent: 1200" in model.last_prompt()[0][1]


def test_regenerating_remembers_nothing_twice(conversation, ask):
    chat.retry(ask(conversation, "I have a loan of 5000. I am a nurse"))
    ask(conversation, "Thanks")

    assert Fact.objects.count() == 1


def test_nothing_is_noted_without_long_term_memory(user, conversation, ask):
    ask(conversations.start(user, temporary=True), "My rent is 1200")
    memory.set_remembers(user, False)
    ask(conversation, "My rent is 1200")

    assert not Fact.objects.exists()


def test_the_half_that_still_holds_goes_with_the_message_that_told_it(user, conversation, ask):
    ask(conversation, "I owe 3200 on my card at 22%")
    ask(conversations.start(user), "my card is down to 2700")

    purging.delete_conversation(conversation)

    assert list(Fact.objects.values_list("value", "quote")) == [("2700", "my card is down to 2700")]
