"""The Python API: a connection, and a handle for each thing that the graph holds."""
