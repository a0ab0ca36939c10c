"""What Advisor itself costs in time, bytes and memory, with a model that costs nothing."""
