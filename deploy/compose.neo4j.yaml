services:
  memorygraph:
    # Until the database answers, `serve` exits with the reason and is started again.
    depends_on: [neo4j]
    environment:
      MEMORY_BACKEND: neo4j
      MEMORY_NEO4J_URI: bolt://neo4j:7687
      MEMORY_NEO4J_PASSWORD: ${DATABASE_PASSWORD:?Set DATABASE_PASSWORD}
  neo4j:
    image: neo4j:5.26
    restart: unless-stopped
    environment:
      # The image refuses a password with a slash, or of fewer than 8 characters.
      # `openssl rand -hex 16` makes one that it takes.
      NEO4J_AUTH: neo4j/${DATABASE_PASSWORD:?Set DATABASE_PASSWORD}
      NEO4J_dbms_usage__report_enabled: "false"
    volumes: ["neo4j:/data"]

volumes:
  neo4j:
