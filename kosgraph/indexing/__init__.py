"""Keep derived edges current: mentions, subjects, mappings, exemplars and nearest concepts."""
