"""The tools of one reply: code's own calls first, and then the model's while they lead anywhere."""

import logging
import re
from functools import lru_cache

from django.db import transaction
from pydantic import ValidationError

from conversations import locks
from conversations.inference import embedding
from conversations.intent.words import Words
from conversations.llm.errors import ModelError
from conversations.llm.messages import Call, ChatMessage
from conversations.memory import Prompt, Situation
from conversations.memory.budget import TokenCounter
from conversations.memory.stored.past import rounds_of
from conversations.memory.stored.search import EMBED_SECONDS, QUESTION_CHARACTERS
from conversations.models import Message, ToolCall
from conversations.replies import lifecycle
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
# The first failure goes back to the model, which may correct it.
FAILED_ROUNDS = 2
NO_ANSWER = "I could not work that out. Could you put it another way?"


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
        # The effect, the call and its result are stored together, and only by the lease's holder.
        with transaction.atomic():
            locks.on_conversation(reply.conversation)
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


def words_of(prompt: Prompt) -> Words:
    window = [message for turn in prompt.turns for message in turn.messages]
    facts = sorted(prompt.facts + prompt.new_facts, key=lambda fact: (fact.day, fact.id))
    passages = [excerpt for excerpt in sorted(prompt.recall) if excerpt.role == "user"]
    return Words(
        prompt.question,
        earlier=[message.content for message in reversed(window) if message.role == "user"],
        facts=[f"{fact.subject}: {fact.value}" for fact in reversed(facts)],
        recalled=[excerpt.text for excerpt in reversed(passages)],
        today=prompt.today,
        nearest=_nearest,
    )


def _nearest(text: str, examples: dict[str, str]) -> str | None:
    if not (model := embedding.embedder()):
        return None
    try:
        [vector] = embedding.embed(model, [text[:QUESTION_CHARACTERS]], "query", EMBED_SECONDS)
        return max(examples, key=lambda name: (_vectors(model, examples[name]) @ vector).max())
    except ModelError as error:
        logger.warning("intent=words_only embedding failed=%s", error.code)
        return None


@lru_cache(maxsize=32)
def _vectors(model: str, examples: str) -> embedding.Vectors:
    return embedding.embed(model, examples.splitlines(), "query", EMBED_SECONDS)


class ToolUse:
    def __init__(self, reply: Message, prompt: Prompt) -> None:
        self.reply, self.words = reply, words_of(prompt)
        self.quotes_a_file = bool(prompt.quotations)
        self.rounds: list[list[ToolCall]] = []
        self.preface = ""
        self.is_over = False
        self.is_answered = False

    @property
    def calls(self) -> list[ToolCall]:
        return [call for together in self.rounds for call in together]

    @property
    def messages(self) -> tuple[ChatMessage, ...]:
        return tuple(rounds_of(self.calls))

    def begin(self, situation: Situation) -> None:
        tools = tools_of(self.reply.conversation.assistant)
        proposals = [
            proposal
            for propose in dict.fromkeys(tool.propose for tool in tools.values())
            for proposal in propose(self.reply, self.words)
            if proposal.name in tools
        ]
        if whole := [proposal for proposal in proposals if proposal.is_whole_answer]:
            proposals, self.is_answered = whole, True
        if proposals:
            self.rounds.append(carry_out(self.reply, 0, proposals, situation))
            self.preface = proposals[0].preface

    def answer(self, calls: list[Call], situation: Situation) -> None:
        if self.quotes_a_file:  # Its text may be what asked for them.
            self.is_over = True
            return
        if made := run_round(self.reply, len(self.rounds), calls, situation, self.words):
            self.rounds.append(made)
        failures = sum(any(call.failed for call in together) for together in self.rounds)
        is_stuck = not made or failures >= FAILED_ROUNDS or any(call.question for call in made)
        self.is_over = is_stuck or len(self.rounds) >= MAX_ROUNDS

    def report(self) -> str:
        """Code's whole reply to its own calls, unless the user also wants advice."""
        is_settled = self.is_answered or any(call.question for call in self.calls)
        if self.words.wants_talk and not is_settled:
            return ""
        reports = [report_of(self._context(call)) for call in self.calls]
        return "\n\n".join(reports) if all(reports) else ""

    def last_resort(self) -> str:
        """For a model that has nothing to say after its calls."""
        call = next((call for call in reversed(self.calls) if not call.failed), None)
        if call is None:
            return NO_ANSWER
        return report_of(self._context(call)) or call.result.partition("\n")[0] or NO_ANSWER

    def _context(self, call: ToolCall) -> Context:
        return Context(self.reply.conversation, call, self.words.today)
