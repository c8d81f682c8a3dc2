# Build from the repository's root: docker build -f deploy/Dockerfile .
FROM python:3.12-slim
COPY pyproject.toml README.md LICENSE /src/
COPY memorygraph /src/memorygraph
COPY cypher /src/cypher
RUN pip install --no-cache-dir '/src[neo4j,falkordb]' \
    && useradd --create-home memory \
    && install -d -o memory -m 700 /data
USER memory
ENV MEMORYGRAPH_HOME=/data MEMORY_MULTI_TENANT_MODE=true
VOLUME /data
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health')"]
ENTRYPOINT ["memorygraph"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
