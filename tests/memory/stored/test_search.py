import json
from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection
from django.utils import timezone

from conversations.erasure import purging
from conversations.memory import MessageWindow
from conversations.memory.reading.words import terms
from conversations.memory.stored import index, search, sqlite
from conversations.memory.stored.index import index_term
from conversations.models import Assistant, Backoff, Fact, Passage, Profile
from conversations.replies import prompt_records
from conversations.services import chat, conversations
from tests.support.scripted import Refuse, Say, thinking
from tests.support.spellings import ALIKE, UNLIKE

LOAN = "My student loan is 18,400 at 5.8%."


@pytest.fixture
def tell(ask, user):
    """Say something in a conversation of its own, and index it."""

    def tell(text, reply="Noted.", who=user, **options):
        reply = ask(conversations.start(who, **options), text, reply)
        index.catch_up()
        return reply

    return tell


def recalled(who, question, **options):
    prompt, _ = chat.preview(conversations.start(who, **options), question)
    return [excerpt.text for excerpt in prompt.recall]


def test_another_conversation_is_recalled_for_its_owner_alone(tell, ask, model, user, outsider):
    tell("My salary is 91,234")
    tell("I like trains", who=outsider)
    model.chats.clear()
    ask(conversations.start(outsider), "What is my salary?")
    assert "91,234" not in json.dumps(model.chats)
    ask(conversations.start(user), "What is my salary?")
    assert '- "My salary is 91,234"' in model.last_prompt()[-1][1]


def test_the_receipt_is_what_was_sent_and_links_to_sources(tell, ask, model, conversation, client):
    source = tell(LOAN).conversation.messages.first()
    scope = {"owner": conversation.owner, "assistant": conversation.assistant}
    Fact.objects.create(**scope, subject="goal", value="a house")
    ask(conversation, "Here is a paste: " + "row 12 " * 700)
    ask(conversation, "Hello")
    Fact.objects.create(**scope, subject="rent", value="1450")
    conversation.summaries.create(through_turn=0, text="A gist.")
    reply = ask(conversation, "How is my loan?")
    prompt = prompt_records.read(reply.receipt).prompt
    assert len(prompt.layers()) == 7
    assert [(m.role, m.content) for m in prompt.messages()] == model.last_prompt()

    client.force_login(conversation.owner)
    assert f'href="/m/{source.pk}/"' in client.get(f"/m/{reply.pk}/receipt/").text
    purging.delete_conversation(source.conversation)
    page = client.get(f"/m/{reply.pk}/receipt/").text
    assert "18,400" not in page
    assert "since deleted" in page


def test_another_spelling_is_recalled_by_words(tell, user, settings):
    settings.ADVISOR_EMBED_MODEL = ""
    said = "Cartão: 1\u202f450"
    tell(said)
    assert all(said in recalled(user, question) for question in ["cartao?", "1,450?"])


@pytest.mark.parametrize(("one", "other"), ALIKE)
def test_another_spelling_has_the_same_terms(one, other):
    assert terms(one) == terms(other) != []


@pytest.mark.parametrize(("one", "other"), UNLIKE)
def test_another_word_or_number_shares_no_term(one, other):
    assert not set(terms(one)) & set(terms(other))


def test_what_was_indexed_before_folding_is_indexed_again(tell):
    tell("Cartão")
    passage = Passage.objects.get(message__role="user")
    old, new = (index_term(passage.scope, term) for term in ["cartão", "cartao"])
    Passage.objects.filter(pk=passage.pk).update(terms=old)

    migration = import_module("conversations.migrations.0019_folded_terms")
    migration.index_again(apps, connection.schema_editor())
    assert list(search.candidates.holding(old)) == [passage.pk]
    index.catch_up()

    assert (list(search.candidates.holding(old)), list(search.candidates.holding(new))) == (
        [],
        [passage.pk],
    )
    assert Passage.objects.get(message__role="user").vector == passage.vector


def test_nothing_in_the_window_is_recalled(ask, conversation):
    ask(conversation, LOAN)
    index.catch_up()
    assert not chat.preview(conversation, "How is my loan?")[0].recall


def test_what_has_left_the_window_is_recalled(ask, conversation, settings):
    settings.ADVISOR_CONTEXT_TOKENS = 1024
    ask(conversation, LOAN)
    for number in range(8):
        ask(conversation, f"Tip {number}?", "Spend less than before. " * 15)
    index.catch_up()
    prompt, _ = chat.preview(conversation, "What do I owe on the student loan these days?")
    assert prompt.first_turn > 1
    assert prompt.recall[0].text == LOAN


def test_a_long_reply_is_recalled_by_the_passage(tell, user):
    filler = "Spend less than you earn, and save the rest. " * 18
    tell(
        "Advice?", "\n\n".join([filler] * 4 + ["Übrigens 💶: ladder the annuities."] + [filler] * 4)
    )
    tell("I have a ladder in the garage.")
    found = recalled(user, "What did you say about annuities?")
    assert "Übrigens 💶: ladder the annuities." in found[0]
    assert len(found[0]) < 1000


def test_reasoning_is_not_recalled(tell, user):
    tell("Hello there", Say([thinking("mortgage musings"), "Hi."]))
    assert recalled(user, "mortgage musings") == []


