"""Bank statements as rows, questions over them, and the Money page."""
