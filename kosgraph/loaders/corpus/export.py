"""Write a corpus as JSON Lines that the loader reads back."""

import json

from xopen import xopen

from kosgraph.arrays import batches
from kosgraph.exports import replacing
from kosgraph.graph.catalog import Catalog
from kosgraph.graph.connection import Graph
from kosgraph.loaders.formats.files import FilePath
from kosgraph.progress import task
from kosgraph.store.documents import document_ids, documents
from kosgraph.store.embeddings import embeddings_of, supplied_space

_DOCUMENTS_A_READ = 2000


def export_corpus(graph: Graph, catalog: Catalog, corpus: str, path: FilePath) -> int:
    ids, written = document_ids(graph, corpus), 0
    space = supplied_space(catalog, corpus)
    with (
        replacing(path) as draft,
        xopen(draft, "wt", encoding="utf-8", threads=0) as file,
        task(f"Exporting {corpus}", len(ids)) as advance,
    ):
        for some in batches(ids, _DOCUMENTS_A_READ):
            vectors = embeddings_of(graph, corpus, space, some) if space else {}
            for id_, document in documents(graph, corpus, some, as_stated=True).items():
                record = {"id": id_} | {k: v for k, v in vars(document).items() if v}
                if space and id_ in vectors:
                    # The shortest decimals that read back as the same float32 numbers.
                    record[space.field] = [float(str(number)) for number in vectors[id_]]
                file.write(json.dumps(record, ensure_ascii=False, default=str) + "\n")
                written += 1
            advance(len(some))
    return written
