"""Candidates from SQLite: FTS5 for words, and a scan of the sketches for meaning."""

from itertools import chain, repeat

import numpy as np
from django.db import connection

from conversations.inference.embedding import Vectors, sketch
from conversations.memory.stored.sketches import Ids, nearest

MERGE_PAGES = 500


def holding(term: str) -> Ids:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT group_concat(rowid) FROM passage_words WHERE passage_words MATCH %s", [term]
        )
        return _ids(cursor.fetchone()[0])


def near(scope: str, model: str, vector: Vectors, count: int) -> list[int]:
    """Read as two long strings from a covering index, which is far quicker than rows."""
    wanted = sketch(vector)
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT group_concat(id), group_concat(sketch, '') FROM conversations_passage "
            "WHERE scope = %s AND embedder = %s AND length(sketch) = %s",
            [scope, model, len(wanted)],
        )
        listed, sketches = cursor.fetchone()
    return nearest(_ids(listed), sketches, wanted, count)


def tidy() -> None:
    """FTS5 only marks a deleted row's terms, until their part of the index is rewritten."""
    merge = "INSERT INTO passage_words(passage_words, rank) VALUES ('merge', %s)"
    with connection.cursor() as cursor:
        # A negative number starts merging everything. Small steps leave room for other writers.
        for pages in chain([-MERGE_PAGES], repeat(MERGE_PAGES)):
            before = connection.connection.total_changes
            cursor.execute(merge, [pages])
            if connection.connection.total_changes - before < 2:
                return


def _ids(listed: str | None) -> Ids:
    return np.fromstring(listed or "", np.int64, sep=",")
