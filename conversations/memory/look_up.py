"""Answering "What is my rent?" in code, since a small model often picks the wrong figure.

Whatever is in doubt is left to the model.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from conversations.finance.figures import Kind, find_figures
from conversations.memory.notes import Fact, flat
from conversations.memory.prompt import Prompt
from conversations.memory.reading.clauses import clauses
from conversations.memory.reading.figures import BEARS_INTEREST, TOLD_BY_VERB
from conversations.memory.reading.filing import numbers, value_of
from conversations.memory.reading.languages import language_of
from conversations.memory.reading.phrases import Phrase
from conversations.memory.reading.subjects import Nature, Thing, thing_of, topic
from conversations.memory.sifting import LONGEST_LOOK_UP, told_in_order

MOST_ANSWERS = 5


@dataclass(frozen=True)
class Answer:
    subject: str
    value: str
    day: date


def looked_up(prompt: Prompt, facts: Sequence[Fact]) -> list[Answer]:
    """The current values that the question asks for, if it asks for nothing else."""
    if not (asked := _bare_question(prompt.question)):
        return []
    wanted = thing_of(_subject_of(asked))
    told = [
        Answer(subject, value_of(each, language_of(each.quote)), day)
        for day, subject, each in told_in_order(prompt.recall, facts)
    ]
    latest = {
        replace(thing_of(each.subject), aspect=""): each for each in told if _is(each, wanted)
    }
    answers = list(latest.values())
    if not 0 < len(answers) <= MOST_ANSWERS or any(_needs_a_sum(each, asked) for each in answers):
        return []
    filed = {number for each in told for number in numbers(each.value)}
    since = _said_since(min(each.day for each in answers), prompt)
    return [] if any(numbers(text) - filed for text in _changes(since, wanted)) else answers


def _bare_question(question: str) -> Phrase | None:
    """Without the words that only make it a question."""
    language = language_of(question)
    if len(question) > LONGEST_LOOK_UP or find_figures(question):
        return None
    whole = Phrase(question, 0, [], language)
    bare = replace(whole, text=language.blanked(question, "what", "recalling"))
    is_plain = not any(c.of_another or c.supposed or c.negated for c in clauses(bare.text))
    wants_more = whole.has("earlier", "advice") or bare.has(
        "beyond", "wanted", "changed", "another"
    )
    return bare if whole.has("what") and whole.has("own") and is_plain and not wants_more else None


def _subject_of(asked: Phrase) -> str:
    """Every word that is not understood stays in it, so that no fact will match."""
    topics = [each.topic for each in asked.topics]
    verbs = [topic(key) for verb, key in TOLD_BY_VERB.items() if asked.has(verb)]
    implied = [] if topics else verbs[:1]
    nature = next((each.nature for each in topics + implied), None)
    has_aspect = any(each.topic.nature == Nature.ASPECT for each in asked.mentions)
    if nature in BEARS_INTEREST and not has_aspect and (asked.period or asked.has("paying")):
        implied.append(topic("payment" if nature == Nature.DEBT else "contribution"))
    aspects = [each for each in asked.mentions if each.topic.nature == Nature.ASPECT]
    return " ".join(
        [
            *(word[0] for word in asked.other_words),
            *(each.name for each in asked.topics + aspects),
            *(each.name(asked.language) for each in implied),
        ]
    )


def _is(answer: Answer, wanted: Thing) -> bool:
    thing = thing_of(answer.subject)
    if wanted.aspect == "rate" and not thing.aspect and numbers(answer.value, Kind.RATE):
        thing = replace(thing, aspect="rate")
    elif not thing.aspect and numbers(answer.value) and not numbers(answer.value, Kind.AMOUNT):
        return False
    return wanted.may_be(thing) and wanted.words <= thing.words


def _needs_a_sum(answer: Answer, asked: Phrase) -> bool:
    """As a month's pay does, where a year's was told."""
    period = Phrase(answer.value, 0, [], asked.language).period
    about = thing_of(answer.subject).topic
    is_income = about and about.nature == Nature.INCOME
    return bool(asked.period and asked.period != period and (period or is_income))


def _said_since(day: date, prompt: Prompt) -> list[str]:
    recalled = [each for each in prompt.recall if each.day >= day]
    window = [message for turn in prompt.turns for message in turn.messages]
    return [each.text for each in recalled if each.role == "user"] + [
        message.content for message in window if message.role == "user"
    ]


def _changes(texts: list[str], wanted: Thing) -> list[str]:
    """The user's statements that may have corrected it, which a plan on the side does not."""
    found = []
    for text in texts:
        whole = Phrase(text, 0, [], language_of(text))
        is_about_it = any(each.topic == wanted.topic for each in whole.topics)
        if is_about_it or (whole.has("corrects") and not whole.topics):
            own = [Phrase(c.text, 0, [], whole.language) for c in clauses(text) if c.is_own_fact]
            found += [each.text for each in own if each.topics or not each.has("wanted")]
    return found


def worded(answers: Sequence[Answer], question: str) -> str:
    from babel.dates import format_date

    language = language_of(question)
    locale = {"en": "en_GB"}.get(language.code, language.code)
    return "\n\n".join(
        f"{flat(each.subject).capitalize()}: **{flat(each.value)}** "
        f"({language.first('as_of')} {format_date(each.day, 'long', locale)})"
        for each in answers
    )
