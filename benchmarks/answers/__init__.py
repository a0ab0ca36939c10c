"""Whether the user ends up with the right result on a real model."""
