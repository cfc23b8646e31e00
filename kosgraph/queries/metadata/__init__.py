"""Filter, sort and count documents by their metadata."""
