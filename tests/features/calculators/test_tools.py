import pytest
from django.urls import reverse

from conversations.erasure import forgetting
from conversations.errors import Refused
from conversations.features.calculators import calculations
from conversations.features.calculators.kinds.loan import LoanPayment
from conversations.features.calculators.kinds.payoff import DebtPayoff
from conversations.features.calculators.models import Calculation
from conversations.features.calculators.tools import NEWS
from conversations.models import ToolCall
from conversations.replies import generation
from conversations.services import chat
from tests.transfer.conftest import exported, imported

LOAN = {"amount": 300000, "apr": 6.5, "years": 30}


@pytest.fixture
def card(conversation, model, ask):
    ask(conversation, "Payment on a 300k mortgage at 6.5% over 30 years?", "See the card.")
    return Calculation.objects.get()


@pytest.fixture
def news(conversation, model, ask):
    """What the next prompt says of the cards."""

    def news():
        ask(conversation, "And now?")
        return "".join(text.partition(NEWS)[2] for _, text in model.last_prompt())

    return news


def over(card, years):
    return type(card.calculator)(**LOAN | {"years": years})


def test_only_a_changed_card_is_news_and_the_call_keeps_its_result(card, news):
    calculations.change(card, over(card, 30))
    assert not news()
    calculations.change(card, over(card, 15))
    assert "2,613.32 a month" in news()
    assert "1,896.20" in ToolCall.objects.get().result


def test_only_the_latest_cards_are_sent_and_their_number_is_limited(card, conversation, news):
    for years in range(1, Calculation.MAX_BY_HAND + 1):
        calculations.add(conversation, over(card, years))
    sent = news()
    assert (sent.count("Loan payment"), "240 months" in sent) == (3, True)
    with pytest.raises(Refused, match="up to 20"):
        calculations.add(conversation, over(card, 1))


def test_a_long_card_leaves_no_room_for_older_ones(conversation, news):
    debts = [{"name": "Store card", "balance": 1000, "apr": 20, "minimum": 30}] * 10
    for payment in [700, 800]:
        calculations.add(conversation, DebtPayoff(debts=debts, monthly_payment=payment))
    sent = news()
    assert ("paying 700.00" in sent, "paying 800.00" in sent) == (False, True)


def edit(conversation, text):
    chat.edit(conversation.messages.current().get(role="user"), text)
    generation.answer_waiting()


def test_the_card_of_a_withdrawn_question_is_never_sent(card, conversation, news):
    calculations.change(card, over(card, 15))
    edit(conversation, "Hello")
    assert not news()


def test_changes_outlast_regenerating_and_reach_the_model(card, conversation, model):
    calculations.change(card, over(card, 15))
    for _ in range(2):
        chat.retry(conversation.messages.last())
        generation.answer_waiting()
        shown = Calculation.objects.in_view().get()
        assert (shown.inputs, shown.remark) == (card.inputs, "With your changes")
        assert "2,613.32" in shown.call.result
        assert "1,896.20" not in str(model.last_prompt())


@pytest.mark.parametrize(
    ("edited", "expected"),
    [
        ("Payment on a 200k mortgage at 6.5% over 30 years?", {"amount": 200000, "years": 15}),
        ("Payment on a 300k mortgage at 6.5% over 20 years?", {"years": 20}),
    ],
)
def test_an_edit_replaces_only_the_figures_that_it_changes(card, conversation, edited, expected):
    calculations.change(card, over(card, 15))
    edit(conversation, edited)
    assert Calculation.objects.in_view().get().calculator == LoanPayment(**LOAN | expected)


def test_a_debt_added_by_hand_outlasts_an_edit(conversation, ask):
    ask(conversation, "I owe 12,000 at 22% and pay 500. How long will it take?")
    card = Calculation.objects.get()
    debts = [*card.inputs["debts"], {"name": "Store card", "balance": 900, "apr": 20}]
    calculations.change(card, DebtPayoff(**card.inputs | {"debts": debts}))
    edit(conversation, "I owe 11,000 at 22% and pay 500. How long will it take?")
    debts = Calculation.objects.in_view().get().calculator.debts
    assert [debt.balance for debt in debts] == [11000, 900]


def test_deleting_a_reply_warns_of_a_changed_card(card, client, user):
    client.force_login(user)
    dialog = reverse("delete_message", args=[card.call.reply_id])
    assert "calculator card" not in client.get(dialog).text
    calculations.change(card, over(card, 15))
    assert "calculator card goes too" in client.get(dialog).text


def test_forgotten_cards_are_never_sent(card, conversation, user, news):
    calculations.add(conversation, over(card, 10))
    forgetting.forget_everything(user)
    calculations.change(card, over(card, 15))
    assert not news()


def test_a_removed_card_leaves_no_copy(card, conversation, news):
    own = calculations.add(conversation, over(card, 10))
    assert news()
    calculations.remove(own)
    assert not conversation.messages.filter(receipt__open_work__contains="Loan").exists()
    assert not news()


def test_cards_travel_in_an_export_once(card, conversation, user, outsider):
    calculations.change(card, over(card, 15))
    calculations.add(conversation, over(card, 10))
    for _ in range(2):
        imported(outsider, exported(user))
    columns = ["kind", "inputs", "edited_at", "after_turn", "call__result"]
    oldest_first = Calculation.objects.order_by("created_at")
    theirs, mine = (
        list(oldest_first.filter(conversation__owner=owner).values(*columns))
        for owner in [outsider, user]
    )
    assert (len(theirs), theirs) == (2, mine)


@pytest.mark.parametrize("change", [{"kind": "lottery"}, {"inputs": LOAN | {"apr": -1}}])
def test_a_file_with_a_broken_card_is_refused(card, user, outsider, change):
    file = exported(user)
    file["conversations"][0]["messages"][1]["toolCalls"][0]["calculation"] |= change
    with pytest.raises(Refused, match="calculation"):
        imported(outsider, file)
