from django.contrib import admin
from django.urls import include, path

from conversations.api import api
from conversations.web.health import healthz

urlpatterns = [
    path("", include("conversations.web.urls")),
    path("admin/", admin.site.urls),
    path("api/advisor/", api.urls),
    path("healthz", healthz, name="healthz"),
]
