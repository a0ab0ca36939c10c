# Gives Ollama the host's NVIDIA GPUs. Name it in a second --file, after compose.yaml.
services:
  ollama:
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: all
              capabilities: [gpu]
