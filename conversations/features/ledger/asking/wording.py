"""What can be told of a message without the ledger, and so without a query."""

import re
from dataclasses import dataclass
from functools import cached_property

from conversations.intent.cues import count_words, folded

from .question import CUES

LONGEST = 500
TERSE_WORDS = 7
SHORTENED = {"wk": "week", "mo": "month", "mth": "month", "yr": "year"}
NARROWING = re.compile(r"(?:i meant?|(?:just |only )?(?:on|at|for|in|with))\b", re.IGNORECASE)
CLAUSE_END = re.compile(
    r"(?<=[?!;\n])|(?<=[^\d\s]{4}\.) |(?<=,) (?!\d{4})"
    r"| (?=(?:and|but) (?:is|how|should|can) |because )"
)


@dataclass
class Wording:
    message: str

    @cached_property
    def clauses(self) -> list[str]:
        text = CUES.respelled(self.message, "mistyped")
        text = re.sub(r"\b[a-z]{2,3}\b", lambda word: SHORTENED.get(word[0], word[0]), text)
        text = re.sub(r"(?i)^has [^?.!]+$", r"\g<0>?", text)  # Only a question begins so.
        return [" ".join(part.split()) for part in CLAUSE_END.split(text) if part.strip()]

    @cached_property
    def text(self) -> str:
        """Without its remarks and its requests for advice."""
        text = " ".join(clause for clause in self.clauses if not _is_aside(clause))
        preamble, _, rest = text.rpartition(". ")
        is_idle = "asks" not in CUES.names_in(preamble, "mood") and not re.search(r"\d", preamble)
        is_whole = CUES.names_in(rest, "category") and CUES.names_in(rest, "verb")
        return rest if is_idle and is_whole else text

    @cached_property
    def cues(self) -> set[str]:
        return {cue.name for cue in CUES.found_in(self.text, "verb", "ask", "per")}

    @cached_property
    def verbs(self) -> set[str]:
        return CUES.names_in(self.text, "verb")

    @cached_property
    def mood(self) -> set[str]:
        return CUES.names_in(self.text, "mood")

    @property
    def has_asides(self) -> bool:
        return any(map(_is_aside, self.clauses))

    @property
    def wants_advice(self) -> bool:
        return "not_ours" in CUES.names_in(self.message, "mood")

    @property
    def is_terse(self) -> bool:
        return count_words(self.message) <= TERSE_WORDS

    @property
    def is_about_the_past(self) -> bool:
        return bool(self.cues & {"spent", "earned", "statements"})

    @property
    def is_own(self) -> bool:
        return bool(re.search(r"\b(?:i|im|ive|my|me|we|weve|our|us)\b", folded(self.text)))

    @property
    def may_ask(self) -> bool:
        if len(self.message) > LONGEST or not self.text:
            return False
        if self.wants_advice and not self.is_about_the_past:
            return False
        is_a_label = "tells" not in self.mood and (
            self.is_terse or bool(self.verbs and not self.is_own)
        )
        return "asks" in self.mood or is_a_label

    @property
    def names_money(self) -> bool:
        return bool(self.cues or CUES.names_in(self.text, "category"))


def _is_aside(clause: str) -> bool:
    if NARROWING.match(clause):
        return False
    mood = CUES.names_in(clause, "mood")
    if "not_ours" in mood:
        return True
    has_cues = CUES.found_in(clause, "verb", "ask")
    if "asks" in mood:
        return not has_cues and "follows" not in mood and count_words(clause) > TERSE_WORDS
    return "remark" in mood and not any(cue.name == "compare" for cue in has_cues)
