"""Finding the passages of some documents that bear on a question, by words and by meaning."""

from collections import defaultdict
from functools import cache
from heapq import nlargest

import numpy as np

from conversations.inference import embedding
from conversations.llm.errors import ModelError
from conversations.memory import ranking
from conversations.memory.policy import Query
from conversations.memory.ranking import Scores
from conversations.memory.stored import search, sketches
from conversations.memory.stored.sketches import Ids

from .models import Document, DocumentPassage, Term

RESULTS = 4
# A passage is relevant with this much of the question's meaning, where its words count half,
AKIN = 0.37
# or with this share of its words, while it has no vector.
COVERED = 0.4
# The share of the best score that earns a further passage the time it takes to read it.
WORTHWHILE = 0.65
UNRELATED_QUESTIONS = ["How do bees find flowers?", "Who composed this symphony?"]
UNRELATED_PASSAGES = ["Tighten the bolts before fitting the wheel.", "The invoice is due in May."]


def matches(documents: list[Document], query: Query, leniency: float = 1) -> list[int]:
    """Passage ids, best first. None, unless one of them is relevant."""
    words = _by_words(documents, query)
    meaning = _by_meaning(documents, query, set(words)) if query.by_meaning else {}
    relevance = [
        *((score + words.get(pk, 0) / 2) / AKIN for pk, score in meaning.items()),
        *(score / COVERED for pk, score in words.items() if pk not in meaning),
    ]
    if max(relevance, default=0) * leniency < 1:
        return []
    scores = ranking.shares(ranking.combined(words, meaning))
    best = nlargest(RESULTS, scores, key=lambda pk: (scores[pk], -pk))
    return [pk for pk in best if scores[pk] >= WORTHWHILE]


def _by_words(documents: list[Document], query: Query) -> Scores:
    """The share of the question that each passage holds, with rare words counting more."""
    weights = {stem[: Term.LENGTH]: weight for stem, weight in search.weights_of(query).items()}
    lines = Term.objects.filter(document__in=documents, stem__in=weights)
    found: dict[str, bytes] = defaultdict(bytes)
    for stem, ids in lines.values_list("stem", "passages"):
        found[stem] += bytes(ids)
    holders: dict[str, Ids] = {stem: np.frombuffer(found[stem], np.int64) for stem in weights}
    total = sum(document.length for document in documents)
    # A word that no passage has counts as a fairly rare one, or long documents would never match.
    rarity = {
        stem: weights[stem] * search.rarity_of(len(ids) or max(total // 4, 1), total)
        for stem, ids in holders.items()
    }
    asked = sum(rarity[stem] for stem in weights if weights[stem] == 1) or sum(rarity.values())
    return {pk: score / asked for pk, score in search.by_words(holders, rarity, set()).items()}


def _by_meaning(documents: list[Document], query: Query, also: set[int]) -> Scores:
    """How far each passage is on the way from an unrelated text to the question itself."""
    if not (model := embedding.embedder()):
        return {}
    embedded = DocumentPassage.objects.filter(document__in=documents, embedder=model).order_by()
    rows = dict(embedded.values_list("pk", "sketch"))
    if not rows or (vector := search.vector_of(query, model)) is None:
        return {}
    wanted = embedding.sketch(vector)
    if not (rows := {pk: sketch for pk, sketch in rows.items() if len(sketch) == len(wanted)}):
        return {}
    try:
        floor = _unrelated_cosine(model)
    except ModelError:
        return {}
    near = sketches.nearest(np.array([*rows]), "".join(rows.values()), wanted, search.MATCHES)
    shortlist = DocumentPassage.objects.filter(pk__in={*near, *also.intersection(rows)})
    columns = shortlist.values_list("pk", "vector")
    vectors = {pk: embedding.unpacked([bytes(row)])[0] for pk, row in columns if row}
    cosines = {pk: float(passage @ vector) for pk, passage in vectors.items()}
    return {pk: max(cosine - floor, 0) / (1 - floor) for pk, cosine in cosines.items()}


@cache
def _unrelated_cosine(model: str) -> float:
    """It is about 0 for some models, and over 0.7 for others."""
    questions = embedding.embed(model, UNRELATED_QUESTIONS, "query", search.EMBED_SECONDS)
    passages = embedding.embed(model, UNRELATED_PASSAGES, "passage", search.EMBED_SECONDS)
    return min(float((questions @ passages.T).mean()), 0.99)
