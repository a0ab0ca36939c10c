"""Adding files in a conversation or on a page, and the card that follows each."""

from uuid import UUID

from django.core.files import File
from django.core.paginator import Paginator
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh, trigger_client_event

from conversations.errors import Refused
from conversations.models import Assistant, Conversation, StoredFile
from conversations.services import conversations, files, ownership
from conversations.text import one_line
from conversations.web.policy import first_choices
from conversations.web.requests import UserRequest

PAGE_SIZE = 25
NOT_OPTIONS = {"csrfmiddlewaretoken", "drawn_for", "kind"}
MAX_OPTIONS = 20
OPTION_LENGTH = 200


@require_safe
def page(request: UserRequest) -> HttpResponse:
    newest = request.user.files.select_related("conversation").reverse()
    listed = Paginator(newest, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "files/page.html", {"page": listed})


@require_POST
def add(request: UserRequest) -> HttpResponse:
    kind = request.POST.get("kind", "")
    file = files.add(request.user, _upload(request), kind, options=_options(request))
    return _card(request, file)


@require_POST
def attach(request: UserRequest, conversation_id: UUID) -> HttpResponse:
    conversation = ownership.conversation(request.user, conversation_id)
    return _card(request, files.add(request.user, _upload(request), conversation=conversation))


@require_POST
def start(request: UserRequest) -> HttpResponse:
    """Files come one to a request. Those chosen together share a key, and so a conversation."""
    upload = _upload(request)
    conversation = conversations.start_once(
        request.user,
        request.POST.get("request_key", ""),
        request.POST.get("assistant", Assistant.DEFAULT_SLUG),
        temporary="temporary" in request.POST,
        **first_choices(request),
    )
    try:
        files.add(request.user, upload, conversation=conversation)
    except Refused:
        Conversation.objects.filter(pk=conversation.pk, title="").delete()
        raise
    return HttpResponse(status=204, headers={"Location": conversation.get_absolute_url()})


@require_safe
def card(request: UserRequest, file_id: UUID) -> HttpResponse:
    file = ownership.file(request.user, file_id)
    response = _card(request, file)
    return (
        response if file.is_at_work else trigger_client_event(response, "file-read", after="settle")
    )


@require_POST
def answer(request: UserRequest, file_id: UUID) -> HttpResponse:
    file = ownership.file(request.user, file_id)
    files.answer(file, _options(request), request.POST.get("kind", ""))
    if not request.htmx:
        return redirect(file.conversation or "files")
    return _card(request, ownership.file(request.user, file_id))


@require_http_methods(["GET", "POST"])
def remove(request: UserRequest, file_id: UUID) -> HttpResponse:
    file = ownership.file(request.user, file_id)
    if request.method == "GET":
        return render(request, "files/remove.html", {"file": file})
    files.remove(file)
    return HttpResponseClientRefresh()


@require_safe
def download(request: UserRequest, file_id: UUID) -> StreamingHttpResponse:
    return files.download(ownership.readable_file(request.user, file_id))


def _card(request: UserRequest, file: StoredFile) -> HttpResponse:
    conversation = file.conversation
    is_on_screen = conversation and str(conversation.pk) in (request.htmx.current_url or "")
    context: dict[str, object] = {"file": file}
    if conversation and is_on_screen:
        context |= {"conversation": conversation, "assistant": conversation.assistant}
    return render(request, "files/card.html#changed", context)


def _upload(request: UserRequest) -> File:
    if not isinstance(upload := request.FILES.get("file"), File):
        raise Refused("No file was chosen. Choose one to add.")
    return upload


def _options(request: UserRequest) -> dict[str, str]:
    names = [name for name in request.POST if name not in NOT_OPTIONS][:MAX_OPTIONS]
    return {
        one_line(name, OPTION_LENGTH): one_line(str(request.POST[name]), OPTION_LENGTH)
        for name in names
    }
