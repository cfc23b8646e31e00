"""The HTTP front end: the JSON API, Annif's API, reconciliation and the explorer's files."""
