"""Two-factor codes."""
