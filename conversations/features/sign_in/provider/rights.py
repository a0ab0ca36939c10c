"""What the provider's groups give. What an admin gave by hand, and it never named, stays."""

from django.conf import settings
from django.contrib.auth.models import Group, Permission

from ..models import Identity

PERMISSIONS = {"approver": "decide_claim", "payer": "pay_claim"}


def renew(identity: Identity, provider_groups: set[str]) -> None:
    user = identity.user
    by_role = settings.ADVISOR_OIDC_ROLE_GROUPS
    roles = {role for role, group in by_role.items() if group in provider_groups}
    lost = set(identity.roles) - roles
    if "admin" in roles | lost:
        user.is_staff = user.is_superuser = "admin" in roles
        user.save(update_fields=["is_staff", "is_superuser"])
    user.user_permissions.remove(*_permissions(lost))
    user.user_permissions.add(*_permissions(roles))

    # Only listed names, since a Django group can carry any right.
    groups = provider_groups.intersection(settings.ADVISOR_OIDC_SHARED_GROUPS)
    user.groups.remove(*Group.objects.filter(name__in=set(identity.groups) - groups))
    user.groups.add(*(Group.objects.get_or_create(name=name)[0] for name in groups))

    identity.roles, identity.groups = sorted(roles), sorted(groups)
    identity.save(update_fields=["roles", "groups"])


def _permissions(roles: set[str]) -> list[Permission]:
    names = [PERMISSIONS[role] for role in roles if role in PERMISSIONS]
    ours = Permission.objects.filter(content_type__app_label="conversations")
    return list(ours.filter(codename__in=names))
