# One durable node on http://127.0.0.1:8080.
#   docker compose -f deploy/compose.yaml up
# Add --profile monitoring before `up` for Prometheus on http://127.0.0.1:9090.
# It has no tokens, so it publishes its ports to this machine only, and eigencut refuses a foreign Host.
name: eigencut

services:
  eigencut:
    build: ..
    environment:
      EIGENCUT_NO_AUTH: "true"
      EIGENCUT_DATA_DIR: /data
      EIGENCUT_METRICS_LISTEN: 0.0.0.0:9100
    ports: ["127.0.0.1:8080:8080"]
    volumes: [data:/data]
    mem_limit: 4g
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    stop_grace_period: 30s
    restart: unless-stopped

  # It checks no Host, so a web page could read its figures by DNS rebinding. It runs only when asked for.
  prometheus:
    profiles: [monitoring]
    image: docker.io/prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus/node.yml:/etc/prometheus/prometheus.yml:ro
      - ./prometheus/alerts.yml:/etc/prometheus/alerts.yml:ro
      - prometheus:/prometheus
    restart: unless-stopped

volumes:
  data:
  prometheus:
