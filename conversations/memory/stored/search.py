"""Finding the passages that bear on a question, by words and by meaning."""

import logging
import math
from heapq import nlargest

import numpy as np
from django.db import connection
from django.db.models import F, TextField
from django.db.models.functions import Cast

from conversations.inference import embedding
from conversations.llm.errors import ModelError
from conversations.memory import ranking
from conversations.memory.policy import Query
from conversations.memory.ranking import Place, Scores
from conversations.memory.reading.words import terms
from conversations.memory.stored import postgres, sqlite
from conversations.memory.stored.index import index_term
from conversations.models import Passage

logger = logging.getLogger(__name__)

candidates = postgres if connection.vendor == "postgresql" else sqlite

MATCHES = 200
SHORTLIST = 600
LENDERS = 40
RESULTS = 100

QUESTION_TERMS = 40
QUESTION_CHARACTERS = 1000
CONTEXT_TERMS = 12
CONTEXT_WEIGHT = 0.4
UNRELATED_COSINE = 0.2
# Past this the reply goes ahead on words alone.
EMBED_SECONDS = 4


def search(scope: str, query: Query, excluded: set[int]) -> list[int]:
    """Passage ids, best first."""
    total = Passage.objects.filter(scope=scope).count()
    if total <= len(excluded):
        return []
    matches = ranking.combined(
        _by_words(scope, query, total, excluded), _by_meaning(scope, query, excluded)
    )
    places = [place for place in _with_neighbours(matches) if place.id not in excluded]
    return ranking.ranked(matches, places)[:RESULTS]


def _by_words(scope: str, query: Query, total: int, excluded: set[int]) -> Scores:
    """A passage scores the rarity of each term that it shares with the query."""
    asked = terms(query.question)
    ends = asked[: QUESTION_TERMS // 2] + asked[-QUESTION_TERMS // 2 :]
    weights = dict.fromkeys(terms(query.context)[:CONTEXT_TERMS], CONTEXT_WEIGHT)
    weights |= dict.fromkeys(ends, 1)
    if not weights:
        return {}
    holders = [candidates.holding(index_term(scope, term)) for term in weights]
    counts = [len(ids) for ids in holders]
    worth = [w * _rarity(count, total) for w, count in zip(weights.values(), counts, strict=True)]
    ids, slots = np.unique(np.concatenate(holders), return_inverse=True)
    scores = np.bincount(slots, np.repeat(worth, counts))
    best = np.argsort(scores, kind="stable")[-MATCHES - len(excluded) :]
    found = zip(ids[best].tolist(), scores[best].tolist(), strict=True)
    return {pk: score for pk, score in found if pk not in excluded}


def _rarity(holders: int, total: int) -> float:
    return math.log(1 + (max(total - holders, 0) + 0.5) / (holders + 0.5))


def _by_meaning(scope: str, query: Query, excluded: set[int]) -> Scores:
    """A passage scores by how far its cosine is above that of the weakest match."""
    if not (model := embedding.embedder()):
        return {}
    texts = [text[:QUESTION_CHARACTERS] for text in (query.question, query.context) if text]
    try:
        vectors = embedding.embed(model, texts, "query", EMBED_SECONDS)
    except ModelError as error:
        logger.warning("recall=words_only embedding failed=%s", error.code)
        return {}
    vector = embedding.normalised(vectors[0] + CONTEXT_WEIGHT * vectors[1:].sum(axis=0))
    shortlist = set(candidates.near(scope, model, vector, SHORTLIST)) - excluded
    rows = dict(Passage.objects.filter(pk__in=shortlist).values_list("pk", "vector"))
    columns = {pk: bytes(row) for pk, row in rows.items() if row and len(row) == 2 * len(vector)}
    if not columns:
        return {}
    cosines = (embedding.unpacked(list(columns.values())) @ vector).tolist()
    best = nlargest(MATCHES, zip(cosines, columns, strict=True))
    floor = max(best[-1][0] if len(best) == MATCHES else 0, UNRELATED_COSINE)
    return {pk: cosine - floor for cosine, pk in best if cosine > floor}


def _with_neighbours(matches: Scores) -> set[Place]:
    lenders = nlargest(LENDERS, matches, key=lambda pk: (matches[pk], pk))
    beside = Passage.objects.filter(
        pk__in=lenders,
        conversation__passages__position__range=(
            F("position") + min(ranking.LENT),
            F("position") + max(ranking.LENT),
        ),
    )
    neighbours = beside.values_list("conversation__passages", flat=True)
    rows = Passage.objects.filter(pk__in={*matches, *neighbours}).values_list(
        # As text, since making a UUID of each would take longer than the query.
        "pk",
        Cast("conversation", TextField()),
        "position",
        "message_length",
    )
    return {Place(*row) for row in rows}
