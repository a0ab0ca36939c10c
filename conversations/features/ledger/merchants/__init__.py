"""Who a row is from or to, and what for, from its words alone."""
