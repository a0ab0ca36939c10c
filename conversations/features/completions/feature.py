from collections.abc import Iterable
from dataclasses import replace
from datetime import date

from conversations.erasure.repeats import Repeat, Search
from conversations.llm.messages import ChatRequest
from conversations.models import Conversation, Message
from conversations.models.message import MessageQuerySet
from conversations.seam import Feature

from . import instructions
from .models import Exchange, Instructions


class Completions(Feature):
    urls = "conversations.features.completions.views"

    def prompt_note(self, conversation: Conversation, today: date) -> str:
        return instructions.note(conversation)

    def adjusted(self, reply: Message, request: ChatRequest) -> ChatRequest:
        asked = Exchange.objects.filter(reply=reply).first()
        if asked and asked.temperature is not None:
            request = replace(request, temperature=asked.temperature)
        if asked and asked.max_tokens:
            request = replace(request, reply_tokens=min(asked.max_tokens, request.reply_tokens))
        return request

    def forget(self, messages: MessageQuerySet) -> None:
        Instructions.objects.filter(conversation__in=messages.values("conversation")).delete()

    def repeats(self, search: Search) -> Iterable[Repeat]:
        return instructions.repeats(search)


FEATURE = Completions()
