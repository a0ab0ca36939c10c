import pytest

from conversations.memory.need import Need, need_of

LAST_TURN = "How big should an emergency fund be? Three to six months of essential costs."


@pytest.mark.parametrize(
    "message",
    [
        "Could you say that more simply?",
        "give me an example pls",
        "Why six months?",
        "I don't understand",
        "Thanks, that helps",
        "What is an index fund?",
        "How does compound interest work?",
    ],
)
def test_a_follow_up_or_a_textbook_question_needs_nothing(message):
    assert need_of(message, LAST_TURN) is Need.NOTHING


@pytest.mark.parametrize(
    ("message", "need"),
    [
        ("Are online banks safe?", Need.CLOSE_MATCHES),
        ("Can I afford a new car?", Need.BACKGROUND),
        ("how much is left on that loan", Need.BACKGROUND),
        ("whats my rent", Need.HISTORY),
        ("What did you suggest last month?", Need.HISTORY),
        ("¿Cuánto pago de alquiler?", Need.HISTORY),
        ("我的房租是多少", Need.HISTORY),
    ],
)
def test_the_more_personal_a_question_the_more_it_needs(message, need):
    assert need_of(message, LAST_TURN) is need
