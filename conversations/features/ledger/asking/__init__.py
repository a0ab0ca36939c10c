"""Answering a question about the ledger by code."""
