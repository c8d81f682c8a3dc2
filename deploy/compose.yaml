# The embedded engine. For a database server, add its file: -f compose.yaml -f compose.neo4j.yaml
services:
  memorygraph:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    # Reaps the daemon, and passes signals on.
    init: true
    restart: unless-stopped
    stop_grace_period: 30s
    # Loopback only. Put a proxy with TLS in front for other machines.
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["memory:/data"]

volumes:
  memory:
