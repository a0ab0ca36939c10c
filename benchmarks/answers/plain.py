"""The plain way: native tool calls, run as the model gives them, and the last 20 messages.

Its prompts and schemas are fixed in plain.json. It shares only what a tool does once called.
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import httpx
from django.conf import settings
from django.utils import timezone
from pydantic import ValidationError

from benchmarks.answers.cases import Case, Draft, acknowledged
from benchmarks.answers.outcome import Outcome, Turn
from benchmarks.answers.proxy import PATIENCE_SECONDS
from conversations.features.calculators.kinds import CALCULATORS
from conversations.features.calculators.kinds.calculator import Unworkable
from conversations.features.expenses.forms import fill
from conversations.features.expenses.models import Claim
from conversations.llm.ollama import local_name

ASSISTANTS = json.loads(Path(__file__).with_name("plain.json").read_text())
CONTEXT_TOKENS = 8192
MAX_ROUNDS = 5
WINDOW = 20


def play(case: Case, clock: Callable[[], float]) -> Outcome:
    chat, turns = Chat(case), []
    for text in case.say:
        began = clock()
        turns.append(turn := chat.answer(text))
        turn.seconds = clock() - began
    return Outcome(turns)


class Chat:
    def __init__(self, case: Case) -> None:
        self.assistant = ASSISTANTS[case.assistant]
        self.messages: list[dict[str, Any]] = [
            message for texts in case.earlier for message in acknowledged(texts)
        ]
        self.claim = Claim()

    def answer(self, text: str) -> Turn:
        self.messages.append({"role": "user", "content": text})
        turn = Turn()
        for rounds in range(MAX_ROUNDS + 1):
            message = self._ask()
            turn.reply += message["content"]
            calls = [call["function"] for call in message["tool_calls"]]
            if calls and rounds == MAX_ROUNDS:
                turn.failure = "endless calls"
                break
            self.messages.append(message)
            if not calls:
                turn.failure = "" if turn.reply.strip() else "empty"
                break
            for call in calls:
                result = self._run(call["name"], call["arguments"] or {}, turn)
                self.messages.append({"role": "tool", "tool_name": call["name"], "content": result})
        turn.drafts = [Draft.model_validate(self.claim, from_attributes=True)]
        return turn

    def _ask(self) -> dict[str, Any]:
        system = {"role": "system", "content": self.assistant["system"]}
        body = {
            "model": local_name(settings.ADVISOR_MODEL),
            "messages": [system, *self.messages[-WINDOW:]],
            "tools": [{"type": "function", "function": tool} for tool in self.assistant["tools"]],
            "think": False,
            "truncate": False,
            "shift": False,
            "options": {
                "num_ctx": CONTEXT_TOKENS,
                "num_predict": settings.ADVISOR_REPLY_TOKENS,
                "temperature": self.assistant["temperature"],
            },
        }
        url = f"{settings.OLLAMA_URL}/api/chat"
        response = httpx.post(url, json=body, timeout=PATIENCE_SECONDS, trust_env=False)
        lines = response.raise_for_status().content.splitlines()
        parts = [json.loads(line).get("message", {}) for line in lines]
        return {
            "role": "assistant",
            "content": "".join(part.get("content", "") for part in parts),
            "tool_calls": [call for part in parts for call in part.get("tool_calls", [])],
        }

    def _run(self, name: str, arguments: dict[str, Any], turn: Turn) -> str:
        if name not in [tool["name"] for tool in self.assistant["tools"]]:
            return f"Error: There is no tool {name}."
        if name == "find_claims":
            return "The user has submitted no claims."
        if name == "draft_claim":
            return self._draft({field: str(text) for field, text in arguments.items() if text})
        try:
            calculator = CALCULATORS[name].model_validate(arguments)
            result = calculator.calculate()
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
            return f"Error: {'; '.join(faults)}"
        except Unworkable as reason:
            return f"Error: {reason}"
        turn.cards.append({"kind": name, **calculator.as_stored()})
        return result.in_brief()

    def _draft(self, written: dict[str, str]) -> str:
        unclear = fill(self.claim, written, timezone.localdate())
        fields = self.claim.as_text()
        lines = [f"Draft claim, not submitted: {', '.join(filter(None, fields.values()))}"]
        lines += [f"Ask about the {name}: {why}" for name, why in unclear.items()]
        if missing := [name for name, text in fields.items() if not text and name not in unclear]:
            lines.append(f"Ask for: {', '.join(missing)}.")
        return "\n".join(lines)
