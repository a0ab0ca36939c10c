"""Where the user stands, and their plans."""
