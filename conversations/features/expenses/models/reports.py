"""Reports, and what people are told of them."""

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from conversations.models.conversation import Conversation

from .choices import EDITABLE, Status


class Report(models.Model):
    """Claims that are submitted together. Its status follows from theirs."""

    TITLE_LENGTH = 100
    MOST_CLAIMS = 100

    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="reports"
    )
    owner_name = models.CharField(max_length=150, blank=True, help_text="Outlives the account.")
    title = models.CharField(max_length=TITLE_LENGTH, blank=True)
    conversation = models.OneToOneField(
        Conversation,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="+",
        help_text="Whose drafts it gathers, until it is submitted.",
    )
    status = models.CharField(max_length=9, choices=Status, default=Status.DRAFT, db_index=True)
    revision = models.PositiveIntegerField(default=0, help_text="Rises with each claim's step.")
    changed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        app_label = "conversations"
        ordering = ["-id"]
        default_permissions = ()

    def __str__(self) -> str:
        return f"Report {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("report", args=[self.pk])

    @property
    def is_editable(self) -> bool:
        return self.status in EDITABLE

    @property
    def claimant(self) -> str:
        return self.owner.get_username() if self.owner else self.owner_name


class Notice(models.Model):
    """It holds none of a claim's words, since mail is not private."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="notices")
    report = models.ForeignKey(Report, models.CASCADE, related_name="notices")
    text = models.CharField(max_length=300)
    at = models.DateTimeField(default=timezone.now)
    is_seen = models.BooleanField(default=False)
    mail_due_at = models.DateTimeField(null=True, blank=True, db_index=True)

    class Meta:
        app_label = "conversations"
        ordering = ["-id"]
        default_permissions = ()

    def get_absolute_url(self) -> str:
        route = "report" if self.user_id == self.report.owner_id else "review_report"
        return reverse(route, args=[self.report_id])
