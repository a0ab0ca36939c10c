"""Which passages a question gets: those that match it, or an outline of the file that it means."""

import re
from dataclasses import replace
from itertools import chain, zip_longest

from conversations.memory.policy import Query
from conversations.memory.reading.words import lowered, terms
from conversations.models import Conversation

from .models import Document, DocumentPassage
from .search import matches

A_FILE = re.compile(
    r"\b(the|this|that|these|those|my|both) (\w+ )?(file|doc|document|pdf|attachment|upload)s?\b"
    r"|\battached\b"
)
AN_OUTLINE = re.compile(r"\b(summar\w+|overview|outline|gist|tl;?dr|(main|key) points)\b")
PAGE = re.compile(r"\bpage (\d{1,6})\b")
ASKING = frozenset(terms("say says tell give short brief briefly please explain contain mean"))
OUTLINE_PASSAGES = 8
MOST_MEANT = 3
# Of a file that is attached or named, a weaker match will do.
LENIENCY = 1.5


def passages_for(conversation: Conversation, query: Query) -> list[int]:
    """Their ids, best first."""
    if not (documents := Document.objects.open_to(conversation)):
        return []
    question = lowered(query.question)
    if not (meant := _meant(documents, question, query.turn)):
        is_attached = any(each.file.conversation_id for each in documents)
        return matches(documents, query, LENIENCY if is_attached else 1)
    if (page := PAGE.search(question)) and (on_it := _on_page(meant, int(page[1]))):
        return on_it
    rest = AN_OUTLINE.sub(" ", A_FILE.sub(" ", question))
    subject = set(terms(rest)) - ASKING - {t for each in meant for t in terms(each.file.name)}
    if not subject:
        return _outline(meant)
    query = replace(query, question=rest, context="")
    found = matches(documents, query, LENIENCY)
    return found if found and not AN_OUTLINE.search(question) else [*found, *_outline(meant)]


def _meant(documents: list[Document], question: str, turn: int) -> list[Document]:
    """Those that it names, or that came with it, or else the last that the user added."""
    newest = sorted(documents, key=lambda each: each.file.created_at, reverse=True)
    attached = [each for each in newest if each.file.conversation_id]
    named = [each for each in newest if _is_named(each, question)]
    fresh = [each for each in attached if each.file.after_turn + 1 == turn]
    if named or fresh:
        return (named or fresh)[:MOST_MEANT]
    if A_FILE.search(question):
        return (attached or [each for each in newest if each.file.owner_id] or newest)[:1]
    return attached[:1] if AN_OUTLINE.search(question) or PAGE.search(question) else []


def _is_named(document: Document, question: str) -> bool:
    """In full, or as in "Summarise the travel policy"."""
    name = lowered(document.file.name)
    title = set(terms(name.rpartition(".")[0]))
    is_titled = AN_OUTLINE.search(question) and title.intersection(terms(question))
    return bool(is_titled) or ("." in name and name in question)


def _on_page(documents: list[Document], page: int) -> list[int]:
    passages = DocumentPassage.objects.filter(document__in=documents, page=page)
    return list(passages.values_list("pk", flat=True)[:OUTLINE_PASSAGES])


def _outline(documents: list[Document]) -> list[int]:
    """Each one's opening, and then passages from all over it, in case not all of these fit."""
    outlines = []
    for document in documents:
        ids = list(document.passages.values_list("pk", flat=True))
        eighths = (0, 4, 2, 6, 1, 5, 3, 7)
        outlines.append([ids[len(ids) * eighth // 8] for eighth in eighths if ids])
    return list(filter(None, chain.from_iterable(zip_longest(*outlines))))
