"""The server for the Model Context Protocol: read-only tools for agents."""
