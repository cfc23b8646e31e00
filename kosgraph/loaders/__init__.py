"""Files in: vocabularies, corpora and vectors, validated first and then written in batches."""
