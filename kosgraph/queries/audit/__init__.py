"""How a vocabulary fits a corpus: what it covers, what it lacks, and what it gets wrong."""
