"""Reading a message for what it tells of its writer, without a model or Django."""
