"""Of django-axes' three lists, only the one that lifts a lockout is ever filled."""

import axes.admin  # noqa: F401  It must register them first.
from axes.models import AccessFailureLog, AccessLog
from django.apps import apps
from django.contrib import admin

admin.site.unregister([AccessFailureLog, AccessLog])
apps.get_app_config("axes").verbose_name = "Lockouts"
