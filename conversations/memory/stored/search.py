"""Finding the passages that bear on a question, by words and by meaning."""

import logging
import math
from collections import defaultdict
from heapq import nlargest
from weakref import WeakKeyDictionary

import numpy as np
from django.db import connection
from django.db.models import F, TextField
from django.db.models.functions import Cast

from conversations.inference import embedding
from conversations.llm.errors import ModelError
from conversations.memory import ranking
from conversations.memory.need import Need
from conversations.memory.policy import Query
from conversations.memory.ranking import Place, Scores, shares
from conversations.memory.reading.words import terms
from conversations.memory.reranking import Match, reranked
from conversations.memory.stored import postgres, sqlite
from conversations.memory.stored.index import index_term
from conversations.memory.stored.sketches import Ids
from conversations.models import Passage

logger = logging.getLogger(__name__)

candidates = postgres if connection.vendor == "postgresql" else sqlite

MATCHES = 200
SHORTLIST = 600
LENDERS = 40
RESULTS = 120
# A name that is in this many passages is of someone or something in the user's life.
NAMED_OFTEN = 2

QUESTION_TERMS = 40
QUESTION_CHARACTERS = 1000
CONTEXT_TERMS = 12
CONTEXT_WEIGHT = 0.4
UNRELATED_COSINE = 0.2
# Past this the reply goes ahead on words alone.
EMBED_SECONDS = 4

# For as long as a query lives, so that all who search for it share one call to the embedder.
_vectors: WeakKeyDictionary[Query, embedding.Vectors | None] = WeakKeyDictionary()


def search(scope: str, query: Query, excluded: set[int], by_meaning: bool = True) -> list[int]:
    """Passage ids, best first."""
    total = Passage.objects.filter(scope=scope).count()
    if total <= len(excluded):
        return []
    weights = weights_of(query)
    holders = {term: candidates.holding(index_term(scope, term)) for term in weights}
    rarity = {term: weights[term] * rarity_of(len(ids), total) for term, ids in holders.items()}
    cosines = _cosines(scope, query, excluded) if by_meaning else {}
    words, meaning = shares(by_words(holders, rarity, excluded)), shares(_by_meaning(cosines))
    scores = ranking.combined(words, meaning)
    places = {place.id: place for place in _with_neighbours(scores) if place.id not in excluded}
    shortlist = ranking.ranked(scores, places.values())[:RESULTS]

    held = _terms_held(holders, list(places))
    matches = [
        Match(place, words.get(pk, 0), meaning.get(pk, 0), cosines.get(pk, 0), frozenset(held[pk]))
        for pk, place in places.items()
    ]
    texts = dict(Passage.objects.filter(pk__in=shortlist).texts("pk"))
    is_named = any(len(holders.get(name, ())) >= NAMED_OFTEN for name in query.names)
    return reranked(texts, matches, rarity, Need.HISTORY if is_named else query.need)


def weights_of(query: Query) -> dict[str, float]:
    asked = terms(query.question)
    ends = asked[: QUESTION_TERMS // 2] + asked[-QUESTION_TERMS // 2 :]
    context = terms(query.context)[:CONTEXT_TERMS]
    return dict.fromkeys(context, CONTEXT_WEIGHT) | dict.fromkeys(ends, 1.0)


def by_words(holders: dict[str, Ids], rarity: dict[str, float], excluded: set[int]) -> Scores:
    """A passage scores the rarity of each term that it shares with the query."""
    if not holders:
        return {}
    counts = [len(ids) for ids in holders.values()]
    ids, slots = np.unique(np.concatenate(list(holders.values())), return_inverse=True)
    scores = np.bincount(slots, np.repeat(list(rarity.values()), counts))
    best = np.argsort(scores, kind="stable")[-MATCHES - len(excluded) :]
    found = zip(ids[best].tolist(), scores[best].tolist(), strict=True)
    return {pk: score for pk, score in found if pk not in excluded}


def _terms_held(holders: dict[str, Ids], passages: list[int]) -> dict[int, list[str]]:
    held = defaultdict(list)
    for term, ids in holders.items():
        for pk in ids[np.isin(ids, passages)].tolist():
            held[pk].append(term)
    return held


def rarity_of(holders: int, total: int) -> float:
    return math.log(1 + (max(total - holders, 0) + 0.5) / (holders + 0.5))


def vector_of(query: Query, model: str) -> embedding.Vectors | None:
    """None while the embedder is down or slow."""
    if query not in _vectors:
        texts = [text[:QUESTION_CHARACTERS] for text in (query.question, query.context) if text]
        try:
            rows = embedding.embed(model, texts, "query", EMBED_SECONDS)
            _vectors[query] = embedding.normalised(rows[0] + CONTEXT_WEIGHT * rows[1:].sum(axis=0))
        except ModelError as error:
            logger.warning("recall=words_only embedding failed=%s", error.code)
            _vectors[query] = None
    return _vectors.get(query)


def _cosines(scope: str, query: Query, excluded: set[int]) -> Scores:
    if not (model := embedding.embedder()) or (vector := vector_of(query, model)) is None:
        return {}
    shortlist = set(candidates.near(scope, model, vector, SHORTLIST)) - excluded
    rows = dict(Passage.objects.filter(pk__in=shortlist).values_list("pk", "vector"))
    columns = {pk: bytes(row) for pk, row in rows.items() if row and len(row) == 2 * len(vector)}
    if not columns:
        return {}
    passages = embedding.unpacked(list(columns.values()))
    if len(passages) >= MATCHES:
        # What all of a user's passages have in common tells none from another.
        usual = passages.mean(axis=0)
        passages, vector = (embedding.normalised(each - usual) for each in (passages, vector))
    return dict(zip(columns, (passages @ vector).tolist(), strict=True))


def _by_meaning(cosines: Scores) -> Scores:
    """A passage scores by how far its cosine is above that of the weakest match."""
    best = nlargest(MATCHES, cosines, key=lambda pk: (cosines[pk], pk))
    floor = cosines[best[-1]] if len(best) == MATCHES else UNRELATED_COSINE
    return {pk: cosines[pk] - floor for pk in best if cosines[pk] > floor}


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
