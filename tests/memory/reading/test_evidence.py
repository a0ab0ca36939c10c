import pytest
from hypothesis import given
from hypothesis import strategies as st

from conversations.memory.reading.evidence import Finding, verified
from conversations.memory.reading.subjects import filed_under
from conversations.memory.reading.words import may_state_a_fact


@pytest.mark.parametrize(
    ("said", "value"),
    [
        ("I earn 95,000", "95000"),
        ("I earn 95000", "95k"),
        ("I earn $95K a year", "$95,000 per year"),
        ("Je gagne 95 000 €", "95000 €"),
        ("Ich zahle 1.234,50", "1,234.50"),
        ("I earn 1,20,000", "120000"),
        ("I owe 1.2 million", "1,200,000"),
        ("I pay 1450 monthly", "1450 a month"),
        ("The rate is 4.50%", "4.5%"),
        ("我的工资是9.5万元", "95000元"),
        ("房租是１４５０", "1450"),
        ("I want to retire early", "retiring early"),
    ],
)
def test_a_value_may_be_spelt_another_way(said, value):
    assert verified(Finding("money", value, said), said) == Finding("money", value, said)


@pytest.mark.parametrize(
    ("source", "subject", "value", "quote"),
    [
        ("My rent is 1,450", "yacht", "owns one", "I own a yacht"),
        ("My rent is 1,450", "rent", "450", "My rent is 1,450"),
        ("My rent is 1,450", "rent", "450", "450"),
        ("My rent is 1,450", "rent", "1", "My rent is 1"),
        ("My rent is 1,450", "rent in 2024", "1,450", "My rent is 1,450"),
        ("My rent is 1,450", "rent", "1,450 in Paris", "My rent is 1,450"),
        ("My rent is 1,450", "rent", "1,450", ""),
        ("My rent is 1,450", "rent", "", "My rent is 1,450"),
        ("My rent is 1,450", "rent", "rent", "rent"),
        ("Rent is 1450 and food 300", "rent", "300", "Rent is 1450"),
        ("I earn 95k", "salary", "95", "I earn 95"),
        ("The rate is 4.5%", "rate", "45%", "The rate is 4.5%"),
        ("The fee is .5%", "fee", "5%", "The fee is .5%"),
        ("It ends in 5 months", "loan", "5m", "It ends in 5 months"),
        ("I am unemployed", "work", "employed", "employed"),
        ("I am unemployed", "work", "employed", "I am unemployed"),
        ("我住在上海", "城市", "北京", "我住在上海"),
    ],
)
def test_what_was_not_said_is_discarded(source, subject, value, quote):
    assert verified(Finding(subject, value, quote), source) is None


def test_the_quote_is_kept_as_the_user_wrote_it():
    finding = Finding("work", "nurse", '"i\'m a NURSE."')

    assert verified(finding, "Hi. I’m a\n nurse, you see").quote == "I’m a\n nurse"


def test_a_quotation_keeps_its_last_vowel_sign():
    said = "मेरा शहर दिल्ली"

    assert verified(Finding("शहर", "दिल्ली", said), f"{said}।").quote == said


def test_a_currency_that_the_user_did_not_name_is_dropped():
    assert verified(Finding("rent", "$1,450", "Rent is 1450"), "Rent is 1450").value == "1,450"


@given(st.text("0123456789.,' kKmİıſ万$a１²"))
def test_any_quote_that_passes_stands_in_its_source(text):
    finding = verified(Finding("x", text, text), text)

    assert finding is None or finding.quote in text


@pytest.mark.parametrize("text", ["Thanks!", "ok, go on", "谢谢", "My rent?", "¿Qué es un bono?"])
def test_small_talk_and_bare_questions_state_nothing(text):
    assert not may_state_a_fact(text)


@pytest.mark.parametrize(
    "text",
    ["I'm retired", "我退休了", "Soy médica. ¿Y ahora?", "Is my 1450 rent high?", "As a vet, how?"],
)
def test_anything_else_may_state_a_fact(text):
    assert may_state_a_fact(text)


@pytest.mark.parametrize(
    ("subject", "known", "filed"),
    [
        ("User's Monthly_Rent", ["rent"], "rent"),
        ("rent", ["monthly rent"], "monthly rent"),
        ("annual bonus", ["monthly bonus"], "annual bonus"),
        ("car loan", ["loan"], "car loan"),
        ("annual salary", ["income"], "income"),
        ("miete", ["rent"], "rent"),
        ("mortgage payment", ["mortgage"], "mortgage payment"),
    ],
)
def test_subjects_are_merged_only_when_they_name_one_thing(subject, known, filed):
    assert filed_under(subject, known) == filed
