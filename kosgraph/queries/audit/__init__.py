"""Audit a vocabulary against a corpus: coverage, missing concepts and links, and poor labels."""
