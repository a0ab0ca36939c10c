"""Reading a message for the user's own figures, without a model.

A missed fact can still be recalled and a wrong one misleads, so what is in doubt is left unread.
"""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

from conversations.finance.figures import Kind, find_figures
from conversations.memory.reading.clauses import Clause, clauses
from conversations.memory.reading.languages import ENGLISH, language_of
from conversations.memory.reading.phrases import Phrase
from conversations.memory.reading.subjects import Mention, Nature, topic
from conversations.memory.reading.words import may_state_a_fact

# With more, a message is a pasted table.
MOST_FIGURES = 40
LONGEST_NAME = 3
# Under this, a bare number is likelier a count than money.
SMALL_NUMBER = 10
AGE = re.compile(r"\b\d\d\b")
TOLD_BY_VERB = {"earning": "income", "owing": "debt", "saving": "savings"}
BEARS_INTEREST = (Nature.DEBT, Nature.HOLDING)


@dataclass(frozen=True)
class Told:
    """One fact. An empty subject stands for whatever the message before was about."""

    subject: str
    amount: str = ""
    rate: str = ""
    quote: str = ""
    corrects: bool = False
    another: bool = False
    ended: bool = False
    if_known: bool = False
    """That gold "went up to 90" is only the user's if they have told of their gold."""


@dataclass(frozen=True)
class Name:
    words: str = ""
    nature: Nature = Nature.COST
    another: bool = False


