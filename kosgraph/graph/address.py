"""Where a Neo4j server listens, and how to sign in."""

import os
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from kosgraph.errors import InputError


@dataclass(frozen=True)
class Address:
    uri: str
    username: str = "neo4j"
    password: str = field(default="", repr=False)
    database: str | None = None

    def __post_init__(self) -> None:
        if "@" in self.uri:
            raise InputError(
                "The Neo4j address contains a user name or a password. Put them in "
                "KOSGRAPH_NEO4J_USERNAME and KOSGRAPH_NEO4J_PASSWORD instead."
            )

    @property
    def routed(self) -> bool:
        """Whether reads may go to another machine than writes."""
        return urlsplit(self.uri).scheme.startswith("neo4j")


def configured_address(
    uri: str | None = None,
    username: str | None = None,
    password: str | None = None,
    database: str | None = None,
) -> Address | None:
    """Return the server that the arguments or the environment select. None is the private one.

    NEO4J_URI is deliberately not read, because it may point at another project's production data.
    """
    uri = uri or os.environ.get("KOSGRAPH_NEO4J_URI")
    if not uri:
        return None
    return Address(
        uri,
        username or os.environ.get("KOSGRAPH_NEO4J_USERNAME") or "neo4j",
        password or os.environ.get("KOSGRAPH_NEO4J_PASSWORD", ""),
        database or os.environ.get("KOSGRAPH_NEO4J_DATABASE") or None,
    )
