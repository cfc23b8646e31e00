"""The vectors of stored documents, and a model's encodings of them."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from kosgraph.arrays import Floats, batches
from kosgraph.graph.cache import digest
from kosgraph.graph.connection import Graph
from kosgraph.graph.documents import documents as read_documents
from kosgraph.graph.documents import full_text, full_texts
from kosgraph.graph.encodings import Encoding, encodings_by_digest, stored_digests, write_encodings
from kosgraph.progress import task
from kosgraph.queries.angles.models import encode_documents
from kosgraph.queries.angles.spaces import ModelSpace, VectorSpace
from kosgraph.text.languages import UNDETERMINED

_DOCUMENTS_A_READ = 2000
_DOCUMENTS_AN_ENCODING = 32


def served_texts(
    space: VectorSpace, corpus: str, ids: Sequence[str]
) -> Iterator[tuple[list[str], list[str]]]:
    """Batches of ids with their texts. A text in a language that the space lacks is empty."""
    for some in batches(ids, _DOCUMENTS_A_READ):
        served = {
            id_: full_text(one.title, one.text)
            for id_, one in read_documents(space.graph, corpus, some).items()
            if space.serves(one.lang or UNDETERMINED)
        }
        yield some, [served.get(id_, "") for id_ in some]


def vectors_of_documents(
    space: VectorSpace, corpus: str, ids: Sequence[str]
) -> Iterator[tuple[list[str], Floats]]:
    """Batches of ids with the vectors of their texts, which are zero where there is none."""
    for some, texts in served_texts(space, corpus, ids):
        yield some, remembered_vectors(space, texts)


def remembered_vectors(space: VectorSpace, texts: Sequence[str]) -> Floats:
    """Like `text_vectors`, without encoding again what the graph holds."""
    if not isinstance(space, ModelSpace):
        return space.text_vectors(texts)
    digests = [digest(space.version, text) for text in texts]
    held = encodings_by_digest(space.graph, set(digests))
    new = iter(
        space.text_vectors([t for t, d in zip(texts, digests, strict=True) if d not in held])
    )
    return np.array([held[one].vectors[0] if one in held else next(new) for one in digests])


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
    """By digest: first the copies that the graph has, then new ones as they are made."""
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
