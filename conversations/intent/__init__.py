"""What a message asks for, and with which figures: read by code, without Django or a chat model."""
