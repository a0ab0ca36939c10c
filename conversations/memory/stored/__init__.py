"""The side of memory that uses the database and the models."""
