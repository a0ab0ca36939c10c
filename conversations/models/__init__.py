from conversations.models.access import ApiToken, Invitation
from conversations.models.assistant import Assistant
from conversations.models.conversation import Conversation
from conversations.models.message import Message
from conversations.models.receipt import Receipt, SystemPrompt
from conversations.models.status import ModelStatus, Pulse

__all__ = [
    "ApiToken",
    "Assistant",
    "Conversation",
    "Invitation",
    "Message",
    "ModelStatus",
    "Pulse",
    "Receipt",
    "SystemPrompt",
]
