"""Several expenses in one conversation."""

from datetime import timedelta

import pytest

from conversations.erasure import forgetting
from conversations.features.expenses import claims, entries, reports
from conversations.features.expenses.models import Claim, ClaimReceipt, ExpensePolicy, Status
from conversations.models import StoredFile
from tests.features.expenses.test_assistant import drafting
from tests.features.expenses.test_entries import edit, last_question, regenerate

TRIP = "Taxi 38, hotel 2 nights at 140, dinner 52"


@pytest.fixture
def say(ask, conversation, model):
    """To a small model, whose replies are written by code."""
    model.parameters = 1_700_000_000
    return lambda *texts: [ask(conversation, text) for text in texts][-1]


@pytest.fixture
def policy(db):
    return ExpensePolicy.objects.get()


@pytest.fixture
def scanned(conversation, user):
    def scanned(**read):
        claim = reports.add_draft(reports.open_for(user, conversation))
        file = StoredFile.objects.create(owner=user, name="receipt.jpg", size=1, state="done")
        ClaimReceipt.objects.create(claim=claim, file=file, digest=str(claim.pk), preview=b"")
        entries.take_scan(claim, read)

    return scanned


def column(name):
    return list(Claim.objects.order_by("pk").values_list(name, flat=True))


def test_a_list_is_drafted_and_what_is_missing_is_asked_once(say, today):
    assert say(TRIP).content.endswith("Can you tell me the currency and the date?")
    assert column("purpose") == ["Taxi", "Hotel", "Dinner"]
    assert column("quantity") == [None, 2, None]
    assert "2 nights at 130 a night" in say("the hotel was 130").content
    assert say("all in euros", "they were all yesterday").content.endswith("Submit report.")
    assert column("amount") == [38, 260, 52]
    assert {*column("currency"), *column("date")} == {"EUR", today - timedelta(1)}


@pytest.mark.parametrize(
    ("said", "amounts"),
    [
        (["dinner 45 plus 7 tip"], [52]),
        (["dinner 45, and 7 tip"], [52]),
        (["hotel 200, breakfast included"], [200]),
        (["$42, taxi to the airport"], [42]),
        (["Dinner for 3, 96. The hotel had no kitchen"], [96]),
        (["taxi 38 dinner 52"], [38, 52]),
        (["* taxi 38\n* dinner 52,50"], [38, 52.5]),
        (["taxi 20 on Monday and 25 on Tuesday"], [20, 25]),
        (["hotel, two nights at 90; widgets 12"], [180, 12]),
        (["train 40, lunch 10, taxi 15, total 65"], [40, 10, 15]),
        (["Flight 300\nHotel 200\nTotal: 510"], [300, 200]),
        (["taxi 20, hotel 2 nights at 90, 190 in total"], [20, 190]),
        (["I have 2 receipts: flight 260, hotel 410"], [260, 410]),
        (["flight 447 cost 320, taxi 20"], [320, 20]),
        (["dinner 45 plus a 7 tip"], [52]),
        (["3 taxis: 12, 14 and 19"], [12, 14, 19]),
        (["lunch and dinner were 14 and 33"], [14, 33]),
        (["hotel 2x95, train 23 each way"], [190, 46]),
        (["I need to claim a flight and a dinner", "250 and 40"], [250, 40]),
        ([TRIP, "taxi was 40 and dinner 55"], [40, 280, 55]),
        ([TRIP, "leave the taxi out"], [280, 52]),
        ([TRIP, "the hotel was on the company card, so remove it"], [38, 52]),
        (["taxi 38", "don't remove it"], [38]),
        ([TRIP, "remove everything except the taxi"], [38, 280, 52]),
        ([TRIP, "the hotel was 300"], [38, 300, 52]),
        ([TRIP, "the hotel was 130 in total"], [38, 130, 52]),
        ([TRIP, "the hotel was 3 nights"], [38, 420, 52]),
        ([TRIP, "the cab was 40"], [40, 280, 52]),
        ([TRIP, "the 38 one was 41"], [41, 280, 52]),
        ([TRIP, "change 52 to 55"], [38, 280, 55]),
        ([TRIP, "oops, 39 not 38"], [39, 280, 52]),
        ([TRIP, "the train was 60"], [38, 280, 52, 60]),
        ([TRIP, "taxi 12"], [38, 280, 52, 12]),
        ([TRIP, "taxi 12", "sorry, it was 13"], [38, 280, 52, 13]),
        ([TRIP, "taxi 12", "the second taxi was 13"], [38, 280, 52, 13]),
        ([TRIP, "taxi 12", "the taxi was 13"], [38, 280, 52, 12]),
        ([TRIP, "taxi 12", "the taxi was 13", "the first"], [13, 280, 52, 12]),
        ([TRIP, "it was 40", "the dinner"], [38, 280, 40]),
        ([TRIP, "drop the dinner and add lunch 9"], [38, 280, 9]),
        ([TRIP, "please remove the taxi and the dinner"], [280]),
        ([TRIP, "drop the train"], [38, 280, 52]),
        ([TRIP, "drop off at the airport by taxi, 20"], [38, 280, 52, 20]),
        ([TRIP, "thanks", "Can I spend 80 on dinner?"], [38, 280, 52]),
        (["taxi to the hotel 20, hotel 90", "the hotel was 95"], [20, 95]),
        (["I need to expense a business trip", TRIP], [38, 280, 52]),
    ],
)
def test_each_amount_goes_to_its_own_draft(say, said, amounts):
    say(*said)
    assert column("amount") == amounts


