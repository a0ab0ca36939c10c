"""What the user typed by hand wins, and nothing stays from a message that was taken back."""

from datetime import timedelta

import pytest
from django.urls import reverse

from conversations.erasure import forgetting
from conversations.features.expenses import claims, reports
from conversations.features.expenses.models import Claim, FieldEntry
from conversations.replies import generation
from conversations.services import chat
from tests.features.expenses.test_assistant import drafting, result


def card():
    return {name: text for name, text in Claim.objects.get().as_text().items() if text}


def type_in(**fields):
    return claims.save_draft(Claim.objects.get(), fields)


def regenerate(reply):
    again = chat.retry(reply)
    generation.answer_waiting()
    return again


def last_question(conversation):
    return conversation.messages.current().filter(role="user").last()


def edit(conversation, text):
    chat.edit(last_question(conversation), text)
    generation.answer_waiting()


@pytest.mark.parametrize(
    "typed",
    [
        {"amount": "38.00"},
        {"amount": ""},
        {"currency": "EUR"},
        {"date": "2026-01-02"},
        {"category": "other", "purpose": "Client visit"},
    ],
)
def test_what_was_typed_outlasts_regenerating(ask, conversation, model, typed):
    reply = ask(conversation, "taxi $33 yesterday")
    expected = Claim.objects.get().as_text() | typed
    type_in(**typed)
    model.will(drafting(amount="$33", date="yesterday", category="transport", purpose="A cab"))
    regenerate(regenerate(reply))
    assert Claim.objects.get().as_text() == expected
    assert "into the card, and that stands" in result()


def test_an_unreadable_entry_is_not_replaced_by_the_old_amount(ask, conversation):
    reply = ask(conversation, "taxi $33 yesterday")
    type_in(amount="3B8")
    regenerate(reply)
    assert "amount" in reports.review_of(Claim.objects.get()).objections
    assert "amount" not in card()


def test_a_model_that_repeats_an_old_message_changes_nothing(ask, conversation):
    ask(conversation, "taxi $33")
    type_in(amount="38")
    ask(conversation, "yesterday", drafting(amount="$33", date="yesterday"))
    assert card()["amount"] == "38.00"


def test_a_later_message_wins_until_it_is_deleted(ask, conversation):
    first = ask(conversation, "taxi $33")
    type_in(amount="38")
    ask(conversation, "sorry, it was 40")
    regenerate(first)
    assert card()["amount"] == "40.00"
    forgetting.delete_message(last_question(conversation))
    assert card()["amount"] == "38.00"


def test_an_edit_replaces_what_was_typed_only_where_it_says_something_new(ask, conversation):
    ask(conversation, "taxi $33")
    type_in(amount="38")
    edit(conversation, "taxi $33 yesterday")
    assert (card()["amount"], "date" in card()) == ("38.00", True)
    edit(conversation, "taxi $40 yesterday")
    assert card()["amount"] == "40.00"


@pytest.mark.parametrize("typed", [{}, {"purpose": "Trade fair"}])
def test_nothing_stays_from_an_edited_message(ask, conversation, typed):
    ask(conversation, "hotel 200 EUR yesterday in Paris")
    type_in(**typed)
    edit(conversation, "taxi 25")
    assert card() == {"category": "transport", "amount": "25.00", "purpose": "Taxi"} | typed


def test_deleting_takes_only_what_the_message_gave_and_says_so(ask, conversation, client, user):
    ask(conversation, "I need to claim a taxi")
    reply = ask(conversation, "$33, yesterday")
    type_in(purpose="Client visit")
    whole = card()
    forgetting.delete_message(reply)
    assert card() == whole

    question = last_question(conversation)
    client.force_login(user)
    dialog = client.get(reverse("delete_message", args=[question.pk])).text
    assert "loses the amount, currency and date" in dialog
    forgetting.delete_message(question)
    assert card() == {"category": "transport", "purpose": "Client visit"}
    assert not FieldEntry.objects.filter(field="amount").exists()


def test_yesterday_is_the_same_day_when_it_is_answered_again(ask, conversation, today):
    reply = ask(conversation, "taxi $33 yesterday")
    conversation.messages.update(created_at=reply.created_at - timedelta(3))
    regenerate(reply)
    assert card()["date"] == str(today - timedelta(4))
