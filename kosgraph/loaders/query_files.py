"""Files of texts to ask about, such as BEIR's queries."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from os import PathLike

from kosgraph.errors import InputError, listed
from kosgraph.graph.documents import Document
from kosgraph.loaders.corpus_files import Source, as_documents, read_documents
from kosgraph.loaders.files import FilePath


def read_queries(
    source: FilePath | Iterable[Source], encoding: str | None = None
) -> dict[str, Document]:
    """Texts by id, in any form that a corpus's may have. A missing id is the text's number."""
    if isinstance(source, str | PathLike):
        path, found = source, read_documents([source], encoding=encoding)
    else:
        path, found = "The input", as_documents(source)
    queries = [replace(one, id=one.id or str(number)) for number, one in enumerate(found, 1)]
    ids = Counter(str(query.id) for query in queries)
    if repeated := [id_ for id_, count in ids.items() if count > 1]:
        raise InputError(f"{path} repeats the id {listed(repeated)}. Give each text its own.")
    return dict(zip(ids, queries, strict=True))
