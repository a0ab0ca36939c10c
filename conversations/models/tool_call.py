from django.db import models

from conversations.llm.messages import Call
from conversations.models.message import Message


class ToolCall(models.Model):
    """A call and its result. They are one row, so nothing can keep one without the other."""

    reply = models.ForeignKey(Message, models.CASCADE, related_name="tool_calls")
    round = models.PositiveSmallIntegerField(help_text="Shared by calls that were made together.")
    name = models.CharField(max_length=64)
    arguments = models.TextField(help_text="JSON, as code read it or a model wrote it.")
    origins = models.TextField(blank=True, help_text="Which of the user's figures went where.")
    question = models.TextField(blank=True, help_text="What the user must still say.")
    result = models.TextField(blank=True)
    failed = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Tool call {self.pk}"

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").capitalize()

    def as_call(self) -> Call:
        # An id of our own is always there, is unique, and suits every provider.
        return Call(f"call_{self.pk}", self.name, self.arguments)
