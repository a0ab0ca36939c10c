"""A feature that counts things, with no line of its own outside this folder."""
