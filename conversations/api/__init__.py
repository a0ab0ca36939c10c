"""The HTTP API, under /api/advisor."""

from ninja import NinjaAPI

from conversations.api import errors, files, memory, messages, sessions, transfer, versions
from conversations.api.shapes import TokenAuth
from conversations.seam import features

# Ninja's interactive docs would load scripts from another host; openapi.json is served.
api = NinjaAPI(title="Advisor", version="1", auth=TokenAuth(), docs_url=None)
errors.install(api)
api.add_router("", sessions.router)
api.add_router("", messages.router)
api.add_router("", versions.router)
api.add_router("", memory.router)
api.add_router("", files.router)
api.add_router("", transfer.router)
for feature in features():
    if feature.api:
        api.add_router("", f"{feature.api}.router")
