"""What the provider says of a user. Beyond `iss` and `sub`, any of it may be missing or odd."""

from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import validate_email


@dataclass(frozen=True)
class Claims:
    values: dict[str, Any]

    @property
    def issuer(self) -> str:
        return str(self.values["iss"])

    @property
    def subject(self) -> str:
        return str(self.values["sub"])

    @property
    def name(self) -> str:
        local_part = self._text("email").partition("@")[0]
        return self._text("preferred_username") or local_part or self._text("name")

    @property
    def email(self) -> str:
        """Only ever an address to send notices to."""
        address = self._text("email")
        try:
            validate_email(address)
        except ValidationError:
            return ""
        is_unverified = self.values.get("email_verified") in (False, "false")
        return "" if is_unverified or len(address) > 254 else address

    @property
    def groups(self) -> set[str]:
        named = self._groups_claim()
        listed = named if isinstance(named, list) else [named]
        return {name for name in listed if name and isinstance(name, str)}

    @property
    def is_complete(self) -> bool:
        """Some providers keep these out of the ID token, and give them only when asked."""
        needs_groups = (
            settings.ADVISOR_OIDC_USER_GROUP
            or settings.ADVISOR_OIDC_SHARED_GROUPS
            or any(settings.ADVISOR_OIDC_ROLE_GROUPS.values())
        )
        return bool(self.name) and not (needs_groups and self._groups_claim() is None)

    def _groups_claim(self) -> object:
        """A name with dots is a claim's whole name, or else a path into nested ones."""
        name = settings.ADVISOR_OIDC_GROUPS_CLAIM
        value: object = self.values
        for key in [name] if name in self.values else name.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def _text(self, name: str) -> str:
        value = self.values.get(name)
        return value if isinstance(value, str) else ""
