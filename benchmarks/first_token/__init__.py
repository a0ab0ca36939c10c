"""Time to first token on a real Ollama: `layered` against a sliding window."""
