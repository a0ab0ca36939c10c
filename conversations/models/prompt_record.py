from django.db import models
from django.utils import timezone

from conversations.models.accounts import digest_of
from conversations.models.message import Message


class SystemPrompt(models.Model):
    """Each wording that an assistant's prompt or tools have had, stored once for all records."""

    digest = models.CharField(primary_key=True, max_length=64)
    text = models.TextField()

    @classmethod
    def of(cls, text: str) -> "SystemPrompt":
        return cls.objects.get_or_create(digest=digest_of(text), defaults={"text": text})[0]


class PromptRecord(models.Model):
    """What a reply's model was sent. It points into history, and copies none of that.

    Routes and `Message.receipt` call it a receipt.
    """

    reply = models.OneToOneField(Message, models.CASCADE, primary_key=True, related_name="receipt")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    model = models.CharField(max_length=200)
    memory = models.JSONField()
    system_prompt = models.ForeignKey(SystemPrompt, models.PROTECT, related_name="+")
    tools = models.ForeignKey(SystemPrompt, models.PROTECT, null=True, related_name="+")
    feature_notes = models.TextField(
        blank=True, db_column="open_work", help_text="A copy, as it changes outside history."
    )
    rounds = models.PositiveSmallIntegerField(default=0, help_text="Of the reply's own calls.")
    today = models.DateField(null=True, help_text="Where the user was.")
    first_turn = models.PositiveIntegerField(help_text="Where the window began.")
    window_messages = models.PositiveIntegerField()
    sources = models.JSONField(default=dict, help_text="The ids behind each layer of notes.")
    batches = models.JSONField(
        null=True,
        help_text="Of recalled passages. Null in the layout that had all notes before the tools.",
    )
    cuts = models.JSONField(default=dict, help_text="The length that each long turn was cut to.")

    context_tokens = models.PositiveIntegerField()
    reply_reserve = models.PositiveIntegerField()
    margin = models.PositiveIntegerField()
    layer_tokens = models.JSONField(help_text="The estimate for each layer of the prompt.")
    prompt_tokens = models.PositiveIntegerField(null=True, help_text="As the server counted.")
    reply_tokens = models.PositiveIntegerField(null=True)

    queued_for = models.DurationField()
    first_token_after = models.DurationField(null=True)
    finished_after = models.DurationField(null=True)

    summarised = models.BooleanField(default=False, help_text="The summary has caught up since.")

    class Meta:
        db_table = "conversations_receipt"

    @property
    def estimated_tokens(self) -> int:
        return int(sum(self.layer_tokens.values()))
