"""Drawing a record."""

from dataclasses import dataclass
from datetime import timedelta

from django import template

from conversations.memory import POLICIES
from conversations.memory.prompt import DOCUMENTS, FEATURE_NOTES
from conversations.models import PromptRecord

register = template.Library()

COLOURS = 10  # In receipt.css
LABELS = {
    "system": "Instructions",
    "tools": "Tool definitions",
    "facts": "Facts about you",
    "summary": "Summary of earlier turns",
    "window": "Recent messages",
    "new_facts": "Further facts",
    FEATURE_NOTES: "Open cards",
    "recall": "Recalled passages",
    DOCUMENTS: "Passages of documents",
    "question": "Question",
    "rounds": "Tool calls and results",
}


@dataclass(frozen=True)
class Segment:
    label: str
    tokens: int
    colour: str
    x: str
    width: str


@register.filter
def layer_label(name: str) -> str:
    return LABELS[name]


@register.filter
def budget_segments(record: PromptRecord) -> list[Segment]:
    """The model's context from left to right: each layer, what is free, what is held back."""
    held_back = record.reply_reserve + record.margin
    parts = [
        *(
            (layer_label(name), tokens, f"layer-{index % COLOURS}")
            for index, name in enumerate(LABELS)
            if (tokens := record.layer_tokens.get(name)) is not None
        ),
        ("Free", max(record.context_tokens - record.estimated_tokens - held_back, 0), "free"),
        ("Kept for the reply", record.reply_reserve, "reserve"),
        ("Safety margin", record.margin, "margin"),
    ]
    segments, x = [], 0.0
    for label, tokens, colour in parts:
        width = tokens / record.context_tokens
        segments.append(Segment(label, tokens, colour, f"{x:.2%}", f"{width:.2%}"))
        x += width
    return segments


@register.filter
def policy_label(record: PromptRecord) -> str:
    options = dict(record.memory)
    label = POLICIES[options.pop("policy")].label
    limits = ", ".join(f"{value:,}" for value in options.values() if type(value) is int)
    return f"{label} ({limits})" if limits else label


@register.filter
def seconds(duration: timedelta | None) -> str:
    return "—" if duration is None else f"{duration.total_seconds():.2f} s"
