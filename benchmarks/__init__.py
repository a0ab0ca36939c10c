"""Measurements through the real import, index and prompt code. Run each with `python -m`."""
