from conversations.replies.spending import Cost
from conversations.seam import Feature

from . import allowances, counting
from .models import DailyUse


class Usage(Feature):
    urls = "conversations.features.usage.pages"
    slots = {"account": "usage/account.html"}

    def admit(self, user_id: int) -> None:
        allowances.admit(user_id)

    def may_begin(self, user_id: int) -> bool:
        return allowances.has_room_for_another(user_id)

    def spent(self, cost: Cost) -> None:
        DailyUse.add(cost.user_id, cost.prompt_tokens, cost.reply_tokens)
        counting.add_cost(cost)

    def ended(self, status: str, error_code: str) -> None:
        counting.add_outcome(status, error_code)


FEATURE = Usage()