def test_a_heading_dates_what_stands_under_it(say):
    say("Mon:\ntaxi 20\nlunch 15\nSat: train 44")
    assert [f"{day:%a}" for day in column("date")] == ["Mon", "Mon", "Sat"]


def test_what_was_bought_is_told_from_why(say):
    say("The train broke down so I had to book a hotel for 90 plus the taxi, which was 20")
    assert column("category") == ["lodging", "transport"]


def test_it_asks_which_one_is_meant(say):
    asked = say("taxi 20, taxi 30, lunch 9", "drop the taxi").content
    assert asked.startswith("Which one do you mean: Taxi, 20.00; Taxi, 30.00?")
    say("the 30 one")
    assert column("amount") == [20, 9]


@pytest.mark.parametrize(
    "question",
    [
        "Can I claim a parking fine?",
        "What is the limit for hotels?",
        "What is the hotel limit in London?",
        "hotel limit London",
        "Can I spend 80 on dinner?",
        "Is 200 too much for a hotel?",
        "What is the per diem for 3 days?",
    ],
)
def test_a_question_about_the_policy_is_left_to_its_document(say, question):
    assert not say(question).tool_calls.exists()


def test_twenty_are_taken_and_more_are_refused(say):
    taxis = [f"taxi {price} EUR" for price in range(20, 41)]
    assert "up to 20 expenses" in say(", ".join(taxis)).content
    assert not Claim.objects.exists()
    assert "39.00 EUR" in say(", ".join(taxis[:20])).content
    assert column("amount") == list(range(20, 40))


def test_answering_again_doubles_nothing_and_keeps_what_was_typed(say, conversation):
    reply = say("taxi 20, taxi 20, hotel 90")
    claims.save_draft(Claim.objects.get(category="lodging"), {"merchant": "Adler"})
    regenerate(reply)
    assert column("amount") == [20, 20, 90]
    edit(conversation, "lunch 8, hotel 95")
    assert list(zip(column("amount"), column("merchant"), strict=True)) == [(95, "Adler"), (8, "")]
    forgetting.delete_message(last_question(conversation))
    assert (column("amount"), column("merchant")) == ([None], ["Adler"])


def test_a_removal_happens_once_and_lasts(say):
    first = say("taxi 20, taxi 30, taxi 40")
    regenerate(say("drop the second taxi"))
    regenerate(first)
    assert column("amount") == [20, 40]


def test_a_model_that_repeats_the_list_changes_nothing(ask, conversation):
    others = [{"category": "lodging", "amount": "140"}, {"category": "meals", "amount": "52"}]
    ask(conversation, TRIP, drafting(category="transport", amount="38", others=others))
    assert column("amount") == [38, 280, 52]


def test_a_model_adds_what_code_missed_and_removes_nothing(ask, conversation):
    ask(conversation, "taxi 38")
    removal = {"drafts": column("pk"), "drop": True}
    ask(conversation, "Well?", drafting(purpose="To the fair", **removal))
    assert column("amount") == [38]


