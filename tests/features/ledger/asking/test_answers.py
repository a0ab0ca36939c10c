import pytest

from conversations.models import Fact
from conversations.services import conversations
from tests.features.ledger.conftest import store
from tests.support.scripted import Say, calling

COFFEE = "How much did I spend on coffee in March?"


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        (COFFEE, "You spent 9.00 USD on coffee in March 2025, in 2 transactions."),
        ("food spending in March?", "Together you spent 69.25 USD in March 2025."),
        ("How much did I earn in April?", "You received 3,000.00 USD in April 2025"),
        ("How much did I save in March?", "You had 1,450.75 USD left over"),
        ("What's my average monthly grocery spend?", "53.42 USD a month"),
        ("How many times did I go to starbucks?", "3 transactions at Starbucks"),
        ("How much did I withdraw in March?", "I found no spending on cash in March 2025."),
        ("When did I last pay Safeway?", "20.00 USD to Safeway on 31 May 2025"),
        ("Where did my money go in May?", "The most was 1,450.00 USD on housing"),
        ("Which month was the most expensive?", "in May 2025: 2,370.00 USD"),
        ("Why was May dearer than April?", "834.75 USD more in May 2025 than in April 2025"),
        ("Why was May dearer than April?", "- 900.00 USD more on travel, led by Marriott"),
        ("What did I spend on coffee in May?", "I found no spending on coffee in May 2025."),
        ("how much at starbuks in march", "9.00 USD at Starbucks in March 2025"),
        ("how much did i spend on grocieries in march", "60.25 USD on groceries in March"),
        ("How much did I spend on shipping in March?", "no transaction that mentions “shipping”"),
        ("gimme a breakdown of may", "The most was 1,450.00 USD on housing"),
        ("whens the last time i payed safeway", "20.00 USD to Safeway on 31 May 2025"),
        ("scared to ask but what's my starbucks total for march", "9.00 USD at Starbucks"),
        ("I want to cut back. How much did I spend on coffee in March?", "9.00 USD on coffee"),
        ("avg starbucks order", "4.75 USD a transaction"),
        ("how much did i earn vs spend in march", "You had 1,450.75 USD left over"),
        ("did i spend less last mo than the month before", "more in May 2025 than in April"),
        ("average monthly grocery spend from march to may", "53.42 USD a month"),
        ("how much were my bills in april", "may not be what you paid in April 2025"),
        ("how many transactions above 50 in may", "2 transactions (over 50 each) in May"),
        ("What did I spend under $30 in March?", "9.00 USD (under 30 each)"),
        ("Purchases between $20 and $2,000 in May?", "2,350.00 USD (over 20 and under 2,000 each)"),
        ("Did I spend more than $70 on groceries in March?", "60.25 USD on groceries in March"),
        ("Which of my subscriptions are over $10?", "not in that way"),
        ("What did I spend over $9,000,000,000,000?", "No payment is that large"),
        ("How much have I sunk into coffee since April?", "5.25 USD on coffee"),
        ("Can I see what I spent on gas at Shell?", "30.00 USD at Shell"),
        ("How much did the Marriott stay cost?", "900.00 USD at Marriott"),
        ("May looks really high. What happened?", "834.75 USD more in May"),
        ("Did my spending go up from April to May?", "834.75 USD more in May"),
        ("What did I spend in January?", "do not cover January 2025. They cover March 2025 to May"),
        ("What did I spend this year?", "cover only part of that time: March 2025 to May 2025."),
    ],
)
def test_code_answers_without_the_model(ledger, say, model, question, wanted):
    reply = say(question)
    assert wanted in reply.content
    assert [call.name for call in reply.tool_calls.all()] == ["ask_ledger"]


@pytest.mark.parametrize(
    "narrowing",
    [
        "on llamas",
        "on coffee with Sam",
        "at Starbucks with my sister",
        "on dog food",
        "at Shell Beach",
        "on coffee during lockdown",
        "excluding rent",
        "at weekends",
    ],
)
def test_a_word_that_is_not_understood_never_gives_a_wider_total(ledger, say, narrowing):
    reply = say(f"How much did I spend {narrowing} in March?")
    assert reply.tool_calls.exists()
    assert "You spent" not in reply.content


def test_a_verb_that_is_all_of_the_subject_is_not_passed_over(ledger, say):
    assert "no transaction that mentions “gamble”" in say("How much did I gamble in March?").content


def test_a_card_payment_is_no_subscription(add_rows, say):
    texts = ["VISA CARD PAYMENT THANK YOU", "ONLINE TRANSFER TO 4432", "LOAN PAYMENT", "TO SAVINGS"]
    add_rows(*((f"2025-0{n}-06", "-400", text) for n in range(1, 6) for text in texts))
    reply = say("Which subscriptions do I have?").content
    assert "no subscription" in reply
    assert "400" not in reply
    assert "400.00 USD a month to Visa Card Payment" in say("My recurring payments?").content


def test_a_word_matches_only_whole_and_else_its_category_is_listed(ledger, say):
    reply = say("How much did I spend on gas?").content
    assert "no transaction that mentions “gas”" in reply
    assert "30.00 USD with Shell" in reply
    assert "900" not in reply


