"""Files that people bring: storing one, and having a feature read it on a worker."""
