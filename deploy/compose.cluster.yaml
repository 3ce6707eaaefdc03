# Three NATS servers, API nodes on http://127.0.0.1:8080 and :8081, and two workers.
#   NATS_PASSWORD=<letters and digits> docker compose -f deploy/compose.cluster.yaml up
# Add --profile monitoring before `up` for Prometheus on http://127.0.0.1:9090.
# It has no tokens, so it publishes its ports to this machine only, and eigencut refuses a foreign Host.
name: eigencut-cluster

x-nats: &nats
  image: docker.io/library/nats:2.15-alpine
  healthcheck:
    test: [CMD, wget, -q, --spider, "http://127.0.0.1:8222/healthz"]
    interval: 5s
    start_period: 60s
  restart: unless-stopped

x-peers: &peers
  NATS_PASSWORD: '"${NATS_PASSWORD:?choose a password for NATS}"'
  NATS_ROUTES: '["nats://route:${NATS_PASSWORD}@nats-0:6222", "nats://route:${NATS_PASSWORD}@nats-1:6222", "nats://route:${NATS_PASSWORD}@nats-2:6222"]'

x-settings: &settings
  EIGENCUT_NO_AUTH: "true"
  EIGENCUT_NATS_URL: nats://eigencut:${NATS_PASSWORD}@nats-0:4222,nats://eigencut:${NATS_PASSWORD}@nats-1:4222,nats://eigencut:${NATS_PASSWORD}@nats-2:4222
  EIGENCUT_METRICS_LISTEN: 0.0.0.0:9100
  EIGENCUT_STORE_LIMIT: 10GiB

x-eigencut: &eigencut
  build: ..
  mem_limit: 4g
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  stop_grace_period: 30s
  restart: unless-stopped
  depends_on:
    nats-0: {condition: service_healthy}
    nats-1: {condition: service_healthy}
    nats-2: {condition: service_healthy}

services:
  nats-0:
    <<: *nats
    environment: {<<: *peers, NATS_NAME: nats-0}
    volumes: [./nats.conf:/etc/nats/nats-server.conf:ro, nats-0:/data]
  nats-1:
    <<: *nats
    environment: {<<: *peers, NATS_NAME: nats-1}
    volumes: [./nats.conf:/etc/nats/nats-server.conf:ro, nats-1:/data]
  nats-2:
    <<: *nats
    environment: {<<: *peers, NATS_NAME: nats-2}
    volumes: [./nats.conf:/etc/nats/nats-server.conf:ro, nats-2:/data]

  api-0:
    <<: *eigencut
    environment: {<<: *settings, EIGENCUT_ROLE: api}
    ports: ["127.0.0.1:8080:8080"]
  api-1:
    <<: *eigencut
    environment: {<<: *settings, EIGENCUT_ROLE: api}
    ports: ["127.0.0.1:8081:8080"]

  worker:
    <<: *eigencut
    environment: {<<: *settings, EIGENCUT_ROLE: worker}
    deploy: {replicas: 2}

  # It checks no Host, so a web page could read its figures by DNS rebinding. It runs only when asked for.
  prometheus:
    profiles: [monitoring]
    image: docker.io/prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus/cluster.yml:/etc/prometheus/prometheus.yml:ro
      - ./prometheus/alerts.yml:/etc/prometheus/alerts.yml:ro
      - prometheus:/prometheus
    restart: unless-stopped

volumes:
  nats-0:
  nats-1:
  nats-2:
  prometheus:
