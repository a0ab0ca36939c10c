from datetime import timedelta

import pytest

from conversations.erasure import forgetting, purging
from conversations.features.expenses import claims
from conversations.features.expenses.models import Claim
from conversations.memory import MessageWindow
from conversations.models import PromptRecord, ToolCall
from conversations.replies import generation
from conversations.services import chat, conversations
from tests.features.expenses.conftest import TAXI
from tests.support.scripted import Say, calling

SAID = "Taxi to the airport yesterday, 128 RMB"


def drafting(**fields):
    return Say([calling("draft_claim", **fields)])


def result():
    return ToolCall.objects.last().result


def test_turns_fill_one_draft_which_outlasts_the_window(ask, conversation, model, today):
    conversations.set_policy(conversation, MessageWindow(max_messages=1))
    ask(conversation, "A trip", drafting(purpose="Client\0 visit", amount=""))
    assert "Ask for: category, amount, currency, date." in result()
    ask(conversation, "昨天, 128 RMB", drafting(category="Transport"))
    claim = Claim.objects.get()
    assert (claim.status, claim.date) == ("draft", today - timedelta(1))
    ask(conversation, "Nice weather")
    ask(conversation, "Well?")
    prompt = str(model.last_prompt())
    assert "amount: 128.00; currency: CNY" in prompt
    assert "Client visit" in prompt
    assert "weather" not in prompt


@pytest.mark.parametrize(
    ("amount", "stored", "question"),
    [
        ("128元", "128.00 CNY", "Ask for: date."),
        ("€1.234,50", "1234.50 EUR", "Ask for: date."),
        ("$1,234.50", "1234.50 USD", "Ask for: date."),
        ("¥128", "128.00 ", "CNY or JPY"),
        ("12k", "12000.00 ", "Ask for: currency"),
        ("1.234", " ", "two ways"),
        (-5, " ", "above 0"),
        ("12.5 JPY", "12.5 JPY", "0 decimals"),
    ],
)
def test_an_unclear_amount_asks_and_keeps_the_rest(ask, conversation, amount, stored, question):
    ask(conversation, f"Taxi, {amount}")
    claim = Claim.objects.get()
    assert (f"{claim.figure} {claim.currency}", claim.purpose) == (stored, "Taxi")
    assert question in result()


def test_a_call_written_as_text_files_nothing(ask, conversation):
    ask(conversation, "File it", '{"name":"submit_claim","parameters":{"amount":12}}')
    assert not Claim.objects.exists()


def test_a_repeated_delivery_makes_one_reply_and_one_claim(ask, conversation, model):
    ask(conversation, SAID, "Drafted.")
    generation.answer_waiting()
    assert (conversation.messages.count(), Claim.objects.count(), len(model.chats)) == (2, 1, 1)


@pytest.mark.parametrize("again", ["retry", "edit"])
def test_only_a_later_turn_starts_another_claim(ask, conversation, again):
    reply = ask(conversation, SAID)
    claims.submit(Claim.objects.get(), TAXI, 0)
    chat.retry(reply) if again == "retry" else chat.edit(conversation.messages.first(), f"{SAID}!")
    generation.answer_waiting()
    assert "already submitted" in result()
    assert Claim.objects.count() == 1
    ask(conversation, SAID)
    assert "may be a duplicate" in result()
    assert Claim.objects.drafts().count() == 1


def test_claims_are_found_for_their_owner_only(ask, conversation, outsider, file):
    file(), file(purpose="Lunch")
    finding = Say([calling("find_claims", about="taxi")])
    ask(conversation, "Where is it?", finding)
    assert "is submitted" in result()
    assert "Lunch" not in result()
    ask(conversations.start(outsider, "expenses"), "Where is it?", finding)
    assert result() == "The user has submitted no claims."


@pytest.mark.parametrize(
    "remove",
    [
        lambda reply: forgetting.delete_message(
            reply.conversation.messages.get(turn=2, role="user")
        ),
        lambda reply: purging.delete_conversation(reply.conversation),
        lambda reply: forgetting.forget_everything(reply.conversation.owner),
    ],
)
def test_a_draft_goes_with_its_source_and_a_submitted_claim_stays(ask, conversation, remove):
    ask(conversation, SAID)
    claims.submit(Claim.objects.get(), TAXI, 0)
    remove(ask(conversation, "Lunch", drafting(purpose="Lunch")))
    assert Claim.objects.get().status == "submitted"


def test_a_discarded_draft_leaves_no_copy_in_a_receipt(ask, conversation):
    claims.save_draft(claims.open_draft(conversation), {"purpose": "Meeting a rival"})
    reply = ask(conversation, "Well?")
    assert "rival" in PromptRecord.objects.get(reply=reply).feature_notes

    claims.discard(Claim.objects.get())

    assert not PromptRecord.objects.get(reply=reply).feature_notes


def test_a_small_model_is_not_asked_to_fill_in_a_claim(ask, conversation, model):
    model.parameters = 1_700_000_000
    asking = ask(conversation, "I need to claim my hotel from yesterday").content
    assert asking.endswith("Can you tell me the amount and the currency?")
    assert ask(conversation, "£119").content.endswith("press Submit report.")
    assert ask(conversation, "submit it").content == "Check it, and press Submit report."
    claims.submit(Claim.objects.get(), Claim.objects.get().as_text(), 0)
    assert "is submitted" in ask(conversation, "Where is my last claim?").content
    assert not model.chats


def test_a_model_cannot_add_what_the_user_never_said(ask, conversation):
    invented = drafting(amount="128 RMB", currency="CNY", date="today", purpose="To the airport")
    ask(conversation, "I took a taxi", invented)
    claim = Claim.objects.get()
    assert (claim.amount, claim.currency, claim.date) == (None, "", None)
    assert claim.purpose == "To the airport"


def test_a_models_spelling_gives_way_to_the_users(ask, conversation, today):
    ask(conversation, "Taxi, 128, yesterday", drafting(amount="$128.00", date=str(today)))
    claim = Claim.objects.get()
    assert (claim.amount, claim.currency, claim.date) == (128, "", today - timedelta(1))


def test_a_second_expense_leaves_the_open_draft_alone(ask, conversation):
    ask(conversation, SAID)
    ask(conversation, "Lunch today, 60 RMB")
    drafts = Claim.objects.order_by("pk").values_list("category", "amount")
    assert list(drafts) == [("transport", 128), ("meals", 60)]


def test_a_correction_after_submitting_starts_no_draft(ask, conversation, file):
    file()
    for correction in [
        "it was 21",
        "sorry, it was 21",
        "no, 21 euros",
        "the amount should be 21",
        "the right amount is 21",
        "oops, 21 not 128",
        "wait, the taxi was 21",
        "it was on Monday",
        "actually it was in dollars",
        "change the date to today",
        "不对，是21元",
    ]:
        ask(conversation, correction)
        call = ToolCall.objects.get(reply=conversation.messages.last())
        assert "has not been changed. To correct it, press Withdraw" in call.result, correction
        assert Claim.objects.get().amount == 128


@pytest.mark.parametrize(
    "another", ["Lunch was 21", "also a taxi, 21", "Taxi home today, 21", "I need to claim 21"]
)
def test_another_expense_after_submitting_starts_a_draft(ask, conversation, file, another):
    file()
    ask(conversation, another)
    assert Claim.objects.drafts().get().amount == 21
