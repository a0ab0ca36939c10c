"""Knowing a text again without keeping it."""

from conversations.models.accounts import digest_of
from conversations.text import storable


def squeezed(text: str) -> str:
    """Clients trim and reflow what they resend."""
    return "".join(storable(text).split())


def digest(owner_id: int, role: str, text: str) -> str:
    """Empty for a blank text."""
    text = squeezed(text)
    return text and digest_of(f"{owner_id}:{role}:{text}")[:32]
