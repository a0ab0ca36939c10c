"""Secrets that let someone in. Only their hashes are stored."""

import hashlib

from django.conf import settings
from django.db import models


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class ApiToken(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=80)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.name


class Invitation(models.Model):
    """A link that creates one account, and is deleted when it has."""

    note = models.CharField(max_length=120, blank=True, help_text="Who it is for.")
    digest = models.CharField(max_length=64, unique=True, editable=False)
    makes_admin = models.BooleanField(default=False, editable=False)
    expires_at = models.DateTimeField(editable=False)

    def __str__(self) -> str:
        return self.note or "Invitation"
