"""Every tool that an admin can give an assistant."""

from conversations.models import Assistant
from conversations.tools import calculators
from conversations.tools.expenses import DraftClaim, FindClaims
from conversations.tools.tool import Tool

ALL: list[type[Tool]] = [DraftClaim, FindClaims, *calculators.ALL]

TOOLS = {tool.tool_name: tool for tool in ALL}


def tools_of(assistant: Assistant) -> dict[str, type[Tool]]:
    return {name: tool for name, tool in TOOLS.items() if name in assistant.tools}
