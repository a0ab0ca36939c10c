from conversations.models.accounts import ApiToken, Invitation, Profile, RateCounter
from conversations.models.assistant import Assistant
from conversations.models.cached_prompt import CachedPrompt, NextMessage
from conversations.models.conversation import AuditEntry, Conversation
from conversations.models.import_job import ImportJob, Upload
from conversations.models.memory import Fact, Passage, Summary
from conversations.models.message import Absence, Message
from conversations.models.prompt_record import PromptRecord, SystemPrompt
from conversations.models.status import Backoff, Lease, ModelStatus, WorkerHeartbeat
from conversations.models.stored_file import Discard, StoredFile
from conversations.models.tool_call import Card, ToolCall
