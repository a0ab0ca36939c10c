"""From a finished reply to its links on the page and in the API, and their end."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from conversations.erasure import forgetting
from conversations.features.calculators import calculations
from conversations.features.calculators.kinds.loan import LoanPayment
from conversations.features.expenses.models import Claim
from conversations.memory.stored import facts, index
from conversations.models import Message
from conversations.replies import figures
from conversations.services import chat, conversations, memory
from tests.api.conftest import api_for
from tests.support.scripted import Say, calling

LOAN = {"amount": 240000, "apr": 5.75, "years": 25}


@pytest.fixture
def client(client, user):
    client.force_login(user)
    return client


@pytest.fixture
def figures_of(user):
    api = api_for(user)

    def figures_of(reply):
        page = api.call("GET", f"/sessions/{reply.conversation_id}/messages").json()
        return next(each["figures"] for each in page["messages"] if each["id"] == reply.pk)

    return figures_of


@pytest.fixture
def sources_of(figures_of):
    return lambda reply: [each["source"] and each["source"]["kind"] for each in figures_of(reply)]


def question_of(reply):
    return reply.conversation.messages.get(turn=reply.turn, role="user")


def remember(conversation, subject, value, **more):
    return facts.state(conversation.owner_id, conversation.assistant_id, subject, value, **more)


def test_the_api_gives_each_figure_its_source(conversation, ask, figures_of, user):
    reply = ask(conversation, "Hi. My rent is 1450. Ok?", "Rent of **1,450** leaves 2,550.")
    question = question_of(reply)
    source = {
        "kind": "message",
        "id": question.pk,
        "quote": "My rent is 1450",
        "sessionId": str(conversation.pk),
        "messageId": question.pk,
    }
    assert figures_of(reply) == [
        {"text": "1,450", "start": 10, "end": 15, "source": source, "contradicts": None},
        {"text": "2,550", "start": 25, "end": 30, "source": None, "contradicts": None},
    ]
    assert figures_of(question) == []
    alone = api_for(user).call("GET", f"/sessions/{conversation.pk}/messages/{reply.pk}")
    assert alone.json()["figures"] == figures_of(reply)


def test_the_page_links_one_and_marks_the_other(conversation, ask, client):
    reply = ask(conversation, 'My rent is 1450 "<b>', "Rent of 1,450 leaves 2,550.")
    page = client.get(conversation.get_absolute_url()).text
    pk = question_of(reply).pk
    title = "You said: My rent is 1450 &quot;&lt;b&gt;"
    assert f'href="/m/{pk}/#message-{pk}" title="{title}" data-source>1,450</a>' in page
    assert 'own, and unchecked">2,550</span>' in page

    panel = client.get(reverse("receipt", args=[reply.pk])).text.partition("<h1>Sources")[2]
    order = ["My rent is 1450", "2,550", "Token budget", "What was sent"]
    assert sorted(order, key=panel.index) == order


def test_a_recalled_passage_is_a_source_until_it_is_deleted(user, conversation, ask, sources_of):
    told = question_of(ask(conversations.start(user), "My student loan is 18,400."))
    told.facts.all().delete()
    index.catch_up()
    reply = ask(conversation, "How big is my student loan?", "Your student loan is 18,400.")
    assert sources_of(reply) == ["message"]
    assert "18" not in str(reply.figure_sources[0][2])

    forgetting.delete_message(told)
    assert sources_of(reply) == [None]


def test_a_recalled_reply_is_no_source(user, conversation, ask, sources_of, model):
    ask(conversations.start(user), "Guess my student loan", "Your student loan is 18,400.")
    index.catch_up()
    reply = ask(conversation, "Which student loan did you say?", "Your student loan is 18,400.")
    assert "18,400" in str(model.last_prompt())
    assert sources_of(reply) == [None]


def test_a_fact_is_a_source_until_it_is_forgotten(conversation, ask, sources_of, client):
    fact = remember(conversation, "rent", "1,450 a month")
    reply = ask(conversation, "My rent?", "Your rent is 1,450.")
    assert sources_of(reply) == ["fact"]
    page = client.get(conversation.get_absolute_url()).text
    assert f"/memory/?assistant=finance#subject-{fact.pk}" in page

    forgetting.forget_fact(fact)
    assert sources_of(reply) == [None]
    for address in [conversation.get_absolute_url(), reverse("receipt", args=[reply.pk])]:
        page = client.get(address).text
        assert "1,450 a month" not in page
        assert "own, and unchecked" not in page


def test_a_fact_that_was_edited_outdates_its_message(conversation, ask, sources_of):
    told = question_of(ask(conversation, "We pay 1,200 for the flat."))
    memory.edit_fact(remember(conversation, "housing", "1,200", source=told), "1,450")
    assert sources_of(ask(conversation, "How much?", "It is 1,200.")) == [None]
    assert sources_of(ask(conversation, "Sure?", "It is 1,450.")) == ["fact"]


def test_a_relatives_fact_is_not_the_users(conversation, ask, sources_of):
    remember(conversation, "wife's salary", "72,500")
    reply = ask(conversation, "Well?", "Your salary is 72,500. Your wife's salary is 72,500.")
    assert sources_of(reply) == [None, "fact"]


def test_another_users_rows_are_never_cited(conversation, outsider, ask, sources_of):
    theirs = question_of(ask(conversations.start(outsider), "My rent is 1,450."))
    reply = ask(conversation, "My rent?", "Your rent is 1,450.")
    assert sources_of(reply) == [None]
    pointing = [[13, 18, ["message", theirs.pk, 11], None]]
    Message.objects.filter(pk=reply.pk).update(figure_sources=pointing)
    assert sources_of(reply) == [None]


def test_the_card_wins_until_it_is_changed(conversation, ask, model, client, figures_of):
    model.capabilities.append("tools")
    model.will(Say([calling("loan_payment", **LOAN)]))
    text = "Your monthly payment is 1,380. The interest is 212,955."
    reply = ask(conversation, "My numbers: 240,000, 5.75%, 25 years", text)
    wrong, right = figures_of(reply)
    assert (wrong["source"], right["source"]["kind"]) == (None, "calculation")
    assert wrong["contradicts"]["quote"] == "1,509.86 a month for 300 months"
    assert "Go by the card" in client.get(conversation.get_absolute_url()).text

    calculations.change(conversation.calculations.get(), LoanPayment(**LOAN | {"years": 30}))
    assert not any(each["source"] or each["contradicts"] for each in figures_of(reply))


def test_a_sum_on_remembered_figures_links_them_all(conversation, ask, sources_of):
    remember(conversation, "credit card", "6,400 at 24.99%")
    reply = ask(conversation, "How long to clear my card at 300 a month?", "It takes 29 months.")
    assert sources_of(reply) == ["fact", "fact", "calculation"]


def test_a_card_made_by_hand_is_a_source(conversation, ask, client):
    card = calculations.add(conversation, LoanPayment(**LOAN))
    ask(conversation, "Is that a lot?", "1,509.86 a month is a lot.")
    address = conversation.get_absolute_url()
    assert f'href="{address}#calculation-{card.pk}"' in client.get(address).text


def test_a_claim_is_a_source_while_it_has_that_amount(user, ask, sources_of):
    conversation = conversations.start(user, "expenses")
    draft = Claim.objects.create(owner=user, conversation=conversation, amount=33, currency="EUR")
    reply = ask(conversation, "Where are we?", "The draft is for €33. That is $33.")
    assert sources_of(reply) == ["claim", None]
    Claim.objects.filter(pk=draft.pk).update(amount=38)
    assert sources_of(reply) == [None, None]


def test_what_code_wrote_is_not_called_the_models_own(conversation, client, figures_of):
    reply = chat.send(conversation, "Borrow 240,000 at a rate of 0.065")
    reply.content, reply.status = "For 240,000: does 0.065 mean 6.5% or 0.065%?", "done"
    reply.save()
    figures.record(reply)
    assert [figure["text"] for figure in figures_of(reply)] == ["240,000"]
    assert "No model was asked" in client.get(reverse("receipt", args=[reply.pk])).text


@pytest.mark.parametrize(("status", "sources"), [("done", []), ("stopped", [None])])
def test_a_reply_that_was_never_checked_is_shown(conversation, client, sources_of, status, sources):
    conversation.messages.create(turn=1, role="user", content="My rent is 900.")
    reply = conversation.messages.create(
        turn=1, role="assistant", content="**$900**", status=status
    )
    assert sources_of(reply) == sources
    assert "$900</" in client.get(conversation.get_absolute_url()).text


def test_more_figures_cost_a_page_no_more_queries(conversation, ask, client):
    def queries_after(*amounts):
        for amount in amounts:
            ask(conversation, f"It costs {amount}.", f"So {amount}.")
        with CaptureQueriesContext(connection) as queries:
            page = client.get(conversation.get_absolute_url()).text
        return len(queries), page.count("figure sourced")

    few, _ = queries_after(123)
    assert queries_after(234, 345, 456) == (few, 4)
