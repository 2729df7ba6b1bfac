# A fleet on one machine. Put the two secrets in a .env file beside this one; docs/operating.md shows how.
name: blotter

x-app:
  &app # With no image named, each service gets a tag of its own on the same layers. Builds that share a tag collide.
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  environment:
    BLOTTER_DATABASE_URL: postgresql://blotter:${POSTGRES_PASSWORD:?make one with openssl rand -hex 24}@postgres/blotter
    BLOTTER_REDIS_URL: redis://redis
    BLOTTER_MASTER_KEY: ${BLOTTER_MASTER_KEY:?make one with openssl rand -base64 32}
    BLOTTER_PUBLIC_URL: ${BLOTTER_PUBLIC_URL:-http://127.0.0.1:8410}
    BLOTTER_BOOTSTRAP_KEY: ${BLOTTER_BOOTSTRAP_KEY:-}
    BLOTTER_S3_URL: ${BLOTTER_S3_URL:-}
    BLOTTER_EGRESS_ALLOW: ${BLOTTER_EGRESS_ALLOW:-}
    BLOTTER_TASK_TTL_HOURS: ${BLOTTER_TASK_TTL_HOURS:-}
  volumes:
    - files:/var/lib/blotter
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }

services:
  gateway:
    <<: *app
    command: start gateway
    # To scale it, give a range such as 127.0.0.1:8410-8419 and put a load balancer in front.
    ports:
      - ${GATEWAY_PORTS:-127.0.0.1:8410}:8410
  attachment-worker:
    <<: *app
    command: start attachment-worker
  pii-worker:
    <<: *app
    command: start pii-worker
  agent-worker:
    <<: *app
    command: start agent-worker
  webhook-worker:
    <<: *app
    command: start webhook-worker
  retention-worker:
    <<: *app
    command: start retention-worker

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: blotter
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?make one with openssl rand -hex 24}
    command: postgres -c max_connections=300 -c max_wal_size=2GB -c autovacuum_naptime=10s
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host=127.0.0.1 --username=blotter
      interval: 2s
      retries: 30
  redis:
    image: valkey/valkey:9
    restart: unless-stopped
    command: ['valkey-server', '--save', '']

volumes:
  files:
  postgres:
