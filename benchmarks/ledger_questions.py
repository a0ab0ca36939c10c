"""How long a question over a large ledger takes, from reading its words to the stored reply."""

import argparse
import random
import time
from datetime import timedelta
from decimal import Decimal
from statistics import median

from django.utils import timezone

from benchmarks.answers.statement import CASUAL
from benchmarks.sandbox import add_postgres_option, sandbox

YEARS, SMALL_SHOPS, REPEATS = 5, 2000, 7
QUESTIONS = [
    "How much did I spend on coffee in March?",
    "Why was May dearer than April?",
    "Which subscriptions do I have?",
    "Where did my money go last year?",
    "Compare this year with last year",
    "When did I last pay Shell?",
    "How much have I spent at Starbucks?",
    "How much have I spent on groceries?",
    "How much have I spent on llamas?",
    "How much have I spent in total?",
    "How much did I save in all?",
    "What is my average monthly spending?",
    "Who are my top merchants?",
    "What are my biggest spending categories?",
    "What was my largest purchase?",
    "How does compound interest work?",
]


def fill(owner_id: int, count: int) -> None:
    from conversations.features.ledger.reading.statement import Reading, Row
    from conversations.features.ledger.storing import importing

    chance, today = random.Random(0), timezone.localdate()
    chains = [text for text, *_ in CASUAL.values()]
    shops = ["".join(chance.choices("ABDEGIKLMNORSTU", k=9)) for _ in range(SMALL_SHOPS)]
    rows = [
        Row(
            today - timedelta(n * YEARS * 365 // count),
            Decimal(-chance.randint(100, 9000)) / 100,
            "USD",
            chance.choice(chains if n % 3 else shops).format(n=chance.randint(1000, 1099)),
            "",
        )
        for n in range(count)
    ]
    importing.store(owner_id, Reading(rows, layout="plain"), "large.csv", account="Checking")


def measure(count: int) -> None:
    from django.contrib.auth.models import User

    from conversations.memory import policies
    from conversations.memory.stored.prompts import budget_for, situation_for
    from conversations.models import Message
    from conversations.replies import figures, lifecycle
    from conversations.replies.tool_use import ToolUse
    from conversations.services import conversations

    user = User.objects.create(username="asker")
    fill(user.pk, count)
    print("| Question | Median ms | Of this process's CPU |\n|---|---|---|")
    for question in QUESTIONS:
        seconds, worked = [], []
        for _ in range(REPEATS):
            conversation = conversations.start(user)
            reply = conversation.messages.create(
                role=Message.Role.ASSISTANT, turn=1, status=Message.Status.STREAMING
            )
            situation = situation_for(conversation, 1, question, budget_for(8192), with_tools=False)
            tools = ToolUse(reply, policies.build(conversation.policy, situation))
            began, used = time.perf_counter(), time.process_time()
            tools.begin(situation)
            reply.content = tools.report()
            figures.record(reply)
            lifecycle.write(reply, content=reply.content)
            seconds.append(time.perf_counter() - began)
            worked.append(time.process_time() - used)
        remark = "" if tools.calls else " (not for the ledger)"
        print(
            f"| {question}{remark} | {median(seconds) * 1000:.0f} | {median(worked) * 1000:.0f} |"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.ledger_questions")
    parser.add_argument("--rows", type=int, default=100_000)
    add_postgres_option(parser)
    options = parser.parse_args()
    with sandbox(database_url=options.postgres):
        measure(options.rows)
