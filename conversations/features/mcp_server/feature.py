from conversations.seam import Feature


class McpServer(Feature):
    urls = "conversations.features.mcp_server.door"


FEATURE = McpServer()
