"""One folder for each feature. A feature meets the core through `conversations.seam`."""
