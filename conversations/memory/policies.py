"""The policies that a conversation can choose from."""

from typing import Annotated, Any, get_args

from pydantic import Field, TypeAdapter

from conversations.memory.layered import Layered
from conversations.memory.policy import Policy
from conversations.memory.windows import MessageWindow, TokenWindow

Choice = Layered | MessageWindow | TokenWindow

AnyPolicy = Annotated[Choice, Field(discriminator="policy")]
POLICIES: dict[str, type[Policy]] = {kind().policy: kind for kind in get_args(Choice)}
DEFAULT_POLICY = "layered"

_adapter: TypeAdapter[Policy] = TypeAdapter(AnyPolicy)


def parse_policy(options: dict[str, Any]) -> Policy:
    """Raises pydantic's ValidationError, which is a ValueError."""
    return _adapter.validate_python(options)
