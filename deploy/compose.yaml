# Set ADVISOR_SECRET_KEY and POSTGRES_PASSWORD, in the environment or in deploy/.env.
# Any other setting in docs/operations.md goes in deploy/.env.
name: advisor

x-advisor: &advisor
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  env_file:
    - path: .env
      required: false
  environment:
    ADVISOR_SECRET_KEY: ${ADVISOR_SECRET_KEY:?Set it to a long random value}
    DATABASE_URL: postgresql://advisor@postgres/advisor
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set it to a long random value}
    REDIS_URL: redis://redis
    OLLAMA_HOST: http://ollama:11434
    OLLAMA_NUM_PARALLEL: ${ADVISOR_MODEL_CALLS:-1}
  volumes:
    - files:/home/advisor/.local/share/advisor/files
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_started
  restart: unless-stopped
  stop_grace_period: 20s # longer than ADVISOR_GRACE

services:
  migrate:
    <<: *advisor
    command: [advisor, migrate, --no-input]
    depends_on:
      postgres:
        condition: service_healthy
    restart: "no"

  web:
    <<: *advisor
    command: [advisor, web, --host, 0.0.0.0, --port, "8080"]
    ports:
      - ${PUBLISH:-127.0.0.1:8080}:8080

  worker:
    <<: *advisor
    command: [advisor, worker]

  schedule:
    <<: *advisor
    command: [advisor, schedule]

  postgres:
    image: pgvector/pgvector:pg18
    environment:
      POSTGRES_USER: advisor
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it to a long random value}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, advisor]
      interval: 2s
      retries: 30
    restart: unless-stopped

  redis:
    image: redis:8
    command: [redis-server, --save, ""] # Its tasks only wake workers, so it need keep nothing.
    restart: unless-stopped

  ollama:
    image: ollama/ollama:0.24.0
    environment:
      OLLAMA_NUM_PARALLEL: ${ADVISOR_MODEL_CALLS:-1}
      OLLAMA_MULTIUSER_CACHE: ${OLLAMA_MULTIUSER_CACHE:-0}
      OLLAMA_NEW_ENGINE: ${OLLAMA_MULTIUSER_CACHE:-0}
    volumes:
      - ollama:/root/.ollama
    restart: unless-stopped

volumes:
  files:
  postgres:
  ollama:
