from conversations.memory.notes import Quotation
from conversations.memory.policy import Query
from conversations.models import Conversation
from conversations.seam import Feature

from .reader import DocumentReader
from .recall import passages_for
from .sources import PASSAGES


class Documents(Feature):
    readers = [DocumentReader()]
    sources = [PASSAGES]
    urls = "conversations.features.documents.pages"
    api = "conversations.features.documents.api"

    def recall(self, conversation: Conversation, query: Query) -> list[Quotation]:
        ids = dict.fromkeys(passages_for(conversation, query))
        rows = PASSAGES.standing(conversation.owner_id).in_bulk(list(ids))
        return [PASSAGES.quotation(rows[pk]) for pk in ids if pk in rows]


FEATURE = Documents()
