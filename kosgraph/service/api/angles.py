"""The queries of a space that involve concepts: angles, exemplars and comparisons."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from os import PathLike
from typing import Any

import numpy as np

from kosgraph.arrays import Floats, batches, several
from kosgraph.blocks import Block
from kosgraph.errors import InputError, KosgraphError, require_positive
from kosgraph.exports import write_csv
from kosgraph.graph.catalog import Catalog
from kosgraph.indexing.spaces import follow_space, write_pins
from kosgraph.loaders.formats.files import FilePath
from kosgraph.loaders.formats.space_tables import read_pairs, read_pins
from kosgraph.ontology.thesaurus import resolve_concept
from kosgraph.progress import task
from kosgraph.queries.angles.comparison import Comparison, compare
from kosgraph.queries.angles.coordinates import DECIMALS, AngleMatrix, Angles, Frame
from kosgraph.queries.angles.documents import cached_text_vectors, vectors_of_documents
from kosgraph.queries.angles.exemplar_list import ExemplarList, list_exemplars
from kosgraph.queries.angles.exemplars import exemplars
from kosgraph.queries.angles.spaces import open_space
from kosgraph.records import Record
from kosgraph.service.api.handle import Handle
from kosgraph.store.documents import document, document_ids, full_text
from kosgraph.store.thesauri import thesaurus
from kosgraph.text.languages import UNDETERMINED, language_tag

_PAIRS_PER_BATCH = 2000

Concepts = str | Iterable[str]


class AngleExport(Record):
    """The result of writing an angle matrix to a file.

    Attributes:
        documents: The number of rows.
        concepts: The number of columns of angles.
        without_vector: The number of documents that were left out because they have no vector.
    """

    file: str
    documents: int
    concepts: int
    without_vector: int

    def blocks(self) -> Iterable[Block]:
        yield f"Wrote {self.documents:,} documents by {self.concepts:,} concepts to {self.file}."
        if self.without_vector:
            yield f"Left out {self.without_vector:,} documents that have no vector in this space."


class AngleQuestions(Handle):
    """The methods of `Space` that relate texts to the concepts of a vocabulary."""

    kind = "Space"

    def angles(
        self,
        text: str,
        *,
        vocab: str,
        k: int = 10,
        concepts: Concepts = (),
        lang: str | None = None,
    ) -> Angles:
        """Measure the angles between a word or text and concepts.

        Args:
            text: A word, a key of the space, or any text.
            vocab: The vocabulary of the concepts.
            k: The number of closest concepts to return.
            concepts: Labels or URIs of the concepts to return instead of the closest.
            lang: The language of the labels in the result. Default: the space's language.

        Raises:
            NotFoundError: If the text has no vector, or a named concept has no exemplar.

        Example:
            for angle in kg.space("demo-en").angles("wheat harvest", vocab="demo", k=3):
                print(angle.label, angle.degrees)
        """
        require_positive(k=k)
        frame = self._frame(self._graph.probe(), vocab, lang)
        return frame.angles(text, frame.space.text_vectors([text])[0], k, several(concepts))

    def document_angles(
        self,
        corpus: str,
        id: str,
        *,
        vocab: str,
        k: int = 10,
        concepts: Concepts = (),
        lang: str | None = None,
    ) -> Angles:
        """Measure the angles between a stored document and concepts.

        Args:
            corpus: The corpus that contains the document.
            id: The id of the document.
            vocab: The vocabulary of the concepts.
            k: The number of closest concepts to return.
            concepts: Labels or URIs of the concepts to return instead of the closest.
            lang: The language of the labels in the result. Default: the space's language.
        """
        require_positive(k=k)
        catalog = self._graph.probe()
        found = document(self._graph, catalog.get("Corpus", corpus).name, id)
        frame, text = self._frame(catalog, vocab, lang), full_text(found.title, found.text)
        if not frame.space.serves(found.lang or UNDETERMINED):
            raise InputError(
                f"The document {id!r} is in {found.lang}, but the space {self.name} is in "
                f"{frame.space.language}. Use a space in the document's language."
            )
        return frame.angles(text, cached_text_vectors(frame.space, [text])[0], k, several(concepts))

    def angle_matrix(
        self, corpus: str, *, vocab: str, concepts: Concepts = (), lang: str | None = None
    ) -> AngleMatrix:
        """Return the angles of all documents to concepts, as a matrix in memory.

        For a matrix that does not fit in memory, use `export_angles`.

        Args:
            corpus: The corpus of the documents.
            vocab: The vocabulary of the concepts.
            concepts: Labels or URIs of the concepts to include. Default: all that have an exemplar.
            lang: The language of the labels in the result. Default: the space's language.

        Example:
            matrix = kg.space("demo-en").angle_matrix("demo", vocab="demo", concepts=["gold"])
            print(matrix.ids[0], matrix.degrees[0])
        """
        ids, uris, labels, parts = self._matrix(corpus, vocab, concepts, lang)
        rows: list[str] = []
        values = [np.empty((0, len(uris)), np.float32)]
        for some, part in parts:
            rows += some
            values.append(part.astype(np.float32))
        without_vector = tuple(sorted(set(ids) - set(rows)))
        return AngleMatrix(tuple(rows), uris, labels, np.concatenate(values), without_vector)

    def export_angles(
        self,
        corpus: str,
        file: FilePath,
        *,
        vocab: str,
        concepts: Concepts = (),
        lang: str | None = None,
    ) -> AngleExport:
        """Write the angles of all documents to concepts as a CSV table.

        Args:
            corpus: The corpus of the documents.
            file: The file to write. Each concept's column is named `label <uri>`.
            vocab: The vocabulary of the concepts.
            concepts: Labels or URIs of the concepts to include. Default: all that have an exemplar.
            lang: The language of the labels in the result. Default: the space's language.
        """
        ids, uris, labels, parts = self._matrix(corpus, vocab, concepts, lang)
        written = 0

        def rows() -> Iterator[list[Any]]:
            nonlocal written
            with task(f"Writing {file}", len(ids)) as advance:
                for some, part in parts:
                    for id_, row in zip(some, part.round(DECIMALS), strict=True):
                        yield [id_, *row.tolist()]
                        advance(1)
                    written += len(some)

        names = (f"{label} <{uri}>" for label, uri in zip(labels, uris, strict=True))
        write_csv(file, ["id", *names], rows())
        return AngleExport(str(file), written, len(uris), len(ids) - written)

    def exemplars(self, vocab: str, *, lang: str | None = None) -> ExemplarList:
        """List the exemplar of each concept, and the concepts that have no exemplar.

        Args:
            vocab: The vocabulary of the concepts.
            lang: The language of the labels in the result. Default: the space's language.

        Example:
            exemplars = kg.space("demo-de").exemplars("demo")
            print(len(exemplars), [concept.label for concept in exemplars.missing])
        """
        graph, catalog = self._graph, self._graph.probe()
        space, concepts = open_space(graph, catalog, self.name), thesaurus(graph, catalog, vocab)
        return list_exemplars(graph, catalog, space, concepts, lang and language_tag(lang))

    def pin(
        self, vocab: str, pins: Mapping[str, str | None] | FilePath, *, encoding: str | None = None
    ) -> ExemplarList:
        """Choose the exemplars of concepts. Pinned exemplars are kept when the vocabulary changes.

        Args:
            vocab: The vocabulary of the concepts.
            pins: A mapping from a concept's label or URI to a key or a text, or a table file with
                the columns `concept` (or `uri`) and `exemplar`. An empty value removes the pin.
            encoding: The file's encoding, if it is not UTF-8 or UTF-16.

        Returns:
            All exemplars of the vocabulary after the change.
        """
        if isinstance(pins, Mapping):
            rows = [("", concept, key or "") for concept, key in pins.items()]
        else:
            rows = [(f"{pins}, line {n}: ", a, b) for n, a, b in read_pins(pins, encoding)]
        graph, name = self._graph, self.name
        with graph.lock("Space", name) as catalog:
            space, concepts = open_space(graph, catalog, name), thesaurus(graph, catalog, vocab)
            chosen: dict[str, str | None] = {}
            for where, reference, written in rows:
                try:
                    uri = concepts.uris[resolve_concept([concepts], reference)[1]]
                    key = space.pinned_key(written) if written else None
                    if chosen.setdefault(uri, key) != key:
                        raise InputError(f"{reference!r} has two exemplars. Keep one.")
                except KosgraphError as error:
                    raise type(error)(f"{where}{error}") from None
            write_pins(graph, space, concepts, chosen)
        follow_space(graph, name)
        return self.exemplars(vocab)

    def compare(
        self,
        other: str,
        *,
        vocab: str,
        corpora: str | Sequence[str] = (),
        pairs: Iterable[tuple[str, str]] | FilePath | None = None,
        encoding: str | None = None,
        k: int = 10,
    ) -> Comparison:
        """Compare the angles of equivalent documents in this space and in another space.

        Args:
            other: The name of the second space.
            vocab: The vocabulary of the concepts.
            corpora: Two corpora, one for each space, whose documents are paired by id. With one
                corpus, each document is paired with itself.
            pairs: Pairs of texts or keys, or pairs of document ids if `corpora` is given. A table
                file must have the columns `first` and `second`.
            encoding: The file's encoding, if it is not UTF-8 or UTF-16.
            k: The number of concepts in `least_alike`.

        Example:
            pairs = [("gold", "Gold"), ("wheat", "Weizen")]
            print(kg.space("demo-en").compare("demo-de", vocab="demo", pairs=pairs).differences)
        """
        require_positive(k=k)
        graph, catalog, names = self._graph, self._graph.probe(), several(corpora)
        if len(names) > 2 or (not names and pairs is None):
            raise InputError("Give the documents to compare: one or two corpora, or pairs.")
        names = [catalog.get("Corpus", name).name for name in (names * 2)[:2]]
        if pairs is None:
            common = set(document_ids(graph, names[0])) & set(document_ids(graph, names[1]))
            if not common:
                raise InputError(f"{names[0]} and {names[1]} have no id in common. Give `pairs`.")
            pairs = [(id_, id_) for id_ in sorted(common)]
        given = read_pairs(pairs, encoding) if isinstance(pairs, str | PathLike) else list(pairs)
        frames = self._frame(catalog, vocab), AngleQuestions(graph, other)._frame(catalog, vocab)

        def vectors(side: int, some: list[tuple[str, str]]) -> Floats:
            space, items = frames[side].space, [pair[side] for pair in some]
            if not names:
                return space.text_vectors(items)
            return np.concatenate([v for _, v in vectors_of_documents(space, names[side], items)])

        groups = batches(given, _PAIRS_PER_BATCH)
        encoded = (([a for a, _ in some], vectors(0, some), vectors(1, some)) for some in groups)
        return compare(frames, encoded, k)

    def _frame(self, catalog: Catalog, vocab: str, lang: str | None = None) -> Frame:
        graph, tag = self._graph, lang and language_tag(lang)
        space, concepts = open_space(graph, catalog, self.name), thesaurus(graph, catalog, vocab)
        return Frame(space, concepts, exemplars(graph, catalog, space, concepts), tag)

    def _matrix(
        self, corpus: str, vocab: str, concepts: Concepts, lang: str | None
    ) -> tuple[list[str], tuple[str, ...], tuple[str, ...], Iterator[tuple[list[str], Floats]]]:
        catalog = self._graph.probe()
        ids = document_ids(self._graph, catalog.get("Corpus", corpus).name)
        frame = self._frame(catalog, vocab, lang)
        rows = frame.rows(several(concepts))
        uris, labels = tuple(map(frame.uri, rows)), tuple(map(frame.label, rows))
        return ids, uris, labels, frame.matrix_parts(corpus, ids, rows)
