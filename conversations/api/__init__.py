"""The HTTP API, under /api/advisor."""

from ninja import NinjaAPI

from conversations.api import claims, errors, memory, messages, sessions, transfer
from conversations.api.auth import TokenAuth

# Ninja's interactive docs would load scripts from another host; openapi.json is served.
api = NinjaAPI(title="Advisor", version="1", auth=TokenAuth(), docs_url=None)
errors.install(api)
api.add_router("", sessions.router)
api.add_router("", messages.router)
api.add_router("", memory.router)
api.add_router("", claims.router)
api.add_router("", transfer.router)
