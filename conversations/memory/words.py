"""The words that a text is found by."""

import re
from itertools import pairwise

from Stemmer import Stemmer

from conversations.memory.folding import ACCENTS, folded, lowered, ungrouped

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
