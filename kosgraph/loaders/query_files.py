"""Files of texts to ask about, such as BEIR's queries."""

from collections import Counter
from collections.abc import Iterable, Mapping
from os import PathLike
from typing import TypeAlias

from kosgraph.errors import InputError, listed
from kosgraph.graph.documents import Document
from kosgraph.loaders.corpus_files import Source, as_documents, read_documents
from kosgraph.loaders.files import FilePath

# A file, texts by id, or texts and documents.
Queries: TypeAlias = FilePath | Mapping[str, Source] | Iterable[Source]


def read_queries(source: Queries, encoding: str | None = None) -> dict[str, Document]:
    """Texts by id, in any form that a corpus's may have. A missing id is the text's number."""
    if isinstance(source, Mapping):
        return {str(id_): _document(one) for id_, one in source.items()}
    if isinstance(source, str | PathLike):
        path, queries = source, list(read_documents([source], encoding=encoding))
    else:
        path, queries = "The input", list(map(_document, source))
    ids = Counter(query.id or str(number) for number, query in enumerate(queries, 1))
    if repeated := [id_ for id_, count in ids.items() if count > 1]:
        raise InputError(f"{path} repeats the id {listed(repeated)}. Give each text its own.")
    return dict(zip(ids, queries, strict=True))


def _document(source: Source) -> Document:
    # A plain text has no fields to check, and checking would take as long as answering.
    return Document(source) if isinstance(source, str) else next(as_documents([source]))
