"""The shortlist of passages. The database supplies matches; this orders them roughly."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass

Scores = dict[int, float]

# An answer is often next to the message that matches: what a match lends, by distance.
LENT = {-2: 0.2, -1: 0.3, 1: 0.4, 2: 0.25}
LENT_TO_CONVERSATION = 0.3
# Long messages match more by chance, and crowd out short ones.
TYPICAL_CHARACTERS = 330
LENGTH_PENALTY = 0.9
# A match this far ahead of every other message is what was asked for, however long it is.
STANDS_OUT = 1.25
# The share of the best score that earns a passage the time it takes a model to read it.
WORTHWHILE = 0.1
# Among this few, the budget alone would keep little out, so the bar is higher.
FEW_PASSAGES = 150
WORTHWHILE_AMONG_FEW = 0.4


@dataclass(frozen=True)
class Place:
    id: int
    conversation: Hashable
    position: int
    message_length: int

    @property
    def message(self) -> tuple[Hashable, int]:
        return self.conversation, self.position

    @property
    def is_the_users(self) -> bool:
        return self.position % 2 == 0


def combined(by_words: Scores, by_meaning: Scores) -> Scores:
    """Each kind of evidence counts up to one."""
    total: Scores = defaultdict(float)
    for scores in (by_words, by_meaning):
        for passage, share in shares(scores).items():
            total[passage] += share
    return dict(total)


def shares(scores: Scores) -> Scores:
    best = max(scores.values(), default=0) or 1
    return {passage: score / best for passage, score in scores.items()}


def ranked(matches: Scores, places: Iterable[Place]) -> list[int]:
    """Ids, best first. `places` holds the matches and their neighbours."""
    places = list(places)
    of_message: dict[tuple[Hashable, int], float] = defaultdict(float)
    of_conversation: dict[Hashable, float] = defaultdict(float)
    for place in places:
        score = matches.get(place.id, 0)
        of_message[place.message] = max(of_message[place.message], score)
        of_conversation[place.conversation] = max(of_conversation[place.conversation], score)

    def worth(place: Place) -> float:
        score = (
            matches.get(place.id, 0) + LENT_TO_CONVERSATION * of_conversation[place.conversation]
        )
        for distance, share in LENT.items():
            score += share * of_message.get((place.conversation, place.position - distance), 0)
        return float(score / max(place.message_length / TYPICAL_CHARACTERS, 1) ** LENGTH_PENALTY)

    scores = {place.id: worth(place) for place in places}
    best = max(scores.values(), default=0)
    first, second, *_ = [*sorted(of_message.values(), reverse=True), 0, 0]
    if first > second * STANDS_OUT:
        scores.update({place.id: best for place in places if matches.get(place.id) == first})
    bar = best * (WORTHWHILE_AMONG_FEW if len(places) < FEW_PASSAGES else WORTHWHILE)
    kept = [passage for passage, score in scores.items() if score >= bar]
    return sorted(kept, key=lambda passage: (scores[passage], passage), reverse=True)
