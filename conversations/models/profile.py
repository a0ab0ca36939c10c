from datetime import date, datetime
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import models
from django.utils import timezone


class Profile(models.Model):
    """A user's choices. There is no row until they have made one."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+"
    )
    remembers = models.BooleanField(default=True, help_text="Long-term memory is on.")
    switched = models.BooleanField(default=False, help_text="They have used the memory switch.")
    time_zone = models.CharField(max_length=64, blank=True, help_text="An IANA name, or empty.")

    def __str__(self) -> str:
        return f"Profile {self.pk}"

    @classmethod
    def of(cls, user_id: int) -> "Profile":
        return cls.objects.filter(pk=user_id).first() or cls(user_id=user_id)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone or settings.TIME_ZONE)

    def day_of(self, moment: datetime) -> date:
        return moment.astimezone(self.zone).date()

    def today(self) -> date:
        return self.day_of(timezone.now())
