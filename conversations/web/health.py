from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from conversations.models import Pulse


@require_safe
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    try:
        if Pulse.is_recent():
            return JsonResponse({"detail": "ok"})
        detail = "No worker answers. Run `advisor doctor`."
    except DatabaseError:
        detail = "The database does not answer. Run `advisor doctor`."
    return JsonResponse({"detail": detail}, status=503)