class Reading:
    def __init__(self, text: str) -> None:
        self.text, self.language = text, language_of(text)
        self.told: list[Told] = []
        self.unread: list[str] = []
        """Runs of the user's own statements that a model may find more in."""
        self.withdrawn: set[Decimal] = set()
        """The 1200 of "1450, not 1200" and of "it was 1200"."""

        self._figures, parts = find_figures(text), clauses(text)
        self._asks = any(clause.asked for clause in parts)
        self._corrects = False
        self._name: Name | None = Name()
        """What a figure that names nothing is about. None if that is nothing of the user's."""
        self._is_borrowed = False
        """That name is from a question, or from what was said of somebody else."""
        self._is_a_list = False
        if len(self._figures) <= MOST_FIGURES:
            self._read(parts)

    def _read(self, parts: list[Clause]) -> None:
        passing_in, run_start = None, None
        for clause in parts:
            inside = [each for each in self._figures if clause.start <= each.start < clause.end]
            whole = Phrase(clause.text, clause.start, inside, self.language)
            self._corrects |= whole.has("corrects")
            # A plan or a purchase goes on to the end of its sentence, or to the next "I".
            if whole.has("wanted", "once"):
                passing_in = clause.sentence
            elif self.language["own"].search(clause.text) or whole.topics:
                passing_in = None
            if not self._take(clause, whole, is_passing=passing_in == clause.sentence):
                run_start = None
                continue
            if run_start is None:
                run_start = clause.start
                self.unread.append("")
            self.unread[-1] = self.text[run_start : clause.end]

    def _take(self, clause: Clause, whole: Phrase, *, is_passing: bool) -> bool:
        """True if a model should read it too."""
        if not clause.is_own_fact:
            self._note_what_does_not_hold(clause, whole)
        elif self._take_age(whole) or self._take_goal(whole):
            pass
        elif not whole.figures:
            if whole.topics:
                is_mine = not is_passing and self._is_mine(whole)
                self._name = self._named(whole, whole.topics[-1]) if is_mine else None
                self._is_borrowed = False
            return self._may_hold_more(whole)
        elif is_passing or whole.has("units"):
            self._name = None
        else:
            return self._take_statement(whole)
        return False

    def _take_statement(self, whole: Phrase) -> bool:
        if item := whole.after_heading():
            self._is_a_list = whole.has("having") or whole.topics != item.topics
        if not (self._is_mine(whole := item or whole) and self.language.reads_figures):
            self._name = None
            return whole.has("own") or (not self._asks and self._is_foreign(whole))
        missed = [phrase for phrase in whole.split() if not self._take_figures(phrase)]
        self._is_a_list |= bool(self.told)
        return bool(missed) and whole.has("having")

    def _note_what_does_not_hold(self, clause: Clause, whole: Phrase) -> None:
        self._is_a_list = False
        self._is_borrowed = clause.of_another or clause.supposed or clause.asked
        if self._is_borrowed:
            if whole.topics or whole.figures:
                named = whole.topics[0].topic if whole.topics else None
                self._name = Name(named.name(self.language), named.nature) if named else None
            return
        if name := self._name_in(whole):
            self._name = name
        self.withdrawn.update(n for figure in whole.figures for n in figure.readings)
        self._corrects |= bool(whole.figures)
        ended = self.language["ended"].search(whole.text)
        is_denied = self.language["negated"].search(self.language.blanked(whole.text, "ended"))
        if ended and name and not (is_denied or whole.figures or whole.has("wanted", "partly")):
            self.told.append(Told(name.words, ended[0], quote=whole.text, ended=True))

    def _take_age(self, whole: Phrase) -> bool:
        """The reader of figures passes over ages."""
        named = next((m for m in whole.topics if m.topic.key.endswith("age")), None)
        if not (named and named.topic.nature == Nature.NUMBER and whole.has("own")):
            return False
        if age := AGE.search(whole.text, named.end):
            self.told.append(Told(named.name, age[0], quote=whole.text))
        return bool(age) and len(whole.figures) < 2 and not whole.other_words

    def _take_goal(self, whole: Phrase) -> bool:
        amounts = whole.of_kind(Kind.AMOUNT)
        is_named = any(each.topic.nature == Nature.GOAL for each in whole.topics)
        is_goal = is_named or (whole.has("aiming") and whole.has("saving"))
        if not (is_goal and len(amounts) == 1 and whole.has("own")):
            return False
        purpose = [m.name for m in whole.topics if m.topic.key not in ("goal", "savings")]
        words = [*(purpose or self._other_name(whole)), topic("goal").name(self.language)]
        value = whole.text[whole.span(amounts[0])[0] :]
        self._name = None
        self.told.append(Told(self.language.joined(*words), value, "", whole.text, self._corrects))
        return True

    def _is_mine(self, phrase: Phrase) -> bool:
        """Without "my" or "I pay", only the tersest words are taken for the user's own."""
        if phrase.has("having"):
            return True
        if phrase.has("elsewhere"):
            return False
        if not phrase.topics:
            is_item = self._is_a_list or phrase.has("changed")
            return len(phrase.other_words) <= (2 if is_item else 0)
        is_a_sum = self._asks or any(figure.kind == Kind.TERM for figure in self._figures)
        if is_a_sum and phrase.topics[0].topic.nature in BEARS_INTEREST:
            return phrase.has("balance") or self._is_a_list
        return phrase.has("changed") or len(phrase.other_words) <= bool(self._qualifiers(phrase))

    def _is_foreign(self, phrase: Phrase) -> bool:
        """In a language that the lists do not know, or terse about a thing that they do not."""
        is_known = self.language.knows(self.text) and self.language.reads_figures
        is_regular = phrase.period and not phrase.has("elsewhere") and not phrase.topics
        return bool(phrase.other_words and (is_regular or not is_known))

    def _may_hold_more(self, phrase: Phrase) -> bool:
        if not (phrase.other_words and may_state_a_fact(phrase.text)):
            return False
        if self.language != ENGLISH or not phrase.text.isascii():
            return True
        return bool(ENGLISH["own"].search(ENGLISH.blanked(phrase.text, "idioms")))

    def _take_figures(self, phrase: Phrase) -> bool:
        """False if it is not clear what they are of."""
        amounts, rates = phrase.of_kind(Kind.AMOUNT), phrase.of_kind(Kind.RATE)
        if not (amounts or rates):
            self._name = self._name_in(phrase) or self._name
            return not phrase.other_words
        is_named = bool(phrase.topics or phrase.other_words or self._verb_topic(phrase))
        if is_named:
            self._name = self._name_in(phrase)
        elif self._is_borrowed and not phrase.has("likewise"):
            self._name = None
        elif phrase.aspect and not (self._name and self._name.nature in BEARS_INTEREST):
            self._name = Name(phrase.aspect.name) if phrase.has("having") else None
        name, self._is_borrowed = self._name, False
        if name is None or (not name.words and phrase.has("having") and not self._corrects):
            return False
        if amounts and not amounts[0].signs and abs(amounts[0].readings[0]) < SMALL_NUMBER:
            return False

        amount = " ".join(filter(None, [amounts[0].text, phrase.period])) if amounts else ""
        rate = phrase.with_period(rates[0]) if rates else ""
        told = Told(name.words, amount, rate, phrase.text, self._corrects, name.another)
        if not (phrase.topics or phrase.has("having") or self._is_a_list):
            told = replace(told, if_known=phrase.has("changed") and bool(phrase.other_words))
        if aspect := self._aspect(phrase, name):
            subject = self.language.joined(name.words, aspect)
            self._add(replace(told, subject=subject, rate=""), phrase, is_named=True)
            told = replace(told, amount="")
        if name.words and name.nature not in BEARS_INTEREST and not told.amount:
            return False
        if told.amount or told.rate:
            self._add(told, phrase, is_named=is_named)
        return True

    def _add(self, told: Told, phrase: Phrase, *, is_named: bool) -> None:
        """The figures of "a car loan, 8,900 left, at 5.9%" make one fact."""
        same = [n for n, earlier in enumerate(self.told) if earlier.subject == told.subject]
        if not same:
            self.told.append(told)
            return
        earlier = self.told[same[-1]]
        clashes = (told.amount and earlier.amount) or (told.rate and earlier.rate)
        start = self.text.rfind(earlier.quote, 0, phrase.start)
        if not clashes or (told.corrects and not told.another):
            self.told[same[-1]] = replace(
                earlier,
                amount=told.amount or earlier.amount,
                rate=told.rate or earlier.rate,
                quote=self.text[start : phrase.start + len(phrase.text)],
            )
        elif is_named or not phrase.period:
            self.told.append(replace(told, another=True))

    def _aspect(self, phrase: Phrase, name: Name) -> str:
        """What the amount is of a debt or a holding, if not its balance."""
        if name.nature not in BEARS_INTEREST or not phrase.of_kind(Kind.AMOUNT):
            return ""
        if phrase.aspect:
            return phrase.aspect.topic.name(self.language)
        if phrase.period or (phrase.has("paying") and not phrase.has("balance")):
            key = "payment" if name.nature == Nature.DEBT else "contribution"
            return topic(key).name(self.language)
        return ""

    def _name_in(self, phrase: Phrase) -> Name | None:
        """By a topic, by a verb such as "earn", or by the few words that are left."""
        if topics := phrase.topics:
            is_one_thing = len({each.topic.key for each in topics} - {"savings"}) <= 1
            return (
                self._named(phrase, topics[0]) if is_one_thing and self._is_plain(phrase) else None
            )
        words, another = self._other_name(phrase), phrase.has("another")
        if key := self._verb_topic(phrase):
            if phrase.other_words and not self.language["source"].search(phrase.text):
                words = []
            general = topic(key)
            name = self.language.joined(*words, general.name(self.language))
            return Name(name, general.nature, another)
        name = self.language.joined(*words)
        is_a_person = self.language["relatives"].search(name)
        return Name(name, another=another) if name and not is_a_person else None

    def _verb_topic(self, phrase: Phrase) -> str | None:
        """Not the "owe" of "I have a card and owe 900"."""
        key = next((key for verb, key in TOLD_BY_VERB.items() if phrase.has(verb)), None)
        goes_on = key and self._name and self._name.nature == topic(key).nature != Nature.INCOME
        return None if goes_on and not phrase.other_words else key

    def _named(self, phrase: Phrase, mention: Mention) -> Name:
        brands = [each.name for each in phrase.topics if each.is_brand]
        plain = next((each for each in phrase.topics if not each.is_brand), mention)
        kind = plain.topic.name(self.language) if plain.is_brand else plain.name
        if brands and plain.topic.nature != Nature.DEBT:
            kind = ""
        words = [*(word[0].lower() for word in self._qualifiers(phrase)), *brands, kind]
        return Name(self.language.joined(*words), plain.topic.nature, phrase.has("another"))

    def _qualifiers(self, phrase: Phrase) -> list[re.Match[str]]:
        """The "store" of "my store card"."""
        start = phrase.topics[0].start
        return [word for word in phrase.other_words if word.end() + 1 == start]

    def _is_plain(self, phrase: Phrase) -> bool:
        """An unknown word before the figure may make it something else: "my rent deposit is"."""
        if not phrase.figures:
            return True
        figure_at, topic_at = phrase.span(phrase.figures[0])[0], phrase.topics[0].start
        having = self.language["having"].search(phrase.text)
        start = min(figure_at, topic_at, having.start() if having else topic_at)
        between = [w for w in phrase.other_words if start <= w.start() < max(figure_at, topic_at)]
        return all(word in self._qualifiers(phrase) for word in between)

    def _other_name(self, phrase: Phrase) -> list[str]:
        words = phrase.other_words
        is_one_run = words and words[-1].end() - words[0].start() < sum(
            len(w[0]) + 1 for w in words
        )
        return (
            [word[0].lower() for word in words] if is_one_run and len(words) <= LONGEST_NAME else []
        )
