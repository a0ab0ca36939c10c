from conversations.models.access import ApiToken, Invitation
from conversations.models.allowance import Allowance
from conversations.models.assistant import Assistant
from conversations.models.audit import AuditEntry
from conversations.models.cached_prompt import CachedPrompt
from conversations.models.calculation import Calculation
from conversations.models.claim import Claim, ClaimStep
from conversations.models.conversation import Conversation
from conversations.models.expense_policy import ExpenseLimit, ExpensePolicy
from conversations.models.fact import Fact
from conversations.models.field_entry import FieldEntry
from conversations.models.import_job import ImportJob, Upload
from conversations.models.message import Message
from conversations.models.passage import Passage
from conversations.models.profile import Profile
from conversations.models.receipt import Receipt, SystemPrompt
from conversations.models.setback import Setback
from conversations.models.status import Lease, ModelStatus, Pulse
from conversations.models.summary import Summary
from conversations.models.tool_call import ToolCall

__all__ = [
    "Allowance",
    "ApiToken",
    "Assistant",
    "AuditEntry",
    "CachedPrompt",
    "Calculation",
    "Claim",
    "ClaimStep",
    "Conversation",
    "ExpenseLimit",
    "ExpensePolicy",
    "Fact",
    "FieldEntry",
    "ImportJob",
    "Invitation",
    "Lease",
    "Message",
    "ModelStatus",
    "Passage",
    "Profile",
    "Pulse",
    "Receipt",
    "Setback",
    "Summary",
    "SystemPrompt",
    "ToolCall",
    "Upload",
]
