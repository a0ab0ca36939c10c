"""Storing a file's passages, and the index of their words."""

from array import array
from collections import defaultdict
from collections.abc import Sequence

from django.db import transaction
from django.db.models import Model
from django.template.defaultfilters import pluralize

from conversations.files.apart import apart
from conversations.files.reader import Outcome, Progress, Reader
from conversations.models import StoredFile

from .models import KIND, Document, DocumentPassage, Term

ROWS_PER_WRITE = 1000


class DocumentReader(Reader):
    kind, label = KIND, "a document"
    suffixes = (".pdf", ".docx", ".md", ".markdown", ".txt")

    def suits(self, file: StoredFile) -> bool:
        return True

    def read(self, file: StoredFile, data: bytes, progress: Progress) -> Outcome:
        pages, found = apart(f"{__package__}.parsing:parse", data)
        document = Document(file=file, pages=pages, length=len(found))
        passages = [DocumentPassage(document=document, page=n, text=text) for n, text, _ in found]
        _store([document], progress, 50)
        _store(passages, progress, 60)
        holders: dict[str, array[int]] = defaultdict(lambda: array("q"))
        for passage, (_, _, stems) in zip(passages, found, strict=True):
            for stem in {stem[: Term.LENGTH] for stem in stems.split()}:
                holders[stem].append(passage.pk)
        index = [
            Term(document=document, stem=s, passages=ids.tobytes()) for s, ids in holders.items()
        ]
        _store(index, progress, 80)
        text = f"Read {pages:,} page{pluralize(pages)}. {_reach(file)}"
        return Outcome(text, {"documentId": str(file.pk), "pages": pages})

    def undo(self, file: StoredFile) -> None:
        Document.objects.filter(file=file).delete()


def _store(rows: Sequence[Model], progress: Progress, percent: int) -> None:
    for start in range(0, len(rows), ROWS_PER_WRITE):
        with transaction.atomic():
            progress(percent + 20 * start // len(rows))
            type(rows[0])._default_manager.bulk_create(rows[start : start + ROWS_PER_WRITE])


def _reach(file: StoredFile) -> str:
    if file.assistant_id:
        return "Everyone who uses this assistant can ask about it, and download it."
    if file.conversation_id:
        return "Ask about it in this conversation."
    return "Ask about it in any conversation that is not temporary, while memory is on."
