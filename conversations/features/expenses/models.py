"""Claims, who set each of their fields, and the policy that they are checked against."""

from decimal import Decimal
from typing import Any, Self

from django.conf import settings
from django.core.validators import MinValueValidator
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from conversations.finance.currencies import DECIMALS
from conversations.finance.money import Money
from conversations.models.accounts import Profile
from conversations.models.conversation import Conversation
from conversations.models.message import Message


class Category(models.TextChoices):
    TRANSPORT = "transport"
    LODGING = "lodging"
    MEALS = "meals"
    SUPPLIES = "supplies"
    OTHER = "other"


class Status(models.TextChoices):
    DRAFT = "draft"
    SUBMITTED = "submitted"
    APPROVED = "approved"
    REJECTED = "rejected"
    PAID = "paid"
    WITHDRAWN = "withdrawn"


class ClaimQuerySet(models.QuerySet["Claim"]):
    def drafts(self) -> Self:
        return self.filter(status=Status.DRAFT)

    def filed(self) -> Self:
        return self.exclude(status=Status.DRAFT)

    def of_conversation(self, conversation: Conversation) -> Self:
        return self.filter(Q(conversation=conversation) | Q(drafted_in=conversation))

    def on_record(self) -> Self:
        """Those that are the company's business, and so outlive their claimant's account."""
        return self.filter(status__in=[Status.SUBMITTED, Status.APPROVED, Status.PAID])


class Claim(models.Model):
    """A draft belongs to a conversation. Submitting cuts that tie, so the claim outlives it."""

    FIELDS = ("category", "amount", "currency", "date", "purpose")
    PURPOSE_LENGTH = 300
    DECIMAL_PLACES = 4
    AMOUNT_LIMIT = 10**11

    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="claims"
    )
    owner_name = models.CharField(max_length=150, blank=True, help_text="Outlives the account.")
    conversation = models.OneToOneField(
        Conversation, models.CASCADE, null=True, blank=True, related_name="+"
    )
    drafted_in = models.ForeignKey(
        Conversation, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    filled_by = models.ManyToManyField(Message, related_name="+", blank=True)
    status = models.CharField(max_length=9, choices=Status, default=Status.DRAFT)
    revision = models.PositiveIntegerField(default=0, help_text="Rises with each step.")
    category = models.CharField(max_length=20, choices=Category, blank=True)
    amount = models.DecimalField(
        max_digits=15, decimal_places=DECIMAL_PLACES, null=True, blank=True
    )
    currency = models.CharField(max_length=3, blank=True)
    date = models.DateField(null=True, blank=True)
    purpose = models.CharField(max_length=PURPOSE_LENGTH, blank=True)

    objects = ClaimQuerySet.as_manager()

    class Meta:
        app_label = "conversations"
        ordering = ["-id"]
        default_permissions = ["view"]
        permissions = [
            ("decide_claim", "Can approve or reject claims"),
            ("pay_claim", "Can mark claims as paid"),
        ]
        constraints = [
            models.CheckConstraint(
                condition=Q(status="draft", conversation__isnull=False)
                | ~Q(status="draft") & Q(conversation=None),
                name="only_drafts_have_a_conversation",
            )
        ]

    def __str__(self) -> str:
        return f"Claim {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("claim", args=[self.pk])

    @property
    def is_editable(self) -> bool:
        return self.status in (Status.DRAFT, Status.REJECTED, Status.WITHDRAWN)

    @property
    def claimant(self) -> str:
        return self.owner.get_username() if self.owner else self.owner_name

    @property
    def profile(self) -> Profile:
        return Profile.of(self.owner_id) if self.owner_id else Profile()

    @property
    def figure(self) -> str:
        """The amount with its currency's decimals, or with more rather than rounded."""
        if self.amount is None:
            return ""
        usual = f"{self.amount:.{DECIMALS.get(self.currency, 2)}f}"
        return usual if Decimal(usual) == self.amount else f"{self.amount.normalize():f}"

    def as_text(self) -> dict[str, str]:
        written = {name: str(getattr(self, name) or "") for name in self.FIELDS}
        return written | {"amount": self.figure}


class ClaimStep(models.Model):
    claim = models.ForeignKey(Claim, models.CASCADE, related_name="steps")
    status = models.CharField(max_length=9, choices=Status)
    by = models.CharField(max_length=150, help_text="A username, which outlives its account.")
    at = models.DateTimeField(default=timezone.now)
    note = models.TextField(blank=True, help_text="What was submitted, or why it was rejected.")

    class Meta:
        app_label = "conversations"
        ordering = ["id"]
        default_permissions = ()

    def __str__(self) -> str:
        return self.get_status_display()


class FieldEntryQuerySet(models.QuerySet["FieldEntry"]):
    def current(self) -> Self:
        """Without those from a message that has since been edited."""
        return self.filter(source__replaced_at=None)


class FieldEntry(models.Model):
    """What one message, or the user's own hand, put in one field of a claim's card."""

    claim = models.ForeignKey(Claim, models.CASCADE, related_name="entries")
    field = models.CharField(max_length=20)
    source = models.ForeignKey(
        Message, models.CASCADE, null=True, blank=True, related_name="+", help_text="Or typed."
    )
    text = models.TextField(blank=True, help_text="The value, or what was typed if it is unclear.")
    problem = models.TextField(blank=True, help_text="Why it is unclear.")
    said_at = models.DateTimeField()

    objects = FieldEntryQuerySet.as_manager()

    class Meta:
        app_label = "conversations"
        default_permissions = ()

    @property
    def is_typed(self) -> bool:
        return self.source_id is None

    @property
    def value(self) -> Any:
        column: Any = Claim._meta.get_field(self.field)
        if self.problem or not self.text:
            return column.get_default()
        return column.to_python(self.text)


def currency_choices() -> dict[str, str]:
    return {code: code for code in sorted(DECIMALS)}


class ExpensePolicy(models.Model):
    """What a claim is checked against. There is one row."""

    max_age_days = models.PositiveSmallIntegerField("oldest expense, in days", default=90)
    allows_future_dates = models.BooleanField(default=False)
    warns_of_duplicates = models.BooleanField(
        default=True, help_text="Another claim by the same person, with the same date and amount."
    )

    class Meta:
        app_label = "conversations"
        verbose_name_plural = "expense policy"

    def __str__(self) -> str:
        return "Expense policy"

    @classmethod
    def current(cls) -> "ExpensePolicy":
        return cls.objects.first() or cls()


class ExpenseLimit(models.Model):
    """The most for one claim. A category has no limit in a currency that has no row."""

    policy = models.ForeignKey(ExpensePolicy, models.CASCADE, related_name="limits")
    category = models.CharField(max_length=20, choices=Category)
    currency = models.CharField(max_length=3, choices=currency_choices)
    amount = models.DecimalField(max_digits=13, decimal_places=2, validators=[MinValueValidator(0)])

    class Meta:
        app_label = "conversations"
        ordering = ["currency", "category"]
        constraints = [models.UniqueConstraint(fields=["category", "currency"], name="one_limit")]

    def __str__(self) -> str:
        return str(Money(self.amount, self.currency))
