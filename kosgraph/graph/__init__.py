"""Neo4j: the connection, the private server, the schema and snapshots."""
