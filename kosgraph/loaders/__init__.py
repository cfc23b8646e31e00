"""Read and validate users' files, and write their content to the graph in batches."""
