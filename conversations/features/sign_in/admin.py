from django.contrib import admin
from django.http import HttpRequest

from .models import Authenticator, Identity


@admin.register(Identity)
class IdentityAdmin(admin.ModelAdmin):
    """Whoever can write one can log in as its user, so only superusers may."""

    list_display = ["user", "issuer", "subject", "roles", "groups"]
    search_fields = ["user__username", "subject"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.is_superuser

    def has_change_permission(self, request: HttpRequest, obj: Identity | None = None) -> bool:
        return request.user.is_superuser


@admin.register(Authenticator)
class AuthenticatorAdmin(admin.ModelAdmin):
    """Deleting one turns its user's codes off. Its secrets are never shown."""

    list_display = ["user", "created_at"]
    fields = ["user", "created_at"]
    search_fields = ["user__username"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Authenticator | None = None) -> bool:
        return False
