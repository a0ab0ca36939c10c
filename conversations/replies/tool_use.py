"""The tools of one reply: code's own calls first, and then the model's while they lead anywhere."""

from conversations.llm.messages import Call, ChatMessage
from conversations.memory import Prompt, Situation
from conversations.models import Message, ToolCall
from conversations.replies.history import rounds_of
from conversations.replies.tool_rounds import MAX_ROUNDS, carry_out, report_of, run_round
from conversations.replies.words import words_of
from conversations.tools.registry import tools_of
from conversations.tools.tool import Context

# The first failure goes back to the model, which may correct it.
FAILED_ROUNDS = 2
NO_ANSWER = "I could not work that out. Could you put it another way?"


class ToolUse:
    def __init__(self, reply: Message, prompt: Prompt) -> None:
        self.reply, self.words = reply, words_of(prompt)
        self.rounds: list[list[ToolCall]] = []
        self.preface = ""
        self.is_over = False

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
        if proposals:
            self.rounds.append(carry_out(self.reply, 0, proposals, situation))
            self.preface = proposals[0].preface

    def answer(self, calls: list[Call], situation: Situation) -> None:
        if made := run_round(self.reply, len(self.rounds), calls, situation, self.words):
            self.rounds.append(made)
        failures = sum(any(call.failed for call in together) for together in self.rounds)
        is_stuck = not made or failures >= FAILED_ROUNDS or any(call.question for call in made)
        self.is_over = is_stuck or len(self.rounds) >= MAX_ROUNDS

    def report(self) -> str:
        """Code's whole reply to its own calls, unless the user also wants advice."""
        if self.words.wants_talk and not any(call.question for call in self.calls):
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
