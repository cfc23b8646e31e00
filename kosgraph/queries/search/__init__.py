"""Search a corpus in any language of its vocabularies or spaces, with evidence for each hit."""
