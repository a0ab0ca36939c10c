"""Which model and client serve a call, and getting those models ready."""
