"""Changing a ledger: importing, undoing, correcting, and what follows from each."""
