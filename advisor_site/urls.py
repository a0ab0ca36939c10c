from collections.abc import Iterable

from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.urls import URLPattern, URLResolver, include, path

from conversations.api import api
from conversations.api.errors import unknown_route
from conversations.web.outage import healthz


def with_their_own_login(routes: Iterable[URLPattern | URLResolver]) -> None:
    for route in routes:
        if isinstance(route, URLResolver):
            with_their_own_login(route.url_patterns)
        elif not hasattr(route.callback, "login_required"):
            login_not_required(route.callback)


admin_and_api: list[URLPattern | URLResolver] = [
    path("admin/", admin.site.urls),
    path("api/advisor/", api.urls),
    path("api/advisor/<path:rest>", unknown_route),
]
with_their_own_login(admin_and_api)

urlpatterns = [
    path("", include("conversations.web.urls")),
    path("", include("conversations.web.account_urls")),
    *admin_and_api,
    path("healthz", healthz, name="healthz"),
]

handler500 = "conversations.web.outage.server_error"
