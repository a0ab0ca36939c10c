"""The APIs that can take Ollama's place, by the name that the settings give them."""

from conversations.llm.anthropic import Anthropic
from conversations.llm.hosted import Hosted
from conversations.llm.openai import OpenAI

PROVIDERS: dict[str, type[Hosted]] = {
    "openai": OpenAI,
    "anthropic": Anthropic,
}
