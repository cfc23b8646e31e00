"""Give documents a model's encodings of their present texts."""

from collections.abc import Iterator, Sequence
from functools import partial

from kosgraph.arrays import batches
from kosgraph.graph.cache import digest
from kosgraph.graph.connection import Graph
from kosgraph.progress import task
from kosgraph.queries.angles.models import encode_documents
from kosgraph.queries.angles.spaces import ModelSpace
from kosgraph.store.documents import full_texts
from kosgraph.store.encodings import Encoding, encodings_by_digest, stored_digests, write_encodings

_DOCUMENTS_A_READ = 2000

_DOCUMENTS_AN_ENCODING = 32


def encode_corpus(graph: Graph, space: ModelSpace, corpus: str, ids: Sequence[str]) -> None:
    """Give each of these documents an encoding of its present text. The caller holds the lock."""
    write = partial(write_encodings, corpus=corpus, space=space.name, version=space.version)
    with task(f"Encoding {corpus} with {space.name}", len(ids)) as advance:
        for some in batches(ids, _DOCUMENTS_A_READ):
            stored = stored_digests(graph, corpus, space.name, some)
            texts: dict[str, str] = {}
            waiting: dict[str, list[str]] = {}
            for id_, text in zip(some, full_texts(graph, corpus, some), strict=True):
                if stored.get(id_) != (wanted := digest(space.version, text)):
                    texts[wanted] = text
                    waiting.setdefault(wanted, []).append(id_)
            advance(len(some) - sum(map(len, waiting.values())))
            for ready in _encodings(graph, space, texts):
                by_id = {id_: (one, ready[one]) for one in ready for id_ in waiting[one]}
                graph.write(partial(write, by_id=by_id))
                advance(len(by_id))


def _encodings(
    graph: Graph, space: ModelSpace, texts: dict[str, str]
) -> Iterator[dict[str, Encoding]]:
    """Yield encodings by digest: first those that the graph has, then newly computed ones."""
    if held := encodings_by_digest(graph, texts):
        yield held
    groups = list(batches((one for one in texts if one not in held), _DOCUMENTS_AN_ENCODING))
    encode = partial(encode_documents, role=space.document_role)
    made = graph.workers.map(
        encode, space.model, ([texts[one] for one in group] for group in groups)
    )
    for group, encodings in zip(groups, made, strict=True):
        space.checked(encodings[0].vectors)
        yield dict(zip(group, encodings, strict=True))
