"""Work that no reply waits for, done while the model has nothing better to do."""
