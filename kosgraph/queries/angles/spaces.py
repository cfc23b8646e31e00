"""The two kinds of space: a table of word vectors, and a model that encodes texts."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from kosgraph.arrays import Floats, Sparse, batches, occurrences, with_values
from kosgraph.errors import DatabaseError, InputError, KosgraphError, NotFoundError, listed
from kosgraph.graph.cache import Key
from kosgraph.graph.catalog import Catalog, Entry
from kosgraph.graph.connection import Graph
from kosgraph.progress import task
from kosgraph.queries.angles import models
from kosgraph.queries.angles.geometry import unit
from kosgraph.queries.angles.key_index import ENTITY, KeyIndex, form_of
from kosgraph.store.embeddings import is_supplied
from kosgraph.store.vectors import add_block, stored_blocks, stored_keys
from kosgraph.text.languages import UNDETERMINED, primary
from kosgraph.text.words import words

_TEXTS_PER_BATCH = 256
_LONGEST_KEY = 200


class VectorSpace(ABC):
    """One version of a space. `language` is None if the space supports all languages."""

    def __init__(self, graph: Graph, entry: Entry) -> None:
        self.graph = graph
        self.name = entry.name
        self.version: str = entry.properties["version"]
        self.dimensions: int = entry.properties["dimensions"]
        self.language = language_of_space(entry)

    def serves(self, lang: str) -> bool:
        return self.language is None or primary(lang) in (self.language, UNDETERMINED)

    @abstractmethod
    def knows(self, word: str) -> bool:
        """Whether the word has a vector."""

    @abstractmethod
    def word_vectors(self, wanted: Sequence[str]) -> Floats:
        """The vector of each word, not normalised. Raises an error for unknown words."""

    @abstractmethod
    def text_vectors(self, texts: Sequence[str]) -> Floats:
        """A row for each text, which is zero if the text has no vector."""

    @abstractmethod
    def exemplar_key(self, label: str) -> str | None:
        """The key that represents a label in this space, or None."""

    def query_vectors(self, texts: Sequence[str]) -> Floats:
        """Like `text_vectors`, for texts that are compared with documents: queries and labels."""
        return self.text_vectors(texts)

    def exemplar_vectors(self, keys: Sequence[str]) -> Floats:
        return self.query_vectors(keys)

    def known_exemplar_vectors(self, keys: Sequence[str]) -> Floats:
        """The same, with zeros for the keys that a model has not encoded yet."""
        return self.exemplar_vectors(keys)

    def pinned_key(self, written: str) -> str:
        """The key to store for what a curator wrote: a key, an entity's name or a text."""
        return written

    def unknown_words(self, text: str) -> list[str]:
        return []

    def no_vector(self, text: str) -> KosgraphError:
        if not text.strip():
            return InputError("The text is empty. Give at least one word.")
        return self.not_found(self.unknown_words(text) or [text[:80]])

    def not_found(self, unknown: Sequence[str]) -> NotFoundError:
        names = listed([repr(word) for word in dict.fromkeys(unknown)])
        return NotFoundError(f"The space {self.name} has no vector for {names}.")


@dataclass(frozen=True)
class _VectorTable:
    vectors: Floats
    centre: Floats


