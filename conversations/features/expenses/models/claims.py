"""Claims, who set each of their fields, their receipts and their trail."""

from decimal import ROUND_HALF_UP, Decimal
from typing import Any, NoReturn, Self

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.urls import reverse
from django.utils import timezone

from conversations.finance.currencies import DECIMALS
from conversations.finance.money import Money
from conversations.models.accounts import Profile
from conversations.models.conversation import Conversation
from conversations.models.message import Message
from conversations.models.stored_file import StoredFile

from .choices import EDITABLE, ON_RECORD, Category, Status
from .reports import Report


def optional_number(meaning: str) -> "models.DecimalField[Decimal | None, Decimal | None]":
    return models.DecimalField(
        max_digits=15, decimal_places=4, null=True, blank=True, help_text=meaning
    )


def rounded(amount: Decimal, currency: str) -> Decimal:
    return amount.quantize(Decimal(1).scaleb(-DECIMALS.get(currency, 2)), ROUND_HALF_UP)


def plain(value: object) -> str:
    return f"{value.normalize():f}" if isinstance(value, Decimal) else str(value or "")


class ClaimQuerySet(models.QuerySet["Claim"]):
    def drafts(self) -> Self:
        return self.filter(status=Status.DRAFT)

    def filed(self) -> Self:
        return self.exclude(status=Status.DRAFT)

    def of_conversation(self, conversation: Conversation) -> Self:
        return self.filter(Q(conversation=conversation) | Q(drafted_in=conversation))

    def on_record(self) -> Self:
        """Those that are the company's business, and so outlive their claimant's account."""
        return self.filter(status__in=ON_RECORD)


class InView(models.Manager["Claim"]):
    def get_queryset(self) -> models.QuerySet["Claim"]:
        return super().get_queryset().filter(set_aside=False)


ClaimManager = InView.from_queryset(ClaimQuerySet)


class Claim(models.Model):
    """A line of a report. Submitting cuts a draft's tie to its conversation, which it outlives."""

    FIELDS = ("category", "amount", "currency", "date", "purpose")
    """Those that it must have."""
    DETAILS = (
        "merchant",
        "rate",
        "quantity",
        "exchange_rate",
        "charged",
        "home_currency",
        "reason",
    )
    ON_CARD = FIELDS + DETAILS
    PURPOSE_LENGTH = 300
    MERCHANT_LENGTH = 100
    DECIMAL_PLACES = 4
    AMOUNT_LIMIT = 10**11

    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="claims"
    )
    owner_name = models.CharField(max_length=150, blank=True, help_text="Outlives the account.")
    report = models.ForeignKey(Report, models.CASCADE, null=True, related_name="claims")
    conversation = models.ForeignKey(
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
    merchant = models.CharField(max_length=MERCHANT_LENGTH, blank=True)
    rate = models.CharField(max_length=60, blank=True, help_text="Names what gives its amount.")
    quantity = optional_number("Of the rate's unit, or else nights.")
    unit_price = optional_number("The rate's, when it was applied.")
    exchange_rate = models.DecimalField(
        max_digits=15, decimal_places=8, null=True, blank=True, help_text="Home for one foreign."
    )
    charged = optional_number("To the card, in the home currency.")
    home_currency = models.CharField(max_length=3, blank=True)
    reason = models.CharField(max_length=PURPOSE_LENGTH, blank=True, help_text="For a breach.")
    breaches = models.TextField(blank=True, help_text="Of the policy, as it was submitted.")
    set_aside = models.BooleanField(
        default=False, db_default=False, help_text="A draft that the branch in view does not have."
    )

    objects = ClaimManager()
    even_set_aside = ClaimQuerySet.as_manager()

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
                condition=Q(status="draft") | Q(conversation=None),
                name="only_drafts_have_a_conversation",
            )
        ]

    def __str__(self) -> str:
        return f"Claim {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("claim", args=[self.pk])

    @property
    def is_editable(self) -> bool:
        return self.status in EDITABLE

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

    def as_card(self) -> dict[str, str]:
        return self.as_text() | {name: plain(getattr(self, name)) for name in self.DETAILS}

    @property
    def is_foreign(self) -> bool:
        return bool(self.currency) and self.home_currency not in {"", self.currency}

    @property
    def payable(self) -> Money | None:
        """In the home currency, if it says how much that is."""
        if self.amount is None:
            return None
        if self.is_foreign and (home := self.charged or self.amount * (self.exchange_rate or 0)):
            return Money(rounded(home, self.home_currency), self.home_currency)
        return Money(self.amount, self.currency)


class ClaimReceipt(models.Model):
    claim = models.ForeignKey(Claim, models.CASCADE, related_name="receipts")
    file = models.OneToOneField(StoredFile, models.CASCADE, related_name="receipt")
    digest = models.CharField(max_length=64, db_index=True, help_text="Of its bytes.")
    likeness = models.CharField(
        max_length=64, blank=True, db_index=True, help_text="A digest of what was read on it."
    )
    preview = models.BinaryField(help_text="A JPEG of our own making.")

    class Meta:
        app_label = "conversations"
        ordering = ["id"]
        default_permissions = ()


@receiver(post_delete, sender=ClaimReceipt)
def delete_its_file(instance: ClaimReceipt, **signal: Any) -> None:
    StoredFile.objects.done().filter(pk=instance.file_id).delete()


class AppendOnly(models.QuerySet["ClaimStep"]):
    def update(self, **fields: Any) -> NoReturn:
        raise TypeError("The trail is only added to.")

    def delete(self) -> NoReturn:
        raise TypeError("The trail is only added to.")


class ClaimStep(models.Model):
    """An entry in the trail. It goes only with its claim."""

    claim = models.ForeignKey(Claim, models.CASCADE, related_name="steps")
    status = models.CharField(max_length=9, choices=Status)
    by = models.CharField(max_length=150, help_text="A username, which outlives its account.")
    at = models.DateTimeField(default=timezone.now)
    note = models.TextField(blank=True, help_text="What was submitted, or why it was rejected.")
    changes = models.JSONField(default=dict, help_text="By field, from what to what.")

    objects = AppendOnly.as_manager()

    class Meta:
        app_label = "conversations"
        ordering = ["id"]
        default_permissions = ()

    def __str__(self) -> str:
        return self.get_status_display()

    def save(self, **options: Any) -> None:
        options["force_insert"] = True
        super().save(**options)

    def delete(self, *arguments: Any, **options: Any) -> NoReturn:
        raise TypeError("The trail is only added to.")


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
