"""Running the tools that a model has called."""

import logging
import re

from django.db import transaction
from pydantic import ValidationError

from conversations.llm.messages import Call
from conversations.memory import Situation
from conversations.memory.counters import TokenCounter
from conversations.models import Message
from conversations.recall import forgetting
from conversations.replies import lifecycle
from conversations.text import storable
from conversations.tools.registry import tools_of
from conversations.tools.tool import Context, ToolError

logger = logging.getLogger(__name__)

MAX_ROUNDS = 5
CALLS_PER_ROUND = 6
ARGUMENT_CHARACTERS = 4000
RESULT_TOKENS = 500
CUT_NOTE = "\n[The result was cut short here, as it is too long. Ask for less.]"


def run_round(reply: Message, number: int, calls: list[Call], situation: Situation) -> None:
    calls = calls[:CALLS_PER_ROUND]
    # Half of the room is left for the calls themselves and for later rounds.
    tokens = min(RESULT_TOKENS, situation.room() // (2 * len(calls)))
    for call in calls:
        # The effect, the call and its result are stored together, and only by the claim's holder.
        with transaction.atomic():
            forgetting.lock(reply.conversation)
            lifecycle.write(reply, content=reply.content)
            row = reply.tool_calls.create(
                round=number,
                name=re.sub(r"[^\w-]", "_", call.name, flags=re.ASCII)[:64] or "_",
                arguments=storable(call.arguments)[:ARGUMENT_CHARACTERS],
            )
            try:
                result = _run(Context(reply.conversation, row, situation.today))
            except ToolError as error:
                result, row.failed = f"Error: {error}", True
            row.result = _capped(storable(result), tokens, situation.budget.count)
            row.save()


def _run(context: Context) -> str:
    call, tools = context.call, tools_of(context.conversation.assistant)
    if call.name not in tools:
        raise ToolError(f"There is no tool {call.name}. Use one of: {', '.join(tools)}.")
    if len(call.arguments) == ARGUMENT_CHARACTERS:
        raise ToolError(f"Keep the arguments under {ARGUMENT_CHARACTERS:,} characters.")
    try:
        with transaction.atomic():
            return tools[call.name].model_validate_json(call.arguments or "{}").run(context)
    except ValidationError as error:
        faults = [
            f"{'.'.join(map(str, e['loc'])) or 'arguments'}: {e['msg']}" for e in error.errors()
        ]
        raise ToolError("; ".join(faults).replace("Value error, ", "")) from None
    except ToolError:
        raise
    except Exception as error:
        # Without its text or traceback, which may quote the arguments.
        logger.error("tool=%s failed=%s", call.name, type(error).__name__)
        raise ToolError("The tool failed, and changed nothing. Tell the user so.") from None


def _capped(result: str, tokens: int, count: TokenCounter) -> str:
    if count(result) <= tokens:
        return result
    while result and (cost := count(result + CUT_NOTE)) > tokens:
        result = result[: int(len(result) * min(tokens / cost, 0.95))]
    # A line that is cut in a figure would give another figure.
    return (result.rpartition("\n")[0] or result) + CUT_NOTE
