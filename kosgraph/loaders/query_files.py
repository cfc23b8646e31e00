"""Files of texts to ask about, such as BEIR's queries."""

from collections import Counter
from dataclasses import replace

from kosgraph.errors import InputError, listed
from kosgraph.graph.documents import Document
from kosgraph.loaders.corpus_files import read_documents
from kosgraph.loaders.files import FilePath


def read_queries(path: FilePath, encoding: str | None = None) -> dict[str, Document]:
    """Texts by id, in any format that a corpus may have. A missing id is the text's number."""
    found = enumerate(read_documents([path], encoding=encoding), 1)
    queries = [replace(query, id=query.id or str(number)) for number, query in found]
    ids = Counter(str(query.id) for query in queries)
    if repeated := [id_ for id_, count in ids.items() if count > 1]:
        raise InputError(f"{path} repeats the id {listed(repeated)}. Give each text its own.")
    return dict(zip(ids, queries, strict=True))
