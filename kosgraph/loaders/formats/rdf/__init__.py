"""Read RDF in any syntax, without touching the network."""
