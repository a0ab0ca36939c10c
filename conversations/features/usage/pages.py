from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseNotAllowed, JsonResponse
from django.urls import path
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

WRONG_TOKEN = "Send ADVISOR_METRICS_TOKEN in the header `Authorization: Bearer TOKEN`."


@login_not_required
@csrf_exempt
@never_cache
def scrape(request: HttpRequest) -> HttpResponse:
    if not settings.ADVISOR_METRICS_TOKEN:
        raise Http404
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    is_right = constant_time_compare(token.strip(), settings.ADVISOR_METRICS_TOKEN)
    if scheme.lower() != "bearer" or not is_right:
        challenge = {"WWW-Authenticate": "Bearer"}
        return JsonResponse({"detail": WRONG_TOKEN}, status=401, headers=challenge)
    if request.method not in {"GET", "HEAD"}:
        return HttpResponseNotAllowed(["GET", "HEAD"])
    from . import metrics  # Most installations are never scraped.

    return metrics.response()


urlpatterns = [path("metrics", scrape, name="metrics")]
