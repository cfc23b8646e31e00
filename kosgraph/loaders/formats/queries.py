"""Read queries, such as BEIR's, from a file or from Python objects."""

from collections import Counter
from collections.abc import Iterable, Mapping
from os import PathLike
from typing import TypeAlias

from kosgraph.errors import InputError, listed
from kosgraph.loaders.formats.documents import Source, as_documents, read_documents, rows_of
from kosgraph.loaders.formats.fields import Fields
from kosgraph.loaders.formats.files import FilePath, plain_name
from kosgraph.loaders.formats.readers.plain_text import TEXT_ENDINGS
from kosgraph.store.documents import Document

# A file, texts by id, or texts and documents.
Queries: TypeAlias = FilePath | Mapping[str, Source] | Iterable[Source]

_FIELDS = Fields(usual_ids=(*Fields.usual_ids, "query_id", "query-id", "qid"))


def read_queries(source: Queries, encoding: str | None = None) -> dict[str, Document]:
    """Queries by id, from any document format. A query without an id gets its number."""
    if isinstance(source, Mapping):
        return {str(id_): _document(one) for id_, one in source.items()}
    if isinstance(source, str | PathLike):
        path, queries = source, _in_file(source, encoding)
    else:
        path, queries = "The input", list(map(_document, rows_of(source)))
    ids = Counter(query.id or str(number) for number, query in enumerate(queries, 1))
    if repeated := [id_ for id_, count in ids.items() if count > 1]:
        raise InputError(f"{path} repeats the id {listed(repeated)}. Give each text a unique id.")
    return dict(zip(ids, queries, strict=True))


def _in_file(path: FilePath, encoding: str | None) -> list[Document]:
    """A text file has one query on each line, optionally after its id and a tab."""
    found = list(read_documents([path], _FIELDS, encoding))
    name = plain_name(path)
    if [one.id for one in found] != [name.stem] or name.suffix.lower() not in TEXT_ENDINGS:
        return found
    rows = [line.strip().split("\t", 1) for line in found[0].text.split("\n") if line.strip()]
    if all(len(row) == 2 for row in rows):
        return [Document(text, id_) for id_, text in rows]
    return [Document(" ".join(row)) for row in rows]


def _document(source: Source) -> Document:
    # A plain text has no fields to check, and checking would take as long as answering.
    return Document(source) if isinstance(source, str) else next(as_documents([source], _FIELDS))
