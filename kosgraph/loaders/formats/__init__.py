"""Read users' files. Nothing here talks to the database."""
