"""A reply's life. Only this package changes a reply's status."""
