"""Running the calls that code has proposed or a model has made."""

import logging
import re

from django.db import transaction
from pydantic import ValidationError

from conversations.intent.words import Words
from conversations.llm.messages import Call
from conversations.memory import Situation
from conversations.memory.counters import TokenCounter
from conversations.models import Message, ToolCall
from conversations.recall import forgetting
from conversations.replies import lifecycle
from conversations.replies.words import words_of
from conversations.text import storable
from conversations.tools.registry import tools_of
from conversations.tools.tool import Context, Proposal, ToolError

logger = logging.getLogger(__name__)

MAX_ROUNDS = 5
CALLS_PER_ROUND = 6
ARGUMENT_CHARACTERS = 4000
RESULT_TOKENS = 500
CUT_NOTE = "\n[The result was cut short here, as it is too long. Ask for less.]"
ERROR = "Error: "


def run_round(
    reply: Message, number: int, calls: list[Call], situation: Situation, words: Words | None = None
) -> list[ToolCall]:
    """A model's calls, held against the user's words. One that was made before is left out."""
    words = words or words_of(reply.conversation.policy.build(situation))
    made = set(reply.tool_calls.values_list("name", "arguments"))
    proposals = dict.fromkeys(_checked(call, reply, words) for call in calls[:CALLS_PER_ROUND])
    new = [each for each in proposals if (each.name, each.arguments) not in made]
    return carry_out(reply, number, new, situation)


def carry_out(
    reply: Message, number: int, proposals: list[Proposal], situation: Situation
) -> list[ToolCall]:
    rows = []
    for proposal in proposals:
        # Half of the room is left for the calls themselves and for later rounds.
        tokens = min(RESULT_TOKENS, situation.room() // (2 * len(proposals)))
        # The effect, the call and its result are stored together, and only by the claim's holder.
        with transaction.atomic():
            forgetting.lock(reply.conversation)
            lifecycle.write(reply, content=reply.content)
            row = reply.tool_calls.create(
                round=number,
                name=proposal.name,
                arguments=proposal.arguments,
                origins=proposal.origins,
                question=proposal.question,
            )
            try:
                context = Context(reply.conversation, row, situation.today)
                result = _run(context) if proposal.runs else "Nothing was done."
            except ToolError as error:
                result, row.failed = f"{ERROR}{error}", True
            if row.question:
                result += f"\nPut this to the user, and guess nothing: {row.question}"
            row.result = _capped(storable(result), tokens, situation.budget.count)
            row.save()
        rows.append(row)
    return rows


def report_of(context: Context) -> str:
    """What code would tell the user of a call. Empty where that is better left to a model."""
    call = context.call
    if call.question or call.failed:
        return call.question or call.result.removeprefix(ERROR)
    tool = tools_of(context.conversation.assistant)[call.name]
    return tool.model_validate_json(call.arguments or "{}").report(context)


def _checked(call: Call, reply: Message, words: Words) -> Proposal:
    name = re.sub(r"[^\w-]", "_", call.name, flags=re.ASCII)[:64] or "_"
    written = Proposal(name, storable(call.arguments)[:ARGUMENT_CHARACTERS])
    try:
        tool = tools_of(reply.conversation.assistant)[name].model_validate_json(written.arguments)
    except (KeyError, ValidationError):
        return written  # Running it says what is wrong.
    return tool.checked(reply, words) or written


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
