from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from conversations.memory import DEFAULT_POLICY, POLICIES


def policy_choices() -> dict[str, str]:
    return {name: policy.label for name, policy in POLICIES.items()}


def default_policy() -> str:
    return DEFAULT_POLICY


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


class Assistant(models.Model):
    DEFAULT_SLUG = "finance"

    slug = models.SlugField(unique=True, help_text="Its name in the API.")
    name = models.CharField(max_length=80)
    description = models.CharField(max_length=200, blank=True)
    openers = models.TextField(blank=True, help_text="Example first messages, one a line.")
    system_prompt = models.TextField()
    model = models.CharField(
        max_length=200,
        blank=True,
        help_text="An Ollama name or hf:OWNER/NAME. Leave empty to use ADVISOR_MODEL.",
    )
    other_models = models.TextField(
        blank=True,
        help_text="Models that users may pick instead, one a line. Each is downloaded.",
    )
    temperature = models.FloatField(
        default=0.7, validators=[MinValueValidator(0), MaxValueValidator(2)]
    )
    thinking = models.BooleanField(
        default=False, help_text="Let a model that can reason do so first. Replies start later."
    )
    default_memory = models.CharField(max_length=30, choices=policy_choices, default=default_policy)
    tools = models.JSONField(default=list, blank=True, help_text="The names of its tools.")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    @property
    def wanted_model(self) -> str:
        return self.model or settings.ADVISOR_MODEL

    @property
    def allowed_models(self) -> list[str]:
        """Its own first."""
        return list(dict.fromkeys([self.wanted_model, *_lines(self.other_models)]))

    def model_for(self, picked: str) -> str:
        """A pick counts only while it is allowed."""
        return picked if picked in self.allowed_models else self.wanted_model

    @property
    def opener_list(self) -> list[str]:
        return _lines(self.openers)
