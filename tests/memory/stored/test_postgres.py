import numpy as np
import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from conversations.inference import embedding
from conversations.memory.stored import index, postgres
from conversations.models import Conversation, Passage
from tests.support.services import ON_POSTGRES
from tests.support.worker import in_background

pytestmark = [pytest.mark.postgres, pytest.mark.skipif(not ON_POSTGRES, reason="on SQLite")]


@pytest.fixture
def store(conversation):
    message = conversation.messages.create(turn=1, role="user")
    place = {"position": 2, "start": 0, "end": 0, "message_length": 0}
    random = np.random.default_rng(0)

    def store(scope, count, dimensions=384, embedder="model"):
        """The vectors of new passages, by id. Like real ones, they vary in few directions."""
        vectors = random.standard_normal((count, 8)) @ random.standard_normal((8, dimensions))
        passages = Passage.objects.bulk_create(
            Passage(
                message=message,
                conversation=conversation,
                scope=scope,
                terms=f"t{scope} t{scope}e{number}",
                embedder=embedder,
                sketch=embedding.sketch(vector),
                **place,
            )
            for number, vector in enumerate(vectors)
        )
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE conversations_passage")
        return {passage.pk: vector for passage, vector in zip(passages, vectors, strict=True)}

    return store


def explained(function, *arguments):
    """The result, and the plan of the last SELECT behind it."""
    with CaptureQueriesContext(connection) as queries:
        result = function(*arguments)
    last = [query["sql"] for query in queries if "SELECT" in query["sql"]][-1]
    with connection.cursor() as cursor:
        cursor.execute(f"EXPLAIN {last}")
        return result, str(cursor.fetchall())


def distances(vectors, ids, wanted):
    return sorted(int(((vectors[pk] > 0) != (wanted > 0)).sum()) for pk in ids)


def test_a_few_passages_among_many_are_all_found_without_reading_the_rest(store):
    store("1", 2000)
    few = store("2", 30)
    wanted = next(iter(few.values()))

    found, plan = explained(postgres.near, "2", "model", wanted, 10)
    assert distances(few, found, wanted) == distances(few, few, wanted)[:10]
    assert "passage_scope" in plan

    found, plan = explained(postgres.holding, "t2")
    assert set(found) == set(few)
    assert "passage_words" in plan


def test_a_long_history_is_searched_through_the_graph(store, monkeypatch):
    monkeypatch.setattr(postgres, "EXACT_PASSAGES", 1000)
    many = store("1", 3000)
    store("2", 30)
    wanted = next(iter(many.values()))
    with connection.cursor() as cursor:
        cursor.execute("SET LOCAL enable_sort = off")  # At this size, sorting is as cheap.

    found, plan = explained(postgres.near, "1", "model", wanted, 20)
    assert distances(many, found, wanted) == distances(many, many, wanted)[:20]
    assert "passage_meaning" in plan


@pytest.mark.parametrize("exact_passages", [0, 1000])
def test_embedders_of_any_width_share_the_table(store, monkeypatch, exact_passages):
    monkeypatch.setattr(postgres, "EXACT_PASSAGES", exact_passages)
    for width, name in [(2, "model"), (768, "model"), (768, "other"), (4096, "model")]:
        own = store("1", 5, width, name)
        assert set(postgres.near("1", name, np.ones(width), 50)) == set(own)


def test_tidying_vacuums_the_passages(transactional_db):
    def vacuums():
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_stat_get_vacuum_count('conversations_passage'::regclass)")
            return cursor.fetchone()[0]

    before = vacuums()
    postgres.tidy()
    assert vacuums() == before + 1


@pytest.mark.django_db(transaction=True)
def test_indexing_passes_over_a_conversation_that_is_being_deleted(conversation, settings):
    settings.ADVISOR_EMBED_MODEL = ""
    conversation.messages.create(turn=1, role="user", content="My rent")

    with transaction.atomic():
        Conversation.objects.select_for_update().get()
        with in_background(index.catch_up):
            pass
        assert not Passage.objects.exists()

    index.catch_up()
    assert Passage.objects.exists()
