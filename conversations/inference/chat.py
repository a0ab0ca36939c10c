"""The model that answers for an assistant. Replies, warming, chores and pages all ask here."""

from functools import cached_property

from conversations.inference.clients import chat_client
from conversations.llm.client import Client
from conversations.llm.errors import ModelMissing
from conversations.llm.messages import ModelInfo
from conversations.models import Assistant, Conversation, ModelStatus


class ChatModel:
    def __init__(self, assistant: Assistant, picked: str = "") -> None:
        self._wanted = assistant.model_for(picked)
        self._row = ModelStatus.objects.filter(name=self._wanted)

    @classmethod
    def of(cls, conversation: Conversation) -> "ChatModel":
        return cls(conversation.assistant, conversation.model)

    @cached_property
    def status(self) -> ModelStatus:
        """What is known without asking its server."""
        return ModelStatus.of(self._wanted)

    @property
    def name(self) -> str:
        """Of the stand-in, while there is one."""
        return self.status.serving

    @property
    def client(self) -> Client:
        return chat_client()

    @property
    def is_free(self) -> bool:
        return self.client.is_free(self._wanted)

    def describe(self) -> ModelInfo:
        try:
            return self.client.describe(self.name)
        except ModelMissing:
            # Whoever prepares models will see that this one needs another look.
            self._row.filter(state=ModelStatus.State.READY).delete()
            raise

    def note(self, info: ModelInfo) -> None:
        """For previews and warming, which do not ask the server."""
        known = {"can_use_tools": info.can_use_tools, "is_small": info.is_small}
        if info.can_use_tools is not None and (outdated := self._row.exclude(**known)):
            outdated.update(**known)
