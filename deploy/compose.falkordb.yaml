services:
  memorygraph:
    # Until the database answers, `serve` exits with the reason and is started again.
    depends_on: [falkordb]
    environment:
      MEMORY_BACKEND: falkordb
      MEMORY_FALKORDB_HOST: falkordb
      MEMORY_FALKORDB_PASSWORD: ${DATABASE_PASSWORD:?Set DATABASE_PASSWORD}
  falkordb:
    image: falkordb/falkordb-server:v4.16.3
    restart: unless-stopped
    environment:
      # Its defaults lose acknowledged writes in a crash.
      REDIS_ARGS: --requirepass ${DATABASE_PASSWORD:?Set DATABASE_PASSWORD} --appendonly yes --appendfsync always
      # The image's own TIMEOUT never stops a write.
      FALKORDB_ARGS: TIMEOUT_MAX 3600000
    volumes: ["falkordb:/var/lib/falkordb/data"]

volumes:
  falkordb:
