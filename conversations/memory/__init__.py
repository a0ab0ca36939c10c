"""What the model is sent, and why.

A policy makes a prompt as a pure function of history and a token budget. Only `stored` uses Django:
it keeps facts, summaries and the index, and `stored.prompts` is where a conversation comes in.
"""

from conversations.memory.budget import Budget, QuestionTooLong
from conversations.memory.layered import Layered
from conversations.memory.policies import DEFAULT_POLICY, POLICIES, AnyPolicy, parse_policy
from conversations.memory.policy import Past, Policy, Situation
from conversations.memory.prompt import Prompt, Turn
from conversations.memory.windows import MessageWindow, TokenWindow

__all__ = [
    "DEFAULT_POLICY",
    "POLICIES",
    "AnyPolicy",
    "Budget",
    "Layered",
    "MessageWindow",
    "Past",
    "Policy",
    "Prompt",
    "QuestionTooLong",
    "Situation",
    "TokenWindow",
    "Turn",
    "parse_policy",
]
