from django.conf import settings
from django.db import models
from django_otp.models import Device, ThrottlingMixin


class Identity(models.Model):
    """Who a user is to the provider. Nothing else ever leads from a sign-in to an account."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    issuer = models.CharField(max_length=255)
    subject = models.CharField(max_length=255)
    # What the provider gave at the last sign-in, and so what it can take away.
    roles = models.JSONField(default=list, editable=False)
    groups = models.JSONField(default=list, editable=False)

    class Meta:
        verbose_name = "linked account"
        constraints = [models.UniqueConstraint(fields=["issuer", "subject"], name="one_identity")]

    def __str__(self) -> str:
        return str(self.user)


class Authenticator(ThrottlingMixin, Device):  # type: ignore[misc]
    """A user's authenticator app. django-otp's own tables would keep recovery codes unhashed."""

    name = confirmed = None  # There is one for a user, and only once it is confirmed.
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    key = models.CharField(max_length=32, help_text="In base 32.")
    last_step = models.BigIntegerField(default=-1, help_text="Of the last code that was accepted.")
    recovery_digests = models.JSONField(default=list)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Two-factor codes of {self.user}"

    def get_throttle_factor(self) -> int:
        """Wrong codes in a row are followed by waits of 1, 2, 4... seconds."""
        return 1
