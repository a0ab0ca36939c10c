"""Whether a message wants a sum, and which.

The kinds of figure in it narrow the choice, its words decide, and the embedding model breaks a
tie by ranking alone, so that no threshold is fixed.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from conversations.finance.figures import Kind
from conversations.intent import debts
from conversations.intent.cues import names_in, table
from conversations.intent.filling import Filling, Given
from conversations.intent.mentions import Mention
from conversations.intent.reading import completed, read
from conversations.intent.recipes import BUDGET, PAYOFF, RECIPES, TRANSFER, Recipe
from conversations.intent.words import Words

# Figures with these roles are background to most sums, and count against none.
ASIDES = {"income", "cost", "needs", "other", "limit", "price", "saved"}


@dataclass(frozen=True)
class Candidate:
    filling: Filling
    used: int
    """How many of the message's figures it takes."""
    is_asked_for: bool
    score: int


def wanted(words: Words, kinds: Collection[str], last: Filling | None = None) -> list[Filling]:
    """`last` is the card, or the unanswered question, that the message may follow up."""
    chosen = _chosen(words, kinds, last)
    return [chosen, *_alternatives(chosen, words)] if chosen else []


def _alternatives(chosen: Filling, words: Words) -> Iterator[Filling]:
    """The second card of "15 or 30 years"."""
    if chosen.question or "versus" not in words.tone or len(chosen.debts) > 1:
        return
    taken = {given.wrote for given in chosen.given.values()}
    others = [each for each in _figures(words) if Given.of(each).wrote not in taken]
    other = replace(chosen, given=dict(chosen.given))
    if others and not other.amend(others) and other.arguments() != chosen.arguments():
        yield other


def _chosen(words: Words, kinds: Collection[str], last: Filling | None) -> Filling | None:
    if "recall" in words.tone:
        return None
    topics, asks = names_in(words.message, "topic"), names_in(words.message, "asks")
    if not (words.mentions or asks or "sum" in words.tone):
        return None
    if last and not topics - {"income"}:
        topics |= {last.recipe.topics[0]}
    candidates = [
        candidate
        for kind in kinds
        if kind in RECIPES and (candidate := _candidate(RECIPES[kind], words, topics, asks))
    ]
    best = _best(candidates, words)
    amended = _amended(last, words, topics, asks) if last else None
    stands_alone = (
        best and all(given.wrote for given in best.filling.given.values()) and _is_whole(best)
    )
    if amended and not (stands_alone and best and best.used >= len(_figures(words))):
        return amended
    return best.filling if best and _is_wanted(best, words) else None


def _figures(words: Words) -> list[Mention]:
    return [mention for mention in words.mentions if not mention.is_small_number]


def _is_whole(candidate: Candidate) -> bool:
    """The message itself gives all that is needed."""
    needed = sum(bool(slot.ask) for slot in candidate.filling.slots)
    return not candidate.filling.missing and candidate.used >= needed


def _candidate(recipe: Recipe, words: Words, topics: set[str], asks: set[str]) -> Candidate | None:
    own, left = read(recipe, words)
    is_asked_for = recipe.kind in asks
    is_on_topic = recipe.topics[0] in topics
    if recipe == BUDGET:
        is_possible = is_asked_for and not any(each.kind == Kind.RATE for each in left)
    elif recipe == TRANSFER:
        has_an_offer = len(own.given.keys() & {"fee_percent", "promo_apr", "promo_months"}) > 1
        is_possible = (is_on_topic and "debt" in topics) or (
            has_an_offer and "promo_apr" in own.given
        )
    else:
        is_possible = not topics - {"income"} or bool(topics.intersection(recipe.topics))
    if not is_possible:
        return None
    filling = completed(own, words)
    used = len(_figures(words)) - len(left)
    unused = sum(each.role not in ASIDES for each in left)
    score = 2 * (used - unused - len(filling.missing)) + 3 * is_asked_for + 2 * is_on_topic
    return Candidate(filling, used, is_asked_for, score)


def _best(candidates: list[Candidate], words: Words) -> Candidate | None:
    top = max((candidate.score for candidate in candidates), default=0)
    tied = {each.filling.recipe.kind: each for each in candidates if each.score == top}
    if len(tied) > 1 and any(each.used for each in tied.values()):
        nearest = words.nearest(words.message, {kind: table("examples")[kind] for kind in tied})
        if nearest:
            return tied[nearest]
    return next(iter(tied.values()), None)


def _is_wanted(candidate: Candidate, words: Words) -> bool:
    filling, tone = candidate.filling, words.tone
    is_ready = all(slot.name in filling.given for slot in filling.missing)
    is_on_topic = bool(names_in(words.message, "topic").intersection(filling.recipe.topics))
    if candidate.is_asked_for and is_ready and candidate.used:
        return True
    if words.wants_talk or any(each.role == "goal" for each in words.mentions):
        return False
    if candidate.is_asked_for:
        is_personal = "own" in tone and (is_on_topic or filling.given or filling.recipe == BUDGET)
        return bool(candidate.used or is_personal)
    if not candidate.used:
        return is_ready and len(filling.debts) > 1 and "sum" in tone
    if not is_ready and (candidate.used < 2 or "question" not in tone):
        return False
    if "sum" in tone and ("question" in tone or "own" not in tone):
        return True
    if "own" in tone and "question" not in tone:
        return False  # A statement. The figures are there for a later question.
    if words.is_terse or (is_ready and is_on_topic and words.question == words.message):
        return is_ready
    nearest = words.nearest(words.question, table("examples"))
    return nearest == filling.recipe.kind or (is_ready and is_on_topic and nearest != "talk")


def _amended(last: Filling, words: Words, topics: set[str], asks: set[str]) -> Filling | None:
    """The last sum again, with the figures that the message supplies or changes."""
    is_answer = bool(last.question)
    if not words.mentions or words.wants_talk:
        return None
    if not is_answer and not (words.is_terse or asks or words.tone & {"change", "sum", "also"}):
        return None
    if topics - {"income"} and not topics.intersection(last.recipe.topics) and not is_answer:
        return None
    filling = replace(last, given=dict(last.given), debts=list(last.debts))
    if last.recipe == PAYOFF and _adds_debts(filling, words):
        return filling
    left = filling.amend(words.mentions)
    if any(each.role not in ASIDES and not each.is_small_number for each in left):
        return None
    return filling if filling.given != last.given else None


def _adds_debts(filling: Filling, words: Words) -> bool:
    told = [d for d in debts.debts_in(words.mentions) if {"balance", "apr"} <= d.given.keys()]
    is_first = "debts.0.balance" not in filling.given
    if not told or not ("also" in words.tone or (is_first and len(told) > 1)):
        return False
    if is_first:
        filling.debts.clear()
    more = debts.several_in(words.mentions) or debts.as_payoff(told)
    for name, given in more.given.items():
        if name.startswith("debts."):
            _, row, field = name.split(".")
            filling.given[f"debts.{int(row) + len(filling.debts)}.{field}"] = given
        elif is_first:
            filling.given[name] = given
    filling.debts += more.debts
    return True
