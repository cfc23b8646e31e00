"""The handle of a vector space: loading and dropping it. Its queries are in `angles`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kosgraph.arrays import Floats
from kosgraph.blocks import Block, facts
from kosgraph.errors import InputError, listed, require_confirmation
from kosgraph.graph.catalog import Catalog, Entry, check_name
from kosgraph.graph.connection import Graph
from kosgraph.indexing.spaces import follow_space, loss_of_pins, remove_space
from kosgraph.loaders.formats.files import FilePath
from kosgraph.loaders.formats.vectors import (
    Block as VectorBlock,
    Skipped,
    given_vectors,
    read_vectors,
)
from kosgraph.loaders.space import write_model, write_vectors
from kosgraph.queries.angles.geometry import has_direction, unit
from kosgraph.queries.angles.models import identify
from kosgraph.queries.angles.spaces import WordSpace, open_space
from kosgraph.records import Record, Results
from kosgraph.service.api.angles import AngleQuestions
from kosgraph.service.api.cohesion import CohesionQuestions
from kosgraph.store.axes import axes_in
from kosgraph.store.embeddings import is_supplied
from kosgraph.text.languages import language_tag, standard_tag


class SpaceSummary(Record):
    """A description of a vector space.

    Attributes:
        lang: The language of its words, or None for a model.
        vectors: The number of vectors, or None for a model.
        model: The name or folder of the model, or None for word vectors.
        corpora: The corpora that are indexed by the space.
        supplied: Whether it holds documents' embeddings that were computed elsewhere. It then
            has no language, number of vectors or model.
    """

    name: str
    lang: str | None
    dimensions: int
    vectors: int | None
    model: str | None
    corpora: tuple[str, ...]
    supplied: bool = False


class SpaceLoad(SpaceSummary):
    """The result of loading a space.

    Attributes:
        unreadable_keys: The number of keys that were skipped because they are empty or not UTF-8.
        first_unreadable: The line or row of the first unreadable key.
        repeated_keys: The number of keys that were skipped because they occurred before.
        first_repeated: The line or row of the first repeated key.
    """

    unreadable_keys: int = 0
    first_unreadable: int | None = None
    repeated_keys: int = 0
    first_repeated: int | None = None

    def blocks(self) -> Iterable[Block]:
        content = (
            f"is the model {self.model}, with" if self.model else f"has {self.vectors:,} vectors of"
        )
        yield f"The space {self.name} {content} {self.dimensions:,} dimensions."
        skipped = {
            "skipped, key empty or not UTF-8": (self.unreadable_keys, self.first_unreadable),
            "skipped, key repeated": (self.repeated_keys, self.first_repeated),
        }
        yield facts({why: f"{n:,}, first on line {at}" for why, (n, at) in skipped.items() if n})


class SpaceDrop(Record):
    """The result of dropping a space.

    Attributes:
        corpora: The corpora that were indexed by the space.
        axes: The axes that were deleted with it.
    """

    name: str
    corpora: tuple[str, ...]
    axes: tuple[str, ...]

    def blocks(self) -> Iterable[Block]:
        yield f"Dropped the space {self.name}."


class Space(AngleQuestions, CohesionQuestions):
    """A named vector space: word vectors, an embedding model, or embeddings from elsewhere.

    Get one from `Connection.space`.

    Example:
        print(kg.space("demo-en").angles("wheat harvest", vocab="demo", k=3))
    """

    def load(
        self, file: FilePath, *, lang: str, keys: FilePath | None = None, confirm: bool = False
    ) -> SpaceLoad:
        """Load a file of word vectors as this space, or replace the space with it.

        Args:
            file: A word2vec, GloVe, fastText `.vec`, Wikipedia2Vec or NumPy file. It may be
                compressed.
            lang: The language of the words, or `mul` for several languages.
            keys: For a NumPy matrix without keys, a file with one key on each line.
            confirm: Allow replacing a space that has another language, number of dimensions or
                model.
        """
        return self._write(lambda skipped: read_vectors(file, skipped, keys), lang, confirm)

    def load_vectors(
        self, keys: Sequence[str], vectors: ArrayLike, *, lang: str, confirm: bool = False
    ) -> SpaceLoad:
        """Load a matrix of word vectors as this space, or replace the space with it.

        Args:
            keys: The words, phrases or entities.
            vectors: A matrix with one row for each key.
            lang: The language of the keys, or `mul` for several languages.
            confirm: Allow replacing a space that has another language, number of dimensions or
                model.

        Example:
            space = kg.space("example")
            space.load_vectors(["gold", "wheat"], [[1, 0], [0, 1]], lang="en")
            space.drop(confirm=True)
        """
        return self._write(lambda skipped: given_vectors(keys, vectors, skipped), lang, confirm)

    def load_model(self, model: str | Path, *, confirm: bool = False) -> SpaceLoad:
        """Use a sentence-transformers model as this space. This needs the `models` extra.

        Args:
            model: The name or the folder of a model with safetensors weights.
            confirm: Allow replacing a space that has another language, number of dimensions or
                model.
        """
        check_name("Space", self.name)
        source = str(Path(model).resolve() if Path(model).is_dir() else model)
        dimensions, version = identify(source)
        with self._graph.lock("Space", self.name) as catalog:
            self._confirm_change(catalog, confirm, None, dimensions, source)
            write_model(self._graph, catalog, self.name, source, dimensions, version)
        return self._reindex(Skipped())

    def show(self) -> SpaceSummary:
        """Return the space's language, size and model, and the corpora that it indexes."""
        catalog = self._graph.probe()
        return _summary(catalog, catalog.get("Space", self.name))

    def drop(self, *, confirm: bool = False) -> SpaceDrop:
        """Delete the space with its exemplars, axes, encodings and NEAR edges.

        Args:
            confirm: Must be True to delete the space.

        Raises:
            ConfirmationError: If `confirm` is False. The message says what would be lost.
        """
        graph, name = self._graph, self.name
        with graph.lock("Space", name) as catalog:
            if ("Space", name) not in catalog.entries:
                catalog.get("Space", name)
            corpora, axes = catalog.corpora_indexed_by("Space", name), axes_in(catalog, name)
            if corpora and is_supplied(catalog.entries["Space", name]):
                require_confirmation(
                    confirm,
                    f"This deletes the space {name} with the embeddings of {listed(corpora)}, "
                    "which kosgraph cannot compute again. `kosgraph corpus export` saves them.",
                )
            require_confirmation(
                confirm,
                f"This deletes the space {name} with its exemplars"
                + (f", its index of {listed(corpora)}" if corpora else "")
                + (f", the axes {listed(axes)}." if axes else ".")
                + "".join(loss_of_pins(graph, name, v.name) for v in catalog.all("Vocabulary")),
            )
            remove_space(graph, name, axes)
        return SpaceDrop(name, tuple(corpora), tuple(axes))

    def _write(
        self, source: Callable[[Skipped], Iterator[VectorBlock]], lang: str, confirm: bool
    ) -> SpaceLoad:
        check_name("Space", self.name)
        tag, skipped = language_tag(lang), Skipped()
        blocks = source(skipped)
        first = next(blocks)
        with self._graph.lock("Space", self.name) as catalog:
            self._confirm_change(catalog, confirm, tag, first.vectors.shape[1], None)
            write_vectors(self._graph, catalog, self.name, chain([first], blocks), tag)
        return self._reindex(skipped)

    def _confirm_change(
        self, catalog: Catalog, confirm: bool, lang: str | None, dimensions: int, model: str | None
    ) -> None:
        if entry := catalog.find("Space", self.name):
            old = _summary(catalog, entry)
            if old.supplied:
                raise InputError(
                    f"The space {self.name} holds embeddings that were computed elsewhere. "
                    "Choose another name, or drop it first."
                )
            if (old.lang, old.dimensions, old.model) != (
                lang and standard_tag(lang),
                dimensions,
                model,
            ):
                require_confirmation(
                    confirm,
                    f"This replaces the space {self.name} ({old.model or old.lang}, "
                    f"{old.dimensions} dimensions) with another ({model or lang}, {dimensions}).",
                )
        elif catalog.corpora_indexed_by("Space", self.name):
            raise InputError(
                f"Dropping the space {self.name} was interrupted. Drop it again first."
            )

    def _reindex(self, skipped: Skipped) -> SpaceLoad:
        follow_space(self._graph, self.name)
        return SpaceLoad(
            **vars(self.show()),
            unreadable_keys=len(skipped.unreadable),
            first_unreadable=min(skipped.unreadable, default=None),
            repeated_keys=len(skipped.repeated),
            first_repeated=min(skipped.repeated, default=None),
        )

    def _similarities(self, lists: list[list[Any]], **options: Any) -> Iterable[Floats]:
        """Cosines. A negative cosine counts as 0, because a similarity is between 0 and 1."""
        space = open_space(self._graph, self._graph.probe(), self.name)
        for words in lists:
            vectors = unit(space.word_vectors(words).astype(np.float64))
            if zero := np.flatnonzero(~has_direction(vectors)).tolist():
                raise space.not_found([words[at] for at in zero])
            cosines = np.clip(vectors @ vectors.T, 0, 1)
            np.fill_diagonal(cosines, 1)
            yield cosines

    def _words(self, **options: Any) -> Sequence[str]:
        space = open_space(self._graph, self._graph.probe(), self.name)
        if not isinstance(space, WordSpace):
            raise InputError(f"The space {self.name} is a model and has no word list. Give words.")
        return space.key_index.keys


def list_spaces(graph: Graph) -> Results[SpaceSummary]:
    catalog = graph.probe()
    return Results(tuple(_summary(catalog, entry) for entry in catalog.all("Space")))


def _summary(catalog: Catalog, entry: Entry) -> SpaceSummary:
    properties = entry.properties
    return SpaceSummary(
        entry.name,
        properties.get("lang") and standard_tag(properties["lang"]),
        properties["dimensions"],
        properties.get("size"),
        properties.get("model"),
        tuple(catalog.corpora_indexed_by("Space", entry.name)),
        is_supplied(entry),
    )
