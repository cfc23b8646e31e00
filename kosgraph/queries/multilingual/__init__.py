"""What search and subject suggestion both need to handle several languages."""
