"""The installation's totals, by the names that they are stored under."""

from datetime import timedelta

from conversations.replies.spending import Cost

from .models import Counter

FIRST_TOKEN_BOUNDS = [
    "0.1",
    "0.25",
    "0.5",
    "1.0",
    "2.5",
    "5.0",
    "10.0",
    "30.0",
    "60.0",
    "120.0",
    "+Inf",
]


def add_cost(cost: Cost) -> None:
    amounts = {"tokens:prompt": cost.prompt_tokens, "tokens:reply": cost.reply_tokens}
    if cost.first_token_after is not None:
        wait = max(cost.first_token_after, timedelta())  # The clock may have been set back.
        bound = next(each for each in FIRST_TOKEN_BOUNDS if wait.total_seconds() <= float(each))
        amounts[f"first_token:{bound}"] = 1
        amounts["first_token:microseconds"] = wait // timedelta(microseconds=1)
    Counter.add(amounts)


def add_outcome(status: str, error_code: str) -> None:
    Counter.add({f"replies:{status}": 1} | ({f"failures:{error_code}": 1} if error_code else {}))
