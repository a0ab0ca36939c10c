"""Copying the whole database: into a backup, out of one, and from SQLite to PostgreSQL."""
