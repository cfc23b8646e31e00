"""Write, update, remove and export vocabularies."""
