"""The Python API, and the thin command-line, HTTP and web front ends over it."""
