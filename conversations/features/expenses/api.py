"""The user's expense claims. They are submitted on the page, by the user's own click."""

from typing import Any

from conversations.api.shapes import Request, Shape, answers, newest_page, router_for

from .export import ClaimEntry, claims_of

router = router_for("claims")


class Claims(Shape):
    claims: list[ClaimEntry]
    next: str | None


@router.get("/claims", response=answers({200: Claims}))
def list_claims(request: Request, cursor: str | None = None) -> Any:
    """The newest first, drafts included."""
    page, following = newest_page(claims_of(request.auth), "id", cursor)
    return {
        "claims": [ClaimEntry.of_claim(claim).model_dump() for claim in page],
        "next": following,
    }
