"""Expense claims: filling them in, checking them, and their way from draft to paid."""
