"""Search a corpus in any language that its vocabularies or spaces speak, with evidence."""
