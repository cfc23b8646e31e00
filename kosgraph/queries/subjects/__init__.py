"""Suggest a vocabulary's concepts for a text, from its labels and from assigned subjects."""
