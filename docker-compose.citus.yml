# Goldtrace on a Citus coordinator and two Citus workers. See docs/scaling.md.
# First: echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" > .env
name: goldtrace-citus

x-node: &node
  image: citusdata/citus:14.2.0-pg17
  restart: unless-stopped
  user: postgres
  shm_size: 256mb
  command:
    - postgres
    - --max_connections=300
    # For moving shards while they are written to.
    - --wal_level=logical
    # How soon a node that crashed in the middle of a commit is told its outcome.
    - --citus.recover_2pc_interval=2s
  environment:
    POSTGRES_USER: goldtrace
    POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    # The nodes sign in to each other with it.
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
  healthcheck:
    test: [CMD, pg_isready, --host=127.0.0.1, --username=goldtrace]
    interval: 5s
    retries: 20

services:
  # The coordinator.
  postgres:
    <<: *node
    volumes:
      - coordinator:/var/lib/postgresql/data

  citus-1:
    <<: *node
    volumes:
      - citus-1:/var/lib/postgresql/data

  citus-2:
    <<: *node
    volumes:
      - citus-2:/var/lib/postgresql/data

  distribute:
    extends: { file: docker-compose.yml, service: worker }
    command: [distribute, --worker, citus-1, --worker, citus-2]
    restart: 'no'
    healthcheck: { disable: true }
    depends_on:
      citus-1: { condition: service_healthy }
      citus-2: { condition: service_healthy }

  server:
    extends: { file: docker-compose.yml, service: server }
    depends_on:
      distribute: { condition: service_completed_successfully }

  worker:
    extends: { file: docker-compose.yml, service: worker }
    depends_on:
      distribute: { condition: service_completed_successfully }

volumes:
  coordinator:
  citus-1:
  citus-2:
