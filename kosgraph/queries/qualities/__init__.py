"""Semantic qualities: axes between opposing words (Otsuka)."""
