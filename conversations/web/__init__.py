"""The pages: thin views onto services, and the HTMX fragments that they swap."""
