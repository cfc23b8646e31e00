"""The vectors of stored documents."""

from collections.abc import Iterator, Sequence

import numpy as np

from kosgraph.arrays import Floats, batches
from kosgraph.graph.cache import digest
from kosgraph.queries.angles.spaces import ModelSpace, VectorSpace
from kosgraph.store.documents import documents, full_text
from kosgraph.store.encodings import encodings_by_digest
from kosgraph.text.languages import UNDETERMINED

_DOCUMENTS_PER_READ = 2000


def served_texts(
    space: VectorSpace, corpus: str, ids: Sequence[str]
) -> Iterator[tuple[list[str], list[str]]]:
    """Batches of ids with their texts. A text is empty if the space lacks its language."""
    for some in batches(ids, _DOCUMENTS_PER_READ):
        served = {
            id_: full_text(one.title, one.text)
            for id_, one in documents(space.graph, corpus, some).items()
            if space.serves(one.lang or UNDETERMINED)
        }
        yield some, [served.get(id_, "") for id_ in some]


def vectors_of_documents(
    space: VectorSpace, corpus: str, ids: Sequence[str]
) -> Iterator[tuple[list[str], Floats]]:
    """Batches of ids with their vectors. A document without a vector gets a row of zeros."""
    for some, texts in served_texts(space, corpus, ids):
        yield some, cached_text_vectors(space, texts)


def cached_text_vectors(space: VectorSpace, texts: Sequence[str]) -> Floats:
    """Like `text_vectors`, but reuses the encodings that are stored in the graph."""
    if not isinstance(space, ModelSpace):
        return space.text_vectors(texts)
    digests = [digest(space.version, text) for text in texts]
    stored = encodings_by_digest(space.graph, set(digests))
    missing = [text for text, one in zip(texts, digests, strict=True) if one not in stored]
    new = iter(space.text_vectors(missing))
    return np.array([stored[one].vectors[0] if one in stored else next(new) for one in digests])
