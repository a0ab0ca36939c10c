"""What can be told of a message without the ledger, and so without a query."""

import re
from dataclasses import dataclass
from functools import cached_property

from conversations.intent.cues import count_words, folded

from .question import CUES

LONGEST = 500
SHORT_WORDS, TERSE_WORDS = 5, 7
INFORMAL = CUES.table("informal")
NARROWING = re.compile(r"(?:i meant?|(?:just |only )?(?:on|at|for|in|with))\b", re.IGNORECASE)
POLITE = re.compile(
    r"\b(?:(?:can|could|may) (?:i|we) (?:please |just )?"
    r"(?:see|know|ask|check|(?:get|have)(?= (?:a|the|my) (?:breakdown|list|summary|total)))"
    r"|(?:help me|i(?:['’]?d| would) (?:like|love) to|i(?:['’]?m| am) trying to)"
    r" (?:know|see|understand|check|(?:work|figure|find) out)"
    r"|what(?:['’]?s| is) an?(?= (?:typical|normal|average) .*\b(?:me|my|i)\b))\b",
    re.IGNORECASE,
)
ADVERB = re.compile(
    r"\b(i|we|i['’]?ve) (?:actually|really|even|already|just|end(?:ed)? up)\b", re.IGNORECASE
)
EMPHASIS = re.compile(r" (?:on earth|in the world|the (?:hell|heck))\b", re.IGNORECASE)
# As in "Sorry to bother you but what was…".
LEAD_IN = re.compile(r"^[^?\d]*? (?:but|so) (?=what|how (?:much|many|often)|where|which|when)")
IS_THAT_MORE = re.compile(r"\bis(?= that (?:more|less|higher|lower|up|down)\b)", re.IGNORECASE)
UNMARKED_QUESTION = re.compile(
    r"^(?:(?:has|was|were|is|are|did|does) (?!\w+ing about |at |in |on |a |just |paid |charged )"
    r"|(?:the )?(?:total|average|biggest|largest|most expensive|number of|last time) )[^?.!]+$",
    re.IGNORECASE,
)
PURPOSE = re.compile(
    r"(?:(?:i|we)(?:['’]?m|['’]re| am| are)? )?(?:want|need|trying|looking|hoping|going) to [^?]*$",
    re.IGNORECASE,
)
CLAUSE_END = re.compile(
    r"(?<=[?!;\n])|(?<=[^\d\s]{4}\.) |(?<=,) (?!\d{4})"
    r"| (?=(?:and|but) (?:is|how|should|can) |because )"
)


@dataclass
class Wording:
    message: str

    @cached_property
    def request(self) -> str:
        """Without turns of phrase that would hide a cue, or pass for a request for advice."""
        text = re.sub("[A-Za-z]+", _in_full, EMPHASIS.sub("", self.message))
        text = POLITE.sub("tell me", ADVERB.sub(r"\1", text))
        return IS_THAT_MORE.sub("was", text)

    @cached_property
    def clauses(self) -> list[str]:
        text = CUES.respelled(self.request, "mistyped")
        text = UNMARKED_QUESTION.sub(r"\g<0>?", text)
        return [" ".join(part.split()) for part in CLAUSE_END.split(text) if part.strip()]

    @cached_property
    def text(self) -> str:
        """Without its remarks and its requests for advice."""
        text = " ".join(clause for clause in self.clauses if not _is_aside(clause))
        is_bare = count_words(text) <= SHORT_WORDS and re.match(r"(?i)why|how|what", text)
        if is_bare and "dated" not in CUES.names_in(text, "mood"):
            # As in "July looks high. Why?"
            text = " ".join(c for c in self.clauses if _is_a_dated_remark(c) or not _is_aside(c))
        lead = LEAD_IN.match(text)
        if lead and not _may_matter(lead[0]) and CUES.found_in(text[lead.end() :], "verb", "ask"):
            text = text[lead.end() :]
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
        """A purpose that leads up to the question asks for none."""
        first, *others = self.clauses or [""]
        is_led_up_to = PURPOSE.match(first) and others and CUES.found_in(self.text, "verb", "ask")
        text = " ".join(others) if is_led_up_to and self.is_own else self.request
        return "not_ours" in CUES.names_in(text, "mood")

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
        """Or a merchant, which only the ledger can tell, beside a time."""
        is_dated = bool(self.mood & {"past", "dated"})
        return bool(self.cues or is_dated or CUES.names_in(self.text, "category"))


def _in_full(word: re.Match[str]) -> str:
    """A capital may be a name's, except on the first word."""
    return INFORMAL.get(word[0] if word.start() else word[0].lower(), word[0])


def _may_matter(words: str) -> bool:
    """Whether they could hold a question's subject or period."""
    is_named = re.search(r" [A-Z][A-Za-z]|\b(?:at|on|from|with) ", words)
    is_listed = CUES.found_in(words, "verb", "category", "part")
    return bool(is_named or is_listed or "dated" in CUES.names_in(words, "mood"))


def _is_a_dated_remark(clause: str) -> bool:
    mood = CUES.names_in(clause, "mood")
    return "dated" in mood and "not_ours" not in mood


def _is_aside(clause: str) -> bool:
    if NARROWING.match(clause):
        return False
    mood = CUES.names_in(clause, "mood")
    if "not_ours" in mood:
        return True
    has_cues = CUES.found_in(clause, "verb", "ask")
    if "asks" in mood:
        is_tied = has_cues or mood & {"follows", "past", "dated"}
        return not is_tied and count_words(clause) > TERSE_WORDS
    return "remark" in mood and not any(cue.name == "compare" for cue in has_cues)
