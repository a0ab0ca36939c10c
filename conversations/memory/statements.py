"""Telling, without a model, that a message says nothing about its writer.

A wrong "no" loses a fact and a wrong "yes" costs one call, so whatever is in doubt is a "yes".
"""

import re

from conversations.memory.words import is_small_talk, words

QUESTION_MARKS = "?？؟"
SENTENCE = re.compile(rf"[^.!\n。！{QUESTION_MARKS}]+[{QUESTION_MARKS}]?")
# A figure, or a second clause: "As a nurse, can I deduct this?"
MORE_THAN_A_QUESTION = re.compile(r"[\d,;，、،]")
SHORT_QUESTION_WORDS = 7


def may_state_a_fact(text: str) -> bool:
    return not all(is_small_talk(s) or _is_bare_question(s) for s in SENTENCE.findall(text))


def _is_bare_question(sentence: str) -> bool:
    return (
        sentence[-1] in QUESTION_MARKS
        and not MORE_THAN_A_QUESTION.search(sentence)
        and len(words(sentence)) <= SHORT_QUESTION_WORDS
    )
