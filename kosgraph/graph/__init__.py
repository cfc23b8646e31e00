"""The connection to Neo4j, the private server, the schema and the cache."""
