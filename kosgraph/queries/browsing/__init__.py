"""Browse a vocabulary: show, find, list and compare its concepts."""