def test_a_scanned_value_comes_back_when_its_correction_goes(say, scanned, conversation, today):
    scanned(amount="12.40", currency="EUR", merchant="Cafe Adler")
    scanned(amount="80", currency="EUR", merchant="Shell", date="today")
    say("yesterday", "Adler was 14.40")
    assert column("date") == [today - timedelta(1), today]
    assert list(map(str, column("amount"))) == ["14.4000", "80.0000"]
    forgetting.delete_message(last_question(conversation))
    assert list(map(str, column("amount"))) == ["12.4000", "80.0000"]


def test_mileage_and_allowances_are_priced_by_the_admins_rates(say, policy):
    assert "No rate is set for mileage" in say("drove 120 km to the client").content
    policy.rates.create(name="Car", unit="mile", price="0.5", currency="USD")
    policy.rates.create(name="Day in Germany", unit="day", price=28, currency="EUR")
    policy.rates.create(name="Day in France", unit="day", price=53, currency="EUR")
    say("drove 161km to the client, parking $8")
    assert "Which rate is for the 3 days?" in say("3 days per diem").content
    say("France")
    assert column("amount") == [50, 8, 159]
    say("the mileage was 120 miles", "taxi 12 km, $30")
    assert column("amount") == [60, 8, 159, 30]
    say("also drove 40 miles each way")
    assert column("quantity")[-1] == 80


@pytest.mark.parametrize(
    ("said", "repaid"),
    [
        (["dinner 85 CHF, card was charged 91.20 EUR"], "91.20"),
        (["dinner 85 CHF (91.20 EUR)"], "91.20"),
        (["dinner 85 CHF at a rate of 1.07"], "90.95"),
        (["taxi 9 EUR, dinner 85 CHF, exchange rate 1.07"], "90.95"),
        (["taxi 9 EUR, dinner 85 CHF", "91.20 EUR"], "91.20"),
        (["taxi 9 EUR, dinner 85 CHF", "the card was charged 91.20 EUR"], "91.20"),
        (["taxi 9 EUR, dinner 85 CHF", "the rate was 1.07"], "90.95"),
    ],
)
def test_a_foreign_amount_keeps_its_currency(say, policy, said, repaid):
    ExpensePolicy.objects.update(currency="EUR")
    say(*said)
    dinner = Claim.objects.get(currency="CHF")
    assert (dinner.amount, dinner.purpose, str(dinner.payable.amount)) == (85, "Dinner", repaid)


def test_a_rate_is_for_all_in_its_currency(say, policy):
    ExpensePolicy.objects.update(currency="EUR")
    say("lunch 20 GBP, dinner 85 CHF and taxi 30 CHF, exchange rate 1.25")
    assert column("exchange_rate") == [None, 1.25, 1.25]


@pytest.mark.parametrize("answer", ["because the client chose it", "the client chose it"])
def test_a_breach_is_passed_on_and_its_reason_is_taken(say, policy, answer):
    ExpensePolicy.objects.update(on_breach="ask")
    asked = say("taxi 9, dinner 200 EUR yesterday").content
    assert "Dinner: The limit for meals" in asked
    assert asked.endswith("Can you tell me the reason (Dinner)?")
    assert say(answer).content.endswith("Submit report.")
    assert column("reason") == ["", "the client chose it"]


def test_mileage_is_not_taken_for_the_awaited_reason(say, policy):
    ExpensePolicy.objects.update(on_breach="ask")
    policy.rates.create(name="Car", unit="km", price="0.3", currency="EUR")
    say("dinner 200 EUR yesterday")
    say("I also drove 120 km to the airport yesterday")
    assert column("reason") == ["", ""]
    assert column("amount") == [200, 36]


def test_a_claim_that_was_sent_back_says_why(say, file):
    claim = file()
    Claim.objects.update(status=Status.RETURNED)
    claim.steps.create(status=Status.RETURNED, by="approver", note="Which airport?")
    found = say("Where is my last claim?").content
    assert "is sent back" in found
    assert "Which airport?" in found
    assert "mend it and submit it again" in say("sorry, it was 21").content
