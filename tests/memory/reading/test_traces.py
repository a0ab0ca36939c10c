import pytest

from conversations.memory.reading.traces import Trace, Value


@pytest.mark.parametrize(
    ("subject", "value", "text"),
    [
        ("salary", "91,234", "You earn $91234."),
        ("salary", "91,234", "That is 91 234 € before tax."),
        ("salary", "91,234", "Sie verdienen 91.234,00 EUR."),
        ("salary", "91,234", "年薪９１２３４元"),
        ("salary", "91,234", "about 91k"),
        ("salary", "91,234", r"\(\frac{91{,}234}{12}\)"),
        ("salary", "91,234", '{"income": 91234.0}'),
        ("rent", "$1,450 a month", "| Housing | **1,450** |"),
        ("rent", "1450", "one thousand four hundred and fifty dollars"),
        ("rent", "1450", "1.45k"),
        ("savings", "5 lakh", "Rs 5,00,000"),
        ("card rate", "22.9%", "at 22,9 % APR"),
        ("card number", "4111 1111 1111 1234", "4111-1111-1111-1234"),
        ("employer", "nurse at Helsingborg Lasarett", "How is HELSINGBORG?"),
        ("city", "São Paulo", "Living in Sao Paulo is dear."),
        ("job", "nurse", "Nurses often work shifts."),
    ],
)
def test_a_value_is_known_in_another_spelling(subject, value, text):
    assert Value(subject, value).trace_in(text) == Trace.CLEAR


@pytest.mark.parametrize(
    ("subject", "value", "text"),
    [
        ("salary", "91,234", "You earn 19,234."),
        ("rent", "$1,450 a month", "Save $14,500 a month."),
        ("rent", "$1,450 a month", "Put 145 aside."),
        ("card rate", "22.9%", "Lunch was $22.90."),
        ("job", "nurse", "Mind your purse."),
    ],
)
def test_another_value_is_not_taken_for_it(subject, value, text):
    assert Value(subject, value).trace_in(text) == Trace.NONE


@pytest.mark.parametrize(
    ("subject", "value", "text"),
    [("gym", "$50", "Try 50 of each."), ("age", "30", "See page 30.")],
)
def test_a_number_that_turns_up_by_chance_is_only_a_faint_trace(subject, value, text):
    assert Value(subject, value).trace_in(text) == Trace.FAINT


def test_what_a_kept_value_shares_is_not_looked_for():
    value = Value("card", "4,200 at 22.9%", kept=["3,900 at 22.9%"])

    assert [value.trace_in(text) for text in ["22.9%", "4200"]] == [Trace.NONE, Trace.CLEAR]