class WordSpace(VectorSpace):
    def __init__(self, graph: Graph, entry: Entry) -> None:
        super().__init__(graph, entry)
        self._size: int = entry.properties["size"]

    @cached_property
    def key_index(self) -> KeyIndex:
        def read() -> KeyIndex:
            keys = stored_keys(self.graph, self.name, self.version)
            self._require_complete(len(keys))
            return KeyIndex.of(keys)

        return self.graph.cache.get(Key("Space", self.name, "keys"), self.version, KeyIndex, read)

    @cached_property
    def stop_words(self) -> frozenset[str]:
        return self.key_index.stop_words(self.language)

    @property
    def vectors(self) -> Floats:
        return self._table.vectors

    @property
    def centre(self) -> Floats:
        """The mean of all unit vectors."""
        return self._table.centre

    def knows(self, word: str) -> bool:
        return self.key_index.find(word) is not None

    def word_vectors(self, wanted: Sequence[str]) -> Floats:
        rows = [self.key_index.find(word) for word in wanted]
        if unknown := [word for word, row in zip(wanted, rows, strict=True) if row is None]:
            raise self.not_found(unknown)
        return self.vectors[np.array(rows, np.intp)]

    def not_found(self, unknown: Sequence[str]) -> NotFoundError:
        from kosgraph.text.spelling import did_you_mean

        hint = did_you_mean(unknown[0], self.key_index.keys)
        return NotFoundError(f"{super().not_found(unknown)}{hint}")

    def unknown_words(self, text: str) -> list[str]:
        if self.row_of_whole(text) is not None:
            return []
        if text.startswith(ENTITY):
            return [text]
        missing = (word for word in dict.fromkeys(words(text)) if word not in self.key_index.forms)
        return [word for word in missing if word not in self.stop_words]

    def text_vectors(self, texts: Sequence[str]) -> Floats:
        """The unit vector of a text that is a key, and otherwise the mean of its words' vectors."""
        means = self.means(*count_words(texts))
        for at, text in enumerate(texts):
            if (row := self.row_of_whole(text)) is not None:
                means[at] = unit(self.vectors[row].astype(np.float64))
            elif text.startswith(ENTITY):
                means[at] = 0
        return means

    def row_of_whole(self, text: str) -> int | None:
        return self.key_index.find(text.strip()) if len(text) <= _LONGEST_KEY else None

    def means(self, counts: Sparse, vocabulary: Sequence[str]) -> Floats:
        """For a texts × normal forms matrix, the mean unit vector of each text's counted words."""
        weights, rows = self.counted(counts, vocabulary)
        totals = np.maximum(weights.sum(axis=1, dtype=np.float64), 1)[:, None]
        return np.asarray(weights @ unit(self.vectors[rows].astype(np.float64)) / totals)

    def counted(self, counts: Sparse, vocabulary: Sequence[str]) -> tuple[Sparse, list[int]]:
        """Remove unknown words, and remove stop words unless a text has no other known word.

        Returns the remaining counts, and the vector row of each remaining column.
        """
        forms = self.key_index.forms
        known = [at for at in np.unique(counts.indices).tolist() if vocabulary[at] in forms]
        counts = counts[:, np.array(known, np.intp)]
        content = np.array([vocabulary[at] not in self.stop_words for at in known], np.float32)
        only_stop_words = np.repeat(counts @ content == 0, np.diff(counts.indptr))
        weights = counts.data * np.maximum(content[counts.indices], only_stop_words)
        return with_values(counts, weights), [forms[vocabulary[at]] for at in known]

    def exemplar_key(self, label: str) -> str | None:
        """The entity with that name, or the label as one key, or its words if all are known."""
        form = form_of(label)
        for spelling in (ENTITY + label, label):
            if (row := self.key_index.find(spelling)) is not None:
                return self.key_index.keys[row]
        if label.startswith(ENTITY):
            return None
        parts = [word for word in form.split() if word not in self.stop_words]
        return form if parts and all(word in self.key_index.forms for word in parts) else None

    def pinned_key(self, written: str) -> str:
        key = written if written in self.key_index.rows else self.exemplar_key(written)
        # A longer text can be an exemplar if less than a third of its words are unknown.
        if key is None and 3 * len(self.unknown_words(written)) < len(words(written)):
            key = written
        if key is None or not self.text_vectors([key]).any():
            raise self.no_vector(written)
        return key

    @cached_property
    def _table(self) -> _VectorTable:
        key = Key("Space", self.name, "vectors")
        return self.graph.cache.get(key, self.version, _VectorTable, self._read_table)

    def _read_table(self) -> _VectorTable:
        vectors = np.empty((self._size, self.dimensions), np.float32)
        total, done = np.zeros(self.dimensions), 0
        with task(f"Reading the space {self.name}", self._size) as advance:
            for _, block in stored_blocks(self.graph, self.name, self.version, self.dimensions):
                vectors[done : done + len(block)] = block
                total += unit(block).sum(axis=0, dtype=np.float64)
                done += len(block)
                advance(len(block))
        self._require_complete(done)
        return _VectorTable(vectors, total / done)

    def _require_complete(self, rows: int) -> None:
        if rows != self._size:
            raise DatabaseError(
                f"The space {self.name} has only {rows:,} of its {self._size:,} vectors. "
                "If it was being replaced, try again. Otherwise load it again."
            )


