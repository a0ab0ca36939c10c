"""Talking to model servers. Nothing here imports Django."""
