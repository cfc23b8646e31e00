"""Terms, documents and controlled vocabularies in one Neo4j graph.

with kosgraph.connect() as kg:
    kg.corpus("news").search("أسعار الذهب", lang="ar")
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from kosgraph.errors import (
    ConfirmationError,
    DatabaseError,
    InputError,
    KosgraphError,
    NotFoundError,
)

if TYPE_CHECKING:
    from kosgraph.queries.sets.expressions import Concept, Term
    from kosgraph.service.api.cohesion import SimilarityMatrix
    from kosgraph.service.api.connection import Connection, connect
    from kosgraph.service.api.database import Database
    from kosgraph.service.api.vocabulary_files import check_vocabulary, diff_vocabularies
    from kosgraph.store.documents import Document

__all__ = [
    "Concept",
    "ConfirmationError",
    "Connection",
    "Database",
    "DatabaseError",
    "Document",
    "InputError",
    "KosgraphError",
    "NotFoundError",
    "SimilarityMatrix",
    "Term",
    "check_vocabulary",
    "connect",
    "diff_vocabularies",
]

# Imported on first use, so that `kosgraph --help` waits for neither numpy nor the driver.
_MODULE_OF = {
    "Concept": "queries.sets.expressions",
    "Connection": "service.api.connection",
    "Database": "service.api.database",
    "Document": "store.documents",
    "SimilarityMatrix": "service.api.cohesion",
    "Term": "queries.sets.expressions",
    "check_vocabulary": "service.api.vocabulary_files",
    "connect": "service.api.connection",
    "diff_vocabularies": "service.api.vocabulary_files",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'kosgraph' has no attribute {name!r}")
    return getattr(import_module(f"kosgraph.{_MODULE_OF[name]}"), name)
