"""Code chooses and fills a calculator, and holds a model's own calls against the user's words."""

import pytest

from conversations.erasure import forgetting
from conversations.features.calculators import calculations
from conversations.features.calculators.kinds.loan import LoanPayment
from conversations.features.calculators.models import Calculation
from conversations.memory import MessageWindow
from conversations.models import Assistant, Fact, ToolCall
from conversations.services import conversations
from tests.support.scripted import Refuse, Say, calling

MORTGAGE = "Payment on a 300k mortgage at 5.75% over 30 years?"
LOAN = {"amount": "300000", "apr": "5.75", "years": "30"}
# It names no sum, so code leaves it to the model.
STATEMENT = "I have a 300k mortgage at 5.75% over 30 years."


@pytest.fixture(autouse=True)
def can_call_tools(model):
    model.capabilities.append("tools")


@pytest.fixture
def small(model):
    model.parameters = 1_700_000_000


def cards():
    return [card.inputs for card in Calculation.objects.all()]


@pytest.mark.parametrize("capabilities", [["completion"], ["completion", "tools"]])
def test_the_card_is_there_before_the_model_is_asked(ask, conversation, model, capabilities):
    model.capabilities = capabilities
    reply = ask(conversation, MORTGAGE, Refuse(400, "no"))
    assert (reply.status, cards()) == ("failed", [LOAN])
    assert "1,750.72 a month" in model.last_prompt()[-1][1]
    assert "tools" not in model.chats[0]


def test_the_page_says_which_figure_went_where(ask, conversation, client):
    ask(conversation, "Monthly payment on a $400k house, 20% down, 6% for 360 months?")
    client.force_login(conversation.owner)
    page = client.get(conversation.get_absolute_url()).text
    assert "Amount borrowed: “$400k less 20%” · APR: “6%” · Years: “360 months”" in page


def test_schemas_go_only_with_figures_that_code_had_no_use_for(ask, conversation, model):
    for text in ["How do I open an account?", MORTGAGE, STATEMENT]:
        ask(conversations.start(conversation.owner), text)
    assert [len(request.get("tools", [])) for request in model.chats] == [0, 0, 5]


def test_a_small_model_gets_no_schemas(ask, conversation, model, small):
    ask(conversation, STATEMENT)
    assert "tools" not in model.chats[0]


def test_a_small_model_is_asked_for_advice_but_not_to_retell_a_card(
    ask, conversation, model, small
):
    reply = ask(conversation, MORTGAGE)
    assert reply.content.startswith("1,750.72 a month for 360 months. That is for 300,000.00")
    assert not model.chats
    assert ask(conversation, f"{MORTGAGE} Is that a good rate?", "It is.").content == "It is."


def test_a_missing_figure_is_asked_for_and_the_answer_is_used(ask, conversation, model, small):
    reply = ask(conversation, "Payment on a 300k mortgage over 30 years?")
    assert reply.content == "To work this out, can you tell me the yearly interest rate?"
    assert (cards(), model.chats) == ([], [])
    ask(conversation, "5.75")
    assert cards() == [LOAN]


def test_a_larger_model_asks_in_its_own_words(ask, conversation, model):
    assert ask(conversation, "Payment on a 300k loan at 6%?", "How long?").content == "How long?"
    assert "the number of years" in model.last_prompt()[-1][1]


def test_remembered_figures_are_used_and_the_reply_says_so(ask, conversation, user):
    for subject, value in [("credit card debt", "$4,200 at 22%"), ("rent", "$1,500")]:
        Fact.objects.create(
            owner=user, assistant=conversation.assistant, subject=subject, value=value
        )
    reply = ask(conversation, "How long to clear my card at 300 a month?", "See the card.")
    [card] = cards()
    assert (card["debts"][0]["balance"], card["debts"][0]["apr"]) == ("4200", "22")
    assert reply.content.startswith("I am using what you told me before: $4,200 and 22%.")


def test_another_users_figures_are_never_used(ask, conversation, outsider):
    ask(conversation, "I owe $4,200 on my card at 22%")
    ask(conversations.start(outsider), "How long to clear my card at 300 a month?")
    assert cards() == []


def test_a_follow_up_starts_from_the_card_as_the_user_left_it(ask, conversation):
    ask(conversation, MORTGAGE)
    calculations.change(Calculation.objects.get(), LoanPayment(**LOAN | {"apr": "5"}))
    ask(conversation, "What about 15 years?")
    assert cards()[-1] == LOAN | {"apr": "5", "years": "15"}


def test_a_forgotten_sum_is_not_followed_up(ask, conversation, user):
    ask(conversation, MORTGAGE)
    forgetting.forget_everything(user)
    ask(conversation, "What about 15 years?")
    assert cards() == [LOAN]


def test_a_sum_outside_the_window_is_not_followed_up(ask, conversation):
    conversations.set_policy(conversation, MessageWindow(max_messages=1))
    for text in [MORTGAGE, "Thanks", "What about 15 years?"]:
        ask(conversation, text)
    assert cards() == [LOAN]


def test_only_the_assistants_own_calculators_are_chosen(ask, user):
    Assistant.objects.update(tools=["budget_split"])
    ask(conversations.start(user), MORTGAGE)
    assert cards() == []


def test_a_sum_without_an_answer_is_explained_and_leaves_no_card(ask, conversation, small):
    reply = ask(conversation, "How long to pay off 12,000 at 22%, paying 100 a month?")
    assert "never clears" in reply.content
    assert cards() == []


def test_the_cards_answer_stands_in_for_a_silent_model(ask, conversation):
    assert ask(conversation, MORTGAGE, Say([])).content.startswith("1,750.72 a month for 360")


@pytest.mark.parametrize("slip", [{}, {"apr": 0.0575}, {"years": 2.5}])
def test_a_models_call_runs_on_the_users_figures(ask, conversation, slip):
    ask(conversation, STATEMENT, Say([calling("loan_payment", **LOAN | slip)]))
    assert cards() == [LOAN]


def test_a_models_guess_is_asked_for_instead(ask, conversation, model):
    reply = ask(conversation, STATEMENT, Say([calling("loan_payment", **LOAN | {"apr": 4})]))
    assert (reply.status, cards()) == ("done", [])
    assert "the yearly interest rate" in model.last_prompt()[-1][1]


def test_a_guess_that_the_calculator_can_do_without_is_dropped(ask, conversation):
    ask(conversation, "I earn 4000.", Say([calling("budget_split", income=4000, saved=500)]))
    assert [(card["income"], card["saved"]) for card in cards()] == [("4000", "0")]


def test_a_model_that_repeats_codes_call_makes_no_second_card(ask, conversation):
    reply = ask(conversation, MORTGAGE, Say([calling("loan_payment", **LOAN)]), "See the card.")
    assert (reply.content, ToolCall.objects.count()) == ("See the card.", 1)


def test_words_alone_do_when_the_embedding_model_is_down(ask, conversation, model):
    model.embedding = lambda text: Refuse(500, "down")
    ask(conversation, "My bank offered a 300k mortgage at 5.75% over 30 years. Where am I then?")
    assert cards() == [LOAN]
