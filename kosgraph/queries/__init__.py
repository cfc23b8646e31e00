"""Questions to the graph: set measures, cohesion, angles, search, suggestion, qualities."""