def test_follow_ups_keep_what_they_do_not_change(ledger, say):
    say(COFFEE)
    assert "You had 2 transactions on coffee" in say("how many visits was that").content
    say(COFFEE)
    assert "5.25 USD on coffee in April 2025" in say("and in April?").content
    assert "80.00 USD on groceries in April 2025" in say("what about groceries?").content
    assert "19.75 USD more on groceries in April 2025 than in March" in say("why?").content
    assert not say("thanks!", "Welcome.").tool_calls.exists()


def test_subscriptions_and_their_rises(add_rows, say):
    prices = ["15.49"] * 3 + ["17.99"] * 2
    add_rows(*((f"2025-0{n}-06", f"-{price}", "NETFLIX.COM") for n, price in enumerate(prices, 1)))
    assert "1 subscription, costing 17.99 USD a month" in say("My subscriptions?").content
    assert "up from 15.49 USD on 6 April 2025" in say("Has Netflix gone up?").content


def test_currencies_are_never_added(ledger, add_rows, say):
    add_rows(("2025-03-05", "-3", "STARBUCKS PARIS"), account="Euro", currency="EUR")
    reply = say(COFFEE).content
    assert "3.00 EUR" in reply
    assert "9.00 USD" in reply
    assert "12.00" not in reply


def test_a_month_without_a_statement_is_named_and_left_out_of_an_average(add_rows, say):
    add_rows(("2025-01-01", "-10", "SAFEWAY"), ("2025-01-31", "-10", "SAFEWAY"))
    add_rows(("2025-03-01", "-20", "SAFEWAY"), ("2025-03-31", "-20", "SAFEWAY"))
    reply = say("What do I spend on groceries a month?").content
    assert "30.00 USD a month" in reply
    assert "January 2025, and March 2025" in reply


def test_another_users_rows_are_not_counted(ledger, outsider, say):
    store(outsider, ("2025-03-05", "-77", "STARBUCKS 123"), ("2025-03-06", "-5", "ZANZIBAR"))
    assert "9.00 USD" in say(COFFEE).content
    assert "no transaction that mentions" in say("What did I spend at Zanzibar?").content


def test_a_merchant_is_unknown_until_its_import_is_shown(ledger, add_rows, say):
    statement = add_rows(("2025-03-06", "-5", "ZANZIBAR"))
    assert "5.00 USD at Zanzibar" in say("What did I spend at Zanzibar?").content
    statement.is_shown = False
    statement.save()
    assert "no transaction that mentions" in say("What did I spend at Zanzibar?").content


def test_each_currency_has_its_largest_payment(ledger, add_rows, say):
    add_rows(("2025-03-05", "-3", "STARBUCKS PARIS"), account="Euro", currency="EUR")
    reply = say("What was my largest purchase?").content
    assert reply.count("The largest payment") == 2
    assert "3.00 EUR" in reply


@pytest.mark.parametrize(
    "message",
    [
        "I spend 300 on food",
        "I spent too much on coffee in March",
        "What is my rent?",
        "How much should I spend on groceries?",
        "How do I cancel a subscription?",
        "How much does a coffee cost in Paris?",
        "What's the payment on a 9,000 loan at 6% over 3 years?",
        "What is the difference between a stock and a bond?",
        "When are taxes due?",
        "What is the best travel insurance?",
        "How much is my car payment?",
        "What happened in 2008?",
        "How do I save more?",
        "Why is insurance so expensive?",
        "What is the total cost?",
        "Did I make a mistake?",
        "pay off debt or save",
        "about 220 a month",
        "My bank offered 300k at 5.75% over 30 years. Where am I then?",
        "Are subscriptions a waste of money?",
        "What's the weather like in June?",
        "Can I get a loan over $5000?",
        "How much has Starbucks grown?",
        "My rent goes up in May",
        "hello",
    ],
)
def test_other_messages_are_left_alone(ledger, say, message):
    assert not say(message, "Well.").tool_calls.filter(name="ask_ledger").exists()


def test_without_statements_a_clear_question_points_to_the_upload(say):
    assert "Attach one here" in say(COFFEE).content


def test_without_statements_what_the_user_told_is_left_to_memory(say):
    say("I spent $45 on coffee in March.", "Noted.")
    assert not say(COFFEE, "45.").tool_calls.exists()


def test_a_small_model_gets_the_result_when_advice_is_wanted_too(ledger, say, model):
    assert say(f"{COFFEE} Is that too much?", "Not at all.").content == "Not at all."
    assert "9.00 USD" in str(model.last_prompt())


def test_a_larger_model_may_make_its_own_call(ledger, ask, conversation, model):
    model.capabilities.append("tools")
    call = calling("ask_ledger", about=["coffee"], first="2025-03-01", last="2025-03-31")
    reply = ask(conversation, "Was habe ich im März für Kaffee ausgegeben?", Say([call]), "9 USD.")
    assert "9.00 USD on coffee" in reply.tool_calls.get().result


def test_a_question_is_no_fact_and_a_temporary_chat_may_ask(ledger, say, ask, user):
    assert say("What did I pay in rent in the last 90 days?").tool_calls.exists()
    assert not Fact.objects.exists()
    assert "9.00 USD" in ask(conversations.start(user, temporary=True), COFFEE).content
