from collections.abc import Mapping

from conversations.errors import Refused
from conversations.text import one_line

CHECK_THE_CLIENT = "Check ADVISOR_OIDC_CLIENT_ID and ADVISOR_OIDC_CLIENT_SECRET."
REMEDIES = {
    "access_denied": "You cancelled, or it does not let you use Advisor.",
    "invalid_client": CHECK_THE_CLIENT,
    "unauthorized_client": CHECK_THE_CLIENT,
    "invalid_scope": "Check ADVISOR_OIDC_SCOPES.",
}


class ProviderError(Refused):
    def __init__(self, what_it_did: str) -> None:
        super().__init__(f"The sign-in provider {what_it_did}")

    @classmethod
    def reported(cls, answer: Mapping[str, object]) -> "ProviderError":
        """From OAuth's `error` and `error_description`."""
        code, detail = str(answer.get("error", "no code")), answer.get("error_description")
        cause = one_line(f"{code}: {detail}" if detail else code, 200)
        return cls(f"refused ({cause}). {REMEDIES.get(code, 'Try again, or tell an admin.')}")
