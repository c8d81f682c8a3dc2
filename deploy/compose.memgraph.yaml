services:
  memorygraph:
    # Until the database answers, `serve` exits with the reason and is started again.
    depends_on: [memgraph]
    environment:
      MEMORY_BACKEND: memgraph
      MEMORY_MEMGRAPH_URI: bolt://memgraph:7687
      MEMORY_MEMGRAPH_USER: memory
      MEMORY_MEMGRAPH_PASSWORD: ${DATABASE_PASSWORD:?Set DATABASE_PASSWORD}
  memgraph:
    image: memgraph/memgraph:3.5.0
    restart: unless-stopped
    # Its default syncs the log only after many transactions.
    command: ["--storage-wal-file-flush-every-n-tx=1", "--telemetry-enabled=false"]
    environment:
      MEMGRAPH_USER: memory
      MEMGRAPH_PASSWORD: ${DATABASE_PASSWORD:?Set DATABASE_PASSWORD}
    volumes: ["memgraph:/var/lib/memgraph"]

volumes:
  memgraph:
