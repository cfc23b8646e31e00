"""Set-word embeddings (Fernández de Córdoba et al. 2025): a term is a set of atoms."""
