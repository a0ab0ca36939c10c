"""OpenAI's chat API, under /v1. A client resends its history, and each turn is stored once."""
