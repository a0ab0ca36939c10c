"""The stored side of long-term memory: the index, search, facts, and forgetting."""
