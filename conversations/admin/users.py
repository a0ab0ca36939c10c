from collections.abc import Iterable
from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from conversations import expiry
from conversations.admin import purging
from conversations.models import Conversation
from conversations.services import claims

admin.site.unregister(User)


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin):
    list_display = ["username", "email", "is_active", "is_staff", "last_login"]
    actions = ["purge_conversations"]

    def has_purge_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(purging.PERMISSION)

    @admin.action(description="Purge all conversations of selected users", permissions=["purge"])
    def purge_conversations(
        self, request: HttpRequest, users: QuerySet[User]
    ) -> HttpResponse | None:
        return purging.confirm_and_purge(
            self, request, Conversation.objects.filter(owner__in=users)
        )

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        self.delete_queryset(request, User.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        purging.purge(
            request, Conversation.objects.filter(owner__in=queryset), "Deleted with its account."
        )
        claims.detach_from(queryset)
        super().delete_queryset(request, queryset)

    def get_deleted_objects(self, objs: Iterable[User], request: HttpRequest) -> Any:
        """Counts alone: Django's own summary would list every message."""
        counts = expiry.count(Conversation.objects.filter(owner__in=objs))
        missing = set() if self.has_purge_permission(request) else {"conversation"}
        return [str(user) for user in objs], vars(counts), missing, []
