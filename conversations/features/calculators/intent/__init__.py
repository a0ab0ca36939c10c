"""Which sum a message wants, and with which figures. Code reads that, without a chat model."""
