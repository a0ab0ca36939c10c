from django import template
from django.conf import settings
from django.contrib.auth.models import User
from django.urls import reverse

from conversations.features.sign_in.models import Authenticator, Identity

register = template.Library()


@register.simple_tag
def sso_provider() -> dict[str, str] | None:
    if not settings.ADVISOR_OIDC_ISSUER:
        return None
    # The provider sends people back to the public address, so their cookie must be set there.
    return {"name": settings.ADVISOR_OIDC_NAME, "url": settings.ADVISOR_PUBLIC_URL + reverse("sso")}


@register.filter
def is_linked(user: User) -> bool:
    return Identity.objects.filter(user=user).exists()


@register.filter
def authenticator(user: User) -> Authenticator | None:
    found: Authenticator | None = Authenticator.objects.filter(user=user).first()
    return found