class ModelSpace(VectorSpace):
    def __init__(self, graph: Graph, entry: Entry) -> None:
        super().__init__(graph, entry)
        self.model: str = entry.properties["model"]
        has_roles = models.has_roles(self.version)
        self.query_role: models.Role = "query" if has_roles else None
        self.document_role: models.Role = "document" if has_roles else None

    def knows(self, word: str) -> bool:
        return bool(word.strip())

    def word_vectors(self, wanted: Sequence[str]) -> Floats:
        if unknown := [word for word in wanted if not self.knows(word)]:
            raise self.not_found(unknown)
        return self.query_vectors(wanted)

    def text_vectors(self, texts: Sequence[str]) -> Floats:
        return self._encoded(texts, self.document_role)

    def query_vectors(self, texts: Sequence[str]) -> Floats:
        return self._encoded(texts, self.query_role)

    def _encoded(self, texts: Sequence[str], role: models.Role) -> Floats:
        encode = partial(models.encode_whole, role=role)
        parts = [np.empty((0, self.dimensions), np.float32)]
        with task(f"Encoding with {self.name}", len(texts)) as advance:
            groups = batches(texts, _TEXTS_PER_BATCH)
            for vectors in self.graph.workers.map(encode, self.model, groups):
                parts.append(self.checked(vectors))
                advance(len(vectors))
        return np.concatenate(parts)

    def checked(self, vectors: Floats) -> Floats:
        if vectors.shape[1] != self.dimensions:
            raise InputError(
                f"The space {self.name} has {self.dimensions} dimensions, but its model "
                f"{self.model} now returns {vectors.shape[1]}. Load the space again."
            )
        return vectors

    def exemplar_key(self, label: str) -> str | None:
        return label if self.knows(label) else None

    def exemplar_vectors(self, keys: Sequence[str]) -> Floats:
        """Exemplar vectors are stored in the graph, so that each key is encoded only once."""
        stored = self._stored_exemplars()
        missing = sorted(set(keys) - set(stored))
        with task(f"Encoding labels with {self.name}", len(missing)) as advance:
            for some in batches(missing, 4 * _TEXTS_PER_BATCH):
                vectors = self.query_vectors(some)
                add_block(self.graph, self.name, self.version, len(stored), some, vectors)
                stored.update(zip(some, vectors, strict=True))
                advance(len(some))
        return np.array([stored[key] for key in keys], np.float32).reshape(-1, self.dimensions)

    def known_exemplar_vectors(self, keys: Sequence[str]) -> Floats:
        stored, blank = self._stored_exemplars(), np.zeros(self.dimensions, np.float32)
        return np.array([stored.get(key, blank) for key in keys]).reshape(-1, self.dimensions)

    def _stored_exemplars(self) -> dict[str, Floats]:
        stored: dict[str, Floats] = {}
        for names, vectors in stored_blocks(self.graph, self.name, self.version, self.dimensions):
            stored = dict(zip(names, vectors, strict=True)) | stored
        return stored


def open_space(graph: Graph, catalog: Catalog, name: str) -> VectorSpace:
    entry = catalog.get("Space", name)
    if is_supplied(entry):
        raise InputError(
            f"The space {name} holds embeddings that were computed elsewhere, so it has no vector "
            "for a word, a label or a new text. Use a space of word vectors or a model for this."
        )
    kind = ModelSpace if entry.properties.get("model") else WordSpace
    version = f"{entry.properties['version']}/{language_of_space(entry)}"
    return graph.cache.memo(Key("Space", name, "space"), version, lambda: kind(graph, entry))


def language_of_space(entry: Entry) -> str | None:
    language = primary(entry.properties.get("lang") or UNDETERMINED)
    return None if language in (UNDETERMINED, "mul") else language


def word_vectors(graph: Graph, catalog: Catalog, space: str, words: Sequence[str]) -> Floats:
    """The vector of each word, not normalised. The error for unknown words names them."""
    return open_space(graph, catalog, space).word_vectors(words)


def count_words(texts: Sequence[str]) -> tuple[Sparse, list[str]]:
    """A texts × normal forms matrix of counts, and the normal forms."""
    forms, counts = occurrences([words(text) for text in texts])
    return counts.T.tocsr(), forms
