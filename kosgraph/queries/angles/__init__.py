"""Vector spaces, indexed by angles to the exemplars of concepts (Kausch)."""
