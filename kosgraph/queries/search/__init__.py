"""Search a corpus in any language that its vocabularies or spaces speak, and say why a hit is one."""
