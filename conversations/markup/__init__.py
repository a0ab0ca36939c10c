"""What a model writes beyond CommonMark, as rules for markdown-it."""
