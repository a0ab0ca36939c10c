"""Whether a message wants a sum, and which.

The kinds of figure in it narrow the choice, its words decide, and the embedding model breaks a
tie by ranking alone, so that no threshold is fixed.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace

from conversations.finance.figures import Kind
from conversations.intent.mentions import Mention
from conversations.intent.words import Words

from . import debts
from .filling import Filling, Given
from .reading import completed, read
from .recipes import ASIDES, BUDGET, CUES, PAYOFF, RECIPES, TRANSFER, Recipe, asked_for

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
    if "no_sum" in words.tone or not (words.mentions or asked_for(words) or "sum" in words.tone):
        return []
    recipes = [recipe for kind, recipe in RECIPES.items() if kind in kinds]
    best = _best([each for recipe in recipes if (each := _candidate(recipe, words, last))], words)
    chosen = None
    if last and ("also" in words.tone or not (best and _stands_alone(best, words))):
        chosen = amended(last, words)
    if not chosen and best and _is_wanted(best, words):
        chosen = best.filling
    return list(filter(None, [chosen, chosen and alternative(chosen, words)]))


def may_compare_debts(words: Words) -> bool:
    """As "Which of my debts should I pay first?" does, if the user has several."""
    is_plain = {"sum", "own", "question"} <= words.tone and "no_sum" not in words.tone
    return is_plain and "debt" in words.topics and not (words.mentions or words.wants_talk)


def _candidate(recipe: Recipe, words: Words, last: Filling | None) -> Candidate | None:
    topics = words.topics
    if last and not topics - {"income"}:
        topics = topics | {last.recipe.topics[0]}
    own, left = read(recipe, words)
    is_asked_for = recipe.kind in asked_for(words) or (recipe == BUDGET and _asks_about_pay(words))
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
    return "needs" in roles or words.nearest(words.question, CUES.table("examples")) == BUDGET.kind


def _best(candidates: list[Candidate], words: Words) -> Candidate | None:
    top = max((candidate.score for candidate in candidates), default=0)
    tied = {each.filling.recipe.kind: each for each in candidates if each.score == top}
    if len(tied) > 1 and any(each.used for each in tied.values()):
        nearest = words.nearest(
            words.message, {kind: CUES.table("examples")[kind] for kind in tied}
        )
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
    return words.nearest(words.question, CUES.table("examples")) == candidate.filling.recipe.kind


def amended(last: Filling, words: Words) -> Filling | None:
    if not words.mentions or not (last.question or _goes_on(last, words)) or words.wants_talk:
        return None
    filling = last.copy()
    if last.recipe == PAYOFF and _adds_debts(filling, words):
        return filling
    left = filling.amend(words.mentions)
    if not last.question and "change" in words.tone and filling.given == last.given:
        _swap_bare_number(filling, [each for each in left if each.is_small_number])
    if any(each.role not in ASIDES and not each.is_small_number for each in left):
        return None
    return (
        filling
        if filling.arguments() != last.arguments() or filling.question != last.question
        else None
    )


def alternative(chosen: Filling, words: Words) -> Filling | None:
    """The second card of "15 or 30 years"."""
    if chosen.question or "versus" not in words.tone or len(chosen.debts) > 1:
        return None
    taken = {given.wrote for given in chosen.given.values()}
    others = [each for each in words.figures if Given.of(each).wrote not in taken]
    other = chosen.copy()
    is_used = others and not other.amend(others)
    return other if is_used and other.arguments() != chosen.arguments() else None


def _goes_on(last: Filling, words: Words) -> bool:
    topics = words.topics - {"income"}
    if topics and not topics.intersection(last.recipe.topics):
        return False
    # "The fund already has 7,500" needs no "what if".
    own_roles = {slot.roles[0] for slot in last.slots} - {"", "payment", "debt"}
    names_a_field = all(each.role in own_roles for each in words.mentions)
    return bool(
        words.is_terse
        or asked_for(words)
        or words.tone & {"change", "sum", "also"}
        or names_a_field
    )


def _swap_bare_number(filling: Filling, numbers: list[Mention]) -> None:
    """The 20 of "and with 20 instead" replaces the rate or the term, whichever is closer."""
    shown = {
        slot: filling.given[slot.name].value / slot.months_per_unit
        for slot in filling.slots
        if slot.kind != Kind.AMOUNT and slot.name in filling.given
    }
    new = [each for each in numbers if each.size not in shown.values()]
    old = next((each for each in numbers if each not in new), None)
    if len(new) == 1 and shown:
        slot = min(shown, key=lambda slot: abs(shown[slot] - (old or new[0]).size))
        filling.given[slot.name] = replace(
            Given.of(new[0]), value=new[0].size * slot.months_per_unit
        )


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
