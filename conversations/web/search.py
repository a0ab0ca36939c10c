from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from conversations.errors import Refused
from conversations.markup.rendering import without_markup
from conversations.models import Message
from conversations.services import search
from conversations.web.requests import UserRequest

PAGE_SIZE = 20


@require_safe
def results(request: UserRequest) -> HttpResponse:
    try:
        words = search.words_of(request.GET.get("q", ""))
    except Refused as refusal:
        return render(request, "search/page.html", {"refusal": refusal}, status=refusal.status)
    found = search.messages_with(request.user, words)
    page = Paginator(found, PAGE_SIZE).get_page(request.GET.get("page"))
    hits = [_hit(message, words) for message in page]
    context = {"query": " ".join(words), "page": page, "hits": hits}
    return render(request, "search/page.html", context)


def _hit(message: Message, words: list[str]) -> tuple[Message, list[tuple[str, bool]], str]:
    """With its snippet, and the match that its page opens at."""
    text = message.content if message.role == "user" else without_markup(message.content)
    return message, search.snippet(text, words), text[search.best_match(text, words)]
