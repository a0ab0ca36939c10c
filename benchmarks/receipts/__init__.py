"""How well, and how quickly, receipts are read."""
