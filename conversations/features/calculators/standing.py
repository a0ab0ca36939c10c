"""What the other features know of a user's money."""

from conversations.finance.standing import Standing
from conversations.seam import features


def standing_of(owner_id: int, *, with_facts: bool) -> Standing:
    told = (feature.standing(owner_id, with_facts=with_facts) for feature in features())
    return next(filter(None, told), Standing())
