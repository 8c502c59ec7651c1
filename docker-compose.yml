# docker compose up -d --wait     the shop on http://localhost:3000, its mail on :8025
# docker compose run --rm demo    a demo sale, and links that arrive signed in
#
# No .env is needed. If there is one, the replicas read it; .env.example lists the settings.
name: flash-sale

x-app: &app
  image: flash-sale
  pull_policy: never
  init: true
  read_only: true
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']
  # The command fills its blank settings from the .env in its working folder, which `secrets` writes.
  working_dir: /secrets
  volumes: ['secrets:/secrets:ro']
  env_file:
    - { path: .env, required: false }
  # These describe this network, so they override a .env that was written for the host.
  environment:
    HOST: 0.0.0.0
    PORT: '3000'
    METRICS_PORT: '9464'
    DATABASE_URL: ''
    REDIS_URL: ''
    REDIS_MODE: standalone
    CACHE_REDIS_URL: ''
    CACHE_REDIS_MODE: standalone
    # Docker picks the balancer's address from these. No replica is published.
    TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
    # Longer than the balancer takes to notice.
    DRAIN_SECONDS: '3'

x-server: &server
  restart: unless-stopped
  logging: { driver: local }

x-checks: &checks
  interval: 2s
  timeout: 5s
  retries: 5
  start_period: 2m

x-after-secrets: &after-secrets
  secrets: { condition: service_completed_successfully }

x-replica: &replica
  <<: [*app, *server]
  stop_grace_period: 30s
  depends_on:
    <<: *after-secrets
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
    cache: { condition: service_healthy }
  healthcheck:
    <<: *checks
    interval: 5s
    test:
      - CMD
      - node
      - -e
      - fetch('http://127.0.0.1:3000/health/ready').then((reply) => process.exit(Number(!reply.ok)))

x-redis: &redis
  <<: *server
  image: redis:7.4.6-alpine
  depends_on: *after-secrets
  healthcheck:
    <<: *checks
    test: REDISCLI_AUTH=$$(cut -d' ' -f2 /secrets/redis.conf) redis-cli ping | grep -q PONG

services:
  balancer:
    <<: *server
    image: haproxy:3.0.11-alpine
    ports: ['${PUBLISH_ADDRESS:-127.0.0.1}:${PORT:-3000}:3000']
    volumes: ['./deploy/compose/haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro,z']
    environment:
      TLS_PROXY: ${TLS_PROXY:-0.0.0.0/32}
    ulimits: { nofile: 65536 }
    depends_on:
      replica-1: { condition: service_healthy }
      replica-2: { condition: service_healthy }
      replica-3: { condition: service_healthy }
    healthcheck:
      <<: *checks
      test: wget -q -O /dev/null http://127.0.0.1:3000/health/ready

  # Three services rather than one scaled, because Compose replaces a service's containers together.
  replica-1: *replica
  replica-2: *replica
  replica-3: *replica

  postgres:
    <<: *server
    image: postgres:17.6-bookworm
    shm_size: 256mb
    stop_grace_period: 1m
    environment:
      POSTGRES_USER: flash_sale
      POSTGRES_PASSWORD_FILE: /secrets/postgres-password
    volumes: ['postgres:/var/lib/postgresql/data', 'secrets:/secrets:ro']
    depends_on: *after-secrets
    healthcheck:
      <<: *checks
      # Over TCP, which the temporary server of the first start does not answer.
      test: pg_isready -q -h 127.0.0.1 -U flash_sale

  redis:
    <<: *redis
    command: redis-server /secrets/redis.conf --maxmemory-policy noeviction --appendonly yes --save ''
    volumes: ['redis:/data', 'secrets:/secrets:ro']

  cache:
    <<: *redis
    command: redis-server /secrets/redis.conf --maxmemory-policy allkeys-lru --maxmemory 256mb --save ''
    volumes: ['secrets:/secrets:ro']

  mailpit:
    <<: *server
    image: axllent/mailpit:v1.27.0
    # Always on loopback: it shows everybody's mail, and asks for no password.
    ports: ['127.0.0.1:${MAILPIT_PORT:-8025}:8025']
    environment:
      MP_DATABASE: /data/mailpit.db
    volumes: ['mail:/data']
    healthcheck:
      <<: *checks
      test: [CMD, /mailpit, readyz]

  # Runs before everything else, so it is also the service that builds the image.
  secrets:
    <<: *app
    build: .
    command: node /app/secrets.js
    network_mode: none
    volumes: ['secrets:/secrets', './deploy/compose/secrets.js:/app/secrets.js:ro,z']

  demo:
    <<: *app
    profiles: [demo]
    command: flash-sale demo --url http://balancer:3000 --public-url http://localhost:${PORT:-3000}
    depends_on:
      balancer: { condition: service_healthy }

volumes:
  secrets:
  postgres:
  redis:
  mail:
