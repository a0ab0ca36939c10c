"""People: how they join and log in, their tokens and their time zone."""
