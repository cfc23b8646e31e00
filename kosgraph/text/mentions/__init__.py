"""Find the concepts that a text mentions: first their labels, then whether those are meant."""
