"""Read what the graph holds: documents, edges as arrays, vocabularies and vectors."""
