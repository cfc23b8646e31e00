"""Write a corpus as JSON Lines that the loader reads back."""

import json

from xopen import xopen

from kosgraph.arrays import batches
from kosgraph.exports import replacing
from kosgraph.graph.connection import Graph
from kosgraph.loaders.formats.files import FilePath
from kosgraph.progress import task
from kosgraph.store.documents import document_ids, documents

_DOCUMENTS_A_READ = 2000


def export_corpus(graph: Graph, corpus: str, path: FilePath) -> int:
    ids, written = document_ids(graph, corpus), 0
    with (
        replacing(path) as draft,
        xopen(draft, "wt", encoding="utf-8", threads=0) as file,
        task(f"Exporting {corpus}", len(ids)) as advance,
    ):
        for some in batches(ids, _DOCUMENTS_A_READ):
            for document in documents(graph, corpus, some, as_stated=True).values():
                record = {"id": document.id} | {k: v for k, v in vars(document).items() if v}
                file.write(json.dumps(record, ensure_ascii=False, default=str) + "\n")
                written += 1
            advance(len(some))
    return written