@pytest.mark.parametrize(
    ("said", "asked"),
    [
        ("我的房贷还有八十万。", "房贷还剩多少？"),
        ("I am saving for a bicycle", "savings?"),
        ("The bill was 12,500", "What was 12500?"),
        ("My rent is 100% of it", '"rent" OR ( NEAR( 100% \x00'),
    ],
)
def test_search_by_words_alone(tell, user, model, settings, said, asked):
    settings.ADVISOR_EMBED_MODEL = ""
    tell("Unrelated remarks")
    tell(said)
    assert recalled(user, asked)[0] == said
    assert "Unrelated remarks" not in recalled(user, asked)
    assert not model.embeds


def test_search_by_meaning_uses_the_models_prefixes(tell, user, model):
    model.embedding = lambda text: [1, 0] if "earn" in text or "pay" in text else [0, 1]
    tell("Unrelated remarks")
    tell("I earn 95,000")
    assert recalled(user, "What is my pay?")[0] == "I earn 95,000"
    assert model.embeds[0]["input"][0].startswith("search_document: ")
    assert model.embeds[-1]["input"] == ["search_query: What is my pay?"]


def test_only_layered_lasting_conversations_with_the_same_assistant_read(tell, user):
    Assistant.objects.create(slug="other", name="Other", system_prompt="Help.")
    tell(LOAN, policy=MessageWindow())
    assert LOAN in recalled(user, "My loan?")
    for options in [{"temporary": True}, {"policy": MessageWindow()}, {"assistant_slug": "other"}]:
        assert recalled(user, "My loan?", **options) == []
    Profile.objects.create(user=user, remembers=False)
    assert recalled(user, "My loan?") == []


def test_nothing_is_fed_when_temporary_or_switched_off(tell, user):
    tell(LOAN, temporary=True)
    Profile.objects.create(user=user, remembers=False)
    tell(LOAN)
    assert not Passage.objects.exists()
    assert index.unindexed(user) == 0


@pytest.mark.parametrize(
    "fault", [Refuse(500, "down"), Refuse(404, "not found"), Refuse(400, "no")]
)
def test_without_its_embedder_chat_goes_on_and_the_index_catches_up(tell, user, model, fault):
    working, model.embedding = model.embedding, lambda text: fault
    tell(LOAN)
    calls = len(model.embeds)
    index.catch_up()
    assert len(model.embeds) == calls, "it rests after a fault"
    assert LOAN in recalled(user, "My loan?")
    assert index.unindexed(user) == 2

    model.embedding = working
    Backoff.objects.update(retry_at=timezone.now())
    index.catch_up()
    assert index.unindexed(user) == 0


def test_a_changed_embedder_is_caught_up_with(tell, user, model, settings):
    tell(LOAN)
    settings.ADVISOR_EMBED_MODEL, model.embedding = "another", lambda text: [1.0, 2.0]
    assert LOAN in recalled(user, "My loan?")
    assert index.is_behind()
    index.catch_up()
    assert LOAN in recalled(user, "Found by meaning alone?")


def test_one_refused_passage_holds_up_no_other(tell, user, model):
    model.embedding = lambda text: Refuse(400, "no") if "loan" in text else [1.0, 0.0]
    tell(LOAN)
    assert not index.is_behind()
    assert Passage.objects.exclude(vector=None).count() == 1
    assert LOAN in recalled(user, "My loan?")


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL has autovacuum for this")
def test_tidying_removes_a_deleted_passages_hashed_words(tell):
    def word_index():
        with connection.cursor() as cursor:
            cursor.execute("SELECT block FROM passage_words_data")
            return b"".join(block for (block,) in cursor.fetchall())

    doomed = tell("zanzibar")
    term = Passage.objects.get(position=2).terms.split()[0][-8:].encode()
    tell("Kept")
    purging.delete_conversation(doomed.conversation)
    assert term in word_index()
    sqlite.tidy()
    assert term not in word_index()


def test_a_short_history_is_not_recalled_whole(tell, user):
    tell(LOAN)
    tell("The library has a book on loan to a friend of mine, who reads slowly at weekends.")
    assert LOAN in (found := recalled(user, "What is my student loan at 5.8%?"))
    assert not any("library" in text for text in found)


@pytest.mark.parametrize("has_facts", [True, False])
def test_code_answers_a_look_up_for_a_small_model_with_its_source(
    tell, ask, model, user, has_facts
):
    model.parameters = 1_700_000_000
    told = tell("My rent is 1,375 a month, and my sister pays 2,100")
    if not has_facts:
        Fact.objects.all().delete()
    model.chats.clear()
    reply = ask(conversations.start(user), "What is my rent?")
    assert reply.content.startswith("Rent: **1,375 a month** (as of ")
    [(_, _, source, _)] = reply.figure_sources
    question = told.conversation.messages.get(role="user")
    assert source[:2] == (
        ["fact", Fact.objects.get().pk] if has_facts else ["message", question.pk]
    )
    assert model.chats == []


@pytest.mark.parametrize(
    ("parameters", "message", "recalls"),
    [
        (1_700_000_000, "My student loan is now 17,000 at 5.8%.", False),
        (1_700_000_000, "My student loan is now 17,000. Is that good progress?", True),
        (8_000_000_000, "My student loan is now 17,000 at 5.8%.", True),
    ],
)
def test_a_small_model_is_shown_no_passages_when_it_is_only_told_figures(
    tell, ask, model, user, parameters, message, recalls
):
    model.parameters = parameters
    tell(LOAN)
    assert bool(ask(conversations.start(user), message).receipt.sources.get("recall")) == recalls
