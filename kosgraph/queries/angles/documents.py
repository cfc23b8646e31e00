"""The vectors of stored documents."""

from collections.abc import Iterator, Sequence

import numpy as np

from kosgraph.arrays import Floats, batches
from kosgraph.graph.cache import digest
from kosgraph.queries.angles.spaces import ModelSpace, VectorSpace
from kosgraph.store.documents import documents as read_documents
from kosgraph.store.documents import full_text
from kosgraph.store.encodings import encodings_by_digest
from kosgraph.text.languages import UNDETERMINED

_DOCUMENTS_A_READ = 2000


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
