"""Whether a message wants a sum, and which.

The kinds of figure in it narrow the choice, its words decide, and the embedding model breaks a
tie by ranking alone, so that no threshold is fixed.
"""

from collections.abc import Collection
from dataclasses import dataclass

from conversations.finance.figures import Kind
from conversations.intent import follow_ups
from conversations.intent.cues import table
from conversations.intent.filling import Filling
from conversations.intent.mentions import Mention
from conversations.intent.reading import completed, read
from conversations.intent.recipes import ASIDES, BUDGET, RECIPES, TRANSFER, Recipe
from conversations.intent.words import Words

# Nobody lists this many figures that all fit a calculator, only to talk.
TELLING_FIGURES = 4


@dataclass(frozen=True)
class Candidate:
    filling: Filling
    used: int
    """How many of the message's figures it takes."""
    is_asked_for: bool
    score: int

    @property
    def is_ready(self) -> bool:
        """Every figure is there, though one may be in doubt."""
        return all(slot.name in self.filling.given for slot in self.filling.missing)


def wanted(words: Words, kinds: Collection[str], last: Filling | None = None) -> list[Filling]:
    """`last` is the card, or the unanswered question, that the message may follow up."""
    if "no_sum" in words.tone or not (words.mentions or words.asks or "sum" in words.tone):
        return []
    recipes = [recipe for kind, recipe in RECIPES.items() if kind in kinds]
    best = _best([each for recipe in recipes if (each := _candidate(recipe, words, last))], words)
    chosen = None
    if last and ("also" in words.tone or not (best and _stands_alone(best, words))):
        chosen = follow_ups.amended(last, words)
    if not chosen and best and _is_wanted(best, words):
        chosen = best.filling
    return list(filter(None, [chosen, chosen and follow_ups.alternative(chosen, words)]))


def _candidate(recipe: Recipe, words: Words, last: Filling | None) -> Candidate | None:
    topics = words.topics
    if last and not topics - {"income"}:
        topics = topics | {last.recipe.topics[0]}
    own, left = read(recipe, words)
    is_asked_for = recipe.kind in words.asks or (recipe == BUDGET and _asks_about_pay(words))
    if not _is_possible(own, left, topics, is_asked_for=is_asked_for):
        return None
    filling = completed(own, words, last)
    used = len(words.figures) - len(left)
    fit = used - sum(each.role not in ASIDES for each in left) - len(filling.missing)
    score = 2 * fit + 3 * is_asked_for + 2 * (recipe.topics[0] in topics)
    return Candidate(filling, used, is_asked_for, score)


def _is_possible(
    own: Filling, left: list[Mention], topics: set[str], *, is_asked_for: bool
) -> bool:
    if own.recipe == BUDGET:
        return is_asked_for and not any(each.figure.kind == Kind.RATE for each in left)
    if own.recipe == TRANSFER:
        has_an_offer = len(own.given.keys() & {"fee_percent", "promo_apr", "promo_months"}) > 1
        if "transfer" in topics:
            return has_an_offer or "debt" in topics
        return has_an_offer and {"promo_apr", "apr"} <= own.given.keys()
    is_on_topic = not topics - {"income"} or bool(topics.intersection(own.recipe.topics))
    return is_on_topic or (is_asked_for and not own.missing)


def _asks_about_pay(words: Words) -> bool:
    roles = {each.role for each in words.mentions}
    if "income" not in roles or "question" not in words.tone or words.wants_talk:
        return False
    return "needs" in roles or words.nearest(words.question, table("examples")) == BUDGET.kind


def _best(candidates: list[Candidate], words: Words) -> Candidate | None:
    top = max((candidate.score for candidate in candidates), default=0)
    tied = {each.filling.recipe.kind: each for each in candidates if each.score == top}
    if len(tied) > 1 and any(each.used for each in tied.values()):
        nearest = words.nearest(words.message, {kind: table("examples")[kind] for kind in tied})
        if nearest:
            return tied[nearest]
    return next(iter(tied.values()), None)


def _stands_alone(candidate: Candidate, words: Words) -> bool:
    """The message itself gives all that is needed, and nothing else."""
    needed = sum(bool(slot.ask) for slot in candidate.filling.slots)
    return candidate.is_ready and candidate.used >= max(needed, len(words.figures))


def _is_wanted(candidate: Candidate, words: Words) -> bool:
    if candidate.is_asked_for and candidate.is_ready and candidate.used:
        return True
    if words.wants_talk or any(each.role == "goal" for each in words.mentions):
        return False
    return (
        _is_worth_running(candidate, words)
        if candidate.is_ready
        else _is_worth_asking(candidate, words)
    )


def _is_worth_running(candidate: Candidate, words: Words) -> bool:
    if candidate.is_asked_for:
        return "own" in words.tone or _is_on_topic(candidate, words)
    if not candidate.used:  # "Which of my debts should I pay first?"
        return len(candidate.filling.debts) > 1 and "sum" in words.tone
    if words.is_statement:
        return False  # The figures are there for a later question.
    is_plain = "sum" in words.tone or words.is_terse or candidate.used >= TELLING_FIGURES
    is_on_topic = _is_on_topic(candidate, words) and not words.is_history
    return is_plain or is_on_topic or _sounds_like(candidate, words)


def _is_worth_asking(candidate: Candidate, words: Words) -> bool:
    """For what is missing. A needless question is worse than a needless card."""
    if words.is_history or (words.is_statement and words.mentions and not words.is_terse):
        return False
    if candidate.is_asked_for:
        is_about_it = _is_on_topic(candidate, words) or candidate.filling.given
        is_personal = "own" in words.tone and (is_about_it or candidate.filling.recipe == BUDGET)
        return bool(candidate.used or is_personal)
    if candidate.used >= TELLING_FIGURES:
        return True
    is_question = candidate.used > 1 and "question" in words.tone
    return is_question and ("sum" in words.tone or _sounds_like(candidate, words))


def _is_on_topic(candidate: Candidate, words: Words) -> bool:
    return bool(words.topics.intersection(candidate.filling.recipe.topics))


def _sounds_like(candidate: Candidate, words: Words) -> bool:
    return words.nearest(words.question, table("examples")) == candidate.filling.recipe.kind
