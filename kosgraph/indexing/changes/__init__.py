"""Apply a change to a corpus or a vocabulary, and index whatever depends on it."""
