"""What a model can have code do for it. The registry lists the tools."""
