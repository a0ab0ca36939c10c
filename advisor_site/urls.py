from django.contrib import admin
from django.urls import include, path

from conversations.api import api
from conversations.api.errors import unknown_route
from conversations.web.health import healthz

urlpatterns = [
    path("", include("conversations.web.urls")),
    path("", include("conversations.web.account_urls")),
    path("admin/", admin.site.urls),
    path("api/advisor/", api.urls),
    path("api/advisor/<path:rest>", unknown_route),
    path("healthz", healthz, name="healthz"),
]

handler500 = "conversations.web.outage.server_error"
