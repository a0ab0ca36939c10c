"""Export and import: the file format, writing it, and adding it to what a user has."""
