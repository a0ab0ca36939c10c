# Build from the repository's root: docker build --file deploy/Dockerfile .
FROM python:3.11-slim AS build
WORKDIR /source
COPY pyproject.toml constraints.txt README.md ./
COPY advisor_site advisor_site
COPY conversations conversations
COPY templates templates
RUN python -m venv /opt/advisor \
    && /opt/advisor/bin/pip install --no-cache-dir --constraint constraints.txt ".[s3]"

FROM python:3.11-slim
# Backups need a pg_dump as new as the server in compose.yaml, which Debian's own is not.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates postgresql-common tzdata \
    && /usr/share/postgresql-common/pgdg/apt.postgresql.org.sh -y \
    && apt-get install --yes --no-install-recommends postgresql-client-18 \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /opt/advisor /opt/advisor
RUN useradd --create-home --uid 1000 advisor
USER 1000
WORKDIR /home/advisor
# A volume takes its owner from the folder that it is mounted on.
RUN mkdir --parents .local/share/advisor/files
ENV PATH=/opt/advisor/bin:$PATH PYTHONUNBUFFERED=1
EXPOSE 8080
CMD ["advisor", "web", "--host", "0.0.0.0"]
