"""The words that a text is found by, and the differences in spelling that do not count."""

import re
import unicodedata
from itertools import pairwise

from Stemmer import Stemmer

# Of Latin, Greek and Cyrillic, and the optional vowels of Hebrew and Arabic. Other scripts' marks
# make another word.
ACCENTS = "\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u064b-\u065f\u0670"
UNSEEN = "\u00ad\u0640\u200b-\u200f\u2060\ufeff"
IGNORED = re.compile(f"[{ACCENTS}{UNSEEN}']")
APOSTROPHE = re.compile("[‘’ʼ´′]")
# Unicode does not take these apart.
PLAIN = {"ø": "o", "ł": "l", "đ": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe"}
QUESTION_MARKS = "?？؟"
SENTENCE = re.compile(rf"[^.!\n。！{QUESTION_MARKS}]+[{QUESTION_MARKS}]?")
# A figure, or a second clause: "As a nurse, can I deduct this?"
MORE_THAN_A_QUESTION = re.compile(r"[\d,;，、،]")
SHORT_QUESTION_WORDS = 7
PLAIN |= dict.fromkeys("“”„", '"') | dict.fromkeys("‐–−", "-") | {"٬": ",", "٫": "."}
VARIANT = re.compile(rf"[{''.join(PLAIN)}\d](?<![0-9])")

GROUP_SEPARATOR = "[,.' ٬]"
# In threes, or in twos before the last three, as in India.
GROUPED = re.compile(
    rf"(?<!\d)(?<!\d[,.])(?!0)\d{{1,3}}({GROUP_SEPARATOR})(?:\d\d,){{0,6}}\d{{3}}(?:\1\d{{3}})*(?!\d)"
)

# Scripts that are written without spaces, or that glue particles to words: Thai, kana, Han, Hangul.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
WORD = re.compile(rf"([{UNSPACED}]+)|((?:[^\W_{UNSPACED}]|[\u0900-\u0dff{ACCENTS}])+)")

STOP_WORDS = frozenset(
    """a about after again all also am an and any are as at be because been before being both but
    by can could d did do does doing don each for from had has have having he her here hers him his
    how i if in into is it its just ll m me more most much my no not of on or other our out over re
    s she should so some such t than that the their them then there these they this those to too up
    us ve very was we were what when where which while who whom why will with would you your
    """.split()  # noqa: SIM905
)
PLEASANTRIES = frozenset(
    """ahead alright appreciate awesome bye cheers continue cool fine go going good goodbye got
    great hello helpful helps hey hi keep lot makes morning nice nope ok okay perfect please right
    see sense sounds stopped sure thank thanks thx understood yeah yep yes no
    bitte danke gracias hallo hola merci bonjour weiter
    谢谢 谢你 多谢 你好 好的 好 嗯 继续 请继 再见 明白 白了
    """.split()  # noqa: SIM905
)


def lowered(text: str) -> str:
    """In one case and one width, with one kind of apostrophe."""
    return unicodedata.normalize("NFKC", APOSTROPHE.sub("'", text)).casefold()


def folded(text: str) -> str:
    """Lowered, without accents or apostrophes, and with the digits 0 to 9."""
    if text.isascii():
        return text.lower().replace("'", "")
    bare = IGNORED.sub("", unicodedata.normalize("NFD", lowered(text)))
    plain = VARIANT.sub(lambda found: PLAIN.get(found[0]) or str(int(found[0])), bare)
    return unicodedata.normalize("NFC", plain)


def ungrouped(text: str) -> str:
    """1,450 as 1450. A space may also part two numbers, so 1 450 is kept in both forms."""

    def joined(number: re.Match[str]) -> str:
        digits = number[0].replace(number[1], "")
        return f"{digits} {number[0]}" if number[1] == " " else digits

    return GROUPED.sub(joined, text)


def words(text: str) -> list[str]:
    """Lower-case words. Where a script has no spaces, each pair of characters is one."""
    found = []
    for run, word in WORD.findall(ungrouped(lowered(text))):
        found += [a + b for a, b in pairwise(run)] or [run or word]
    return found


def terms(text: str) -> list[str]:
    """The distinct stems of the words that carry meaning, in order."""
    # Folded last, since a word with an accent is no English stop word.
    meant = [folded(word) for word in words(text) if word not in STOP_WORDS]
    # A stemmer must not be shared between threads, and is cheap to make.
    stems = Stemmer("english", 0).stemWords(meant)
    return list(dict.fromkeys(filter(None, stems)))


def is_small_talk(text: str) -> bool:
    """Nothing but "thanks", "go on" and the like."""
    said = set(words(text))
    return not said or (bool(said & PLEASANTRIES) and said <= PLEASANTRIES | STOP_WORDS)


def may_state_a_fact(text: str) -> bool:
    return not all(is_small_talk(s) or _is_bare_question(s) for s in SENTENCE.findall(text))


def _is_bare_question(sentence: str) -> bool:
    return (
        sentence[-1] in QUESTION_MARKS
        and not MORE_THAN_A_QUESTION.search(sentence)
        and len(words(sentence)) <= SHORT_QUESTION_WORDS
    )
