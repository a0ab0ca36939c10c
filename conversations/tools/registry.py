"""Every tool that an admin can give an assistant."""

from conversations.models import Assistant
from conversations.seam import features
from conversations.tools.tool import Tool

ALL: list[type[Tool]] = [tool for feature in features() for tool in feature.tools]
TOOLS = {tool.tool_name: tool for tool in ALL}


def tools_of(assistant: Assistant) -> dict[str, type[Tool]]:
    return {name: tool for name, tool in TOOLS.items() if name in assistant.tools}
