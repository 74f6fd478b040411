# First: echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" > .env
name: goldtrace

x-goldtrace: &goldtrace
  build: .
  restart: unless-stopped
  init: true
  # Requests under way get 20 seconds to finish.
  stop_grace_period: 30s
  user: node
  read_only: true
  cap_drop: [ALL]
  depends_on:
    postgres:
      condition: service_healthy
  healthcheck:
    test: [CMD, node, -e, "fetch('http://127.0.0.1:4318/readyz').then((reply) => process.exit(reply.ok ? 0 : 1))"]
    interval: 10s
    timeout: 5s
    start_period: 60s
  environment:
    DATABASE_URL: postgres://goldtrace@postgres:5432/goldtrace
    # Apart from the URL, so that any character may be in it.
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    GOLDTRACE_ADMIN_KEY: ${GOLDTRACE_ADMIN_KEY:-}
    GOLDTRACE_SECRET_KEY: ${GOLDTRACE_SECRET_KEY:-}
    GOLDTRACE_PUBLIC_URL: ${GOLDTRACE_PUBLIC_URL:-}
    GOLDTRACE_TRUSTED_PROXIES: ${GOLDTRACE_TRUSTED_PROXIES:-}
    GOLDTRACE_OIDC_ISSUER: ${GOLDTRACE_OIDC_ISSUER:-}
    GOLDTRACE_OIDC_CLIENT_ID: ${GOLDTRACE_OIDC_CLIENT_ID:-}
    GOLDTRACE_OIDC_CLIENT_SECRET: ${GOLDTRACE_OIDC_CLIENT_SECRET:-}
    GOLDTRACE_OIDC_NAME: ${GOLDTRACE_OIDC_NAME:-}
    GOLDTRACE_OIDC_DOMAINS: ${GOLDTRACE_OIDC_DOMAINS:-}
    GOLDTRACE_OIDC_ROLE: ${GOLDTRACE_OIDC_ROLE:-}
    GOLDTRACE_JUDGE_MODEL: ${GOLDTRACE_JUDGE_MODEL:-}
    GOLDTRACE_JUDGE_PROVIDER: ${GOLDTRACE_JUDGE_PROVIDER:-}
    GOLDTRACE_CONCURRENCY: ${GOLDTRACE_CONCURRENCY:-}
    GOLDTRACE_REQUESTS_PER_MINUTE: ${GOLDTRACE_REQUESTS_PER_MINUTE:-}
    GOLDTRACE_MODEL_TIMEOUT_SECONDS: ${GOLDTRACE_MODEL_TIMEOUT_SECONDS:-}
    GOLDTRACE_DATABASE_TIMEOUT_SECONDS: ${GOLDTRACE_DATABASE_TIMEOUT_SECONDS:-}
    GOLDTRACE_LOG_LEVEL: ${GOLDTRACE_LOG_LEVEL:-}
    OPENAI_API_KEY: ${OPENAI_API_KEY:-}
    OPENAI_BASE_URL: ${OPENAI_BASE_URL:-}
    OPENAI_ORG_ID: ${OPENAI_ORG_ID:-}
    OPENAI_PROJECT_ID: ${OPENAI_PROJECT_ID:-}
    ANTHROPIC_API_KEY: ${ANTHROPIC_API_KEY:-}
    ANTHROPIC_BASE_URL: ${ANTHROPIC_BASE_URL:-}

services:
  postgres:
    image: postgres:18
    restart: unless-stopped
    user: postgres
    shm_size: 256mb
    environment:
      POSTGRES_USER: goldtrace
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      # Over TCP, because the temporary server of a first start listens on a socket only.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=goldtrace]
      interval: 5s
      retries: 20

  server:
    <<: *goldtrace
    command: [serve, --host, 0.0.0.0, --no-worker]
    ports:
      - 127.0.0.1:4318:4318

  worker:
    <<: *goldtrace
    command: [worker, --health-port, '4318']

volumes:
  postgres:
