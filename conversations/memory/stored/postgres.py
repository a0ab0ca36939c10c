"""Candidates from PostgreSQL: full-text search for words, and pgvector for meaning."""

from typing import Any

import numpy as np
from django.db import connection, transaction
from numpy.typing import NDArray

from conversations.inference.embedding import Vectors, sketch
from conversations.models import Passage

# All users share one HNSW graph, which filters only after it has searched, and so would miss the
# neighbours of a user with few passages. Up to this many, they are compared one by one instead.
EXACT_PASSAGES = 20_000

HOLDING = """
    SELECT string_agg(id::text, ',') FROM conversations_passage
    WHERE to_tsvector('simple', terms) @@ %s::tsquery"""
NEAREST = """
    SELECT id FROM conversations_passage
    WHERE scope = %(scope)s AND embedder = %(model)s
        AND sketch <> '' AND length(sketch) = length(%(sketch)s)
    ORDER BY ('x' || sketch)::{bits} <~> ('x' || %(sketch)s)::{bits} LIMIT %(count)s"""
EXACTLY = NEAREST.format(bits="varbit")
# As the index has it: padded or cut to one width, so that it serves any embedder.
BY_GRAPH = NEAREST.format(bits="bit(1024)")


def holding(term: str) -> NDArray[np.int64]:
    with connection.cursor() as cursor:
        cursor.execute(HOLDING, [term])
        return np.fromstring(cursor.fetchone()[0] or "", np.int64, sep=",")


def near(scope: str, model: str, vector: Vectors, count: int) -> list[int]:
    wanted: dict[str, Any] = {
        "scope": scope,
        "model": model,
        "sketch": sketch(vector),
        "count": count,
    }
    is_large = Passage.objects.filter(scope=scope, embedder=model)[EXACT_PASSAGES:].exists()
    with transaction.atomic(), connection.cursor() as cursor:
        if is_large:
            cursor.execute("SET LOCAL hnsw.iterative_scan = relaxed_order")
            cursor.execute("SET LOCAL hnsw.ef_search = 1000")
            cursor.execute(BY_GRAPH, wanted)
        # The walk gives up after a while, if it meets mostly other users' passages.
        if not is_large or cursor.rowcount < count:
            cursor.execute(EXACTLY, wanted)
        return [pk for (pk,) in cursor.fetchall()]


def tidy() -> None:
    """Autovacuum would leave deleted passages in the indexes until a fifth of the table was."""
    with connection.cursor() as cursor:
        cursor.execute("VACUUM (ANALYZE, SKIP_LOCKED, INDEX_CLEANUP ON) conversations_passage")
