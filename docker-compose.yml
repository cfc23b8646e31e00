# Neo4j and the service, both on loopback. Set the secrets in the environment or in `.env`:
#
#   KOSGRAPH_NEO4J_PASSWORD   8 characters or more, with no slash; fixed at Neo4j's first start
#   KOSGRAPH_READ_TOKEN       lets clients read
#   KOSGRAPH_TOKEN            lets clients read and write
#
# `docker compose up neo4j` needs only the password. The service needs one of the tokens too.
name: kosgraph

services:
  neo4j:
    image: neo4j:2026.08.1
    restart: unless-stopped
    stop_grace_period: 2m
    ports:
      - 127.0.0.1:${KOSGRAPH_BOLT_PORT:-7687}:7687
      - 127.0.0.1:${KOSGRAPH_BROWSER_PORT:-7474}:7474
    volumes:
      - neo4j:/data
    environment:
      NEO4J_AUTH: neo4j/${KOSGRAPH_NEO4J_PASSWORD:?Choose a password of 8 characters or more.}
      # Without these Neo4j reports its usage and broadcasts on the local network.
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_bolt_telemetry_enabled: "false"
      NEO4J_dbms_fleet__manager_enabled: "false"
      NEO4J_server_fleet__discovery_enabled: "false"
      # LOAD CSV reaches neither files nor the network.
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_internal_dbms_cypher__ip__blocklist: 0.0.0.0/0,::/0
      NEO4J_db_lock_acquisition_timeout: 30s
      NEO4J_server_memory_heap_max__size: ${KOSGRAPH_NEO4J_HEAP:-2g}
      NEO4J_server_memory_pagecache_size: ${KOSGRAPH_NEO4J_PAGE_CACHE:-1g}
    healthcheck:
      test:
        - CMD-SHELL
        - NEO4J_USERNAME=neo4j NEO4J_PASSWORD="$${NEO4J_AUTH#*/}" cypher-shell 'RETURN 1'
      interval: 30s
      timeout: 20s
      start_period: 5m

  kosgraph:
    build: .
    restart: unless-stopped
    stop_grace_period: 30s
    depends_on:
      neo4j:
        condition: service_healthy
    ports:
      - 127.0.0.1:${KOSGRAPH_PORT:-8000}:8000
    volumes:
      - cache:/home/kosgraph
    environment:
      KOSGRAPH_NEO4J_URI: bolt://neo4j:7687
      KOSGRAPH_NEO4J_PASSWORD: ${KOSGRAPH_NEO4J_PASSWORD}
      KOSGRAPH_READ_TOKEN: ${KOSGRAPH_READ_TOKEN:-}
      KOSGRAPH_TOKEN: ${KOSGRAPH_TOKEN:-}
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL

volumes:
  neo4j:
  cache:
