"""A vector space: loading and dropping it. Its questions are in `angles`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kosgraph.arrays import Floats
from kosgraph.blocks import Block as Shown
from kosgraph.blocks import facts
from kosgraph.errors import InputError, listed, require_confirmation
from kosgraph.graph.catalog import Catalog, Entry, check_name
from kosgraph.graph.connection import Graph
from kosgraph.indexing.spaces import follow_space, loss_of_pins, remove_space
from kosgraph.loaders.formats.files import FilePath
from kosgraph.loaders.formats.vectors import Block, Skipped, given_vectors, read_vectors
from kosgraph.loaders.space import write_model, write_vectors
from kosgraph.queries.angles.geometry import has_direction, unit
from kosgraph.queries.angles.models import identify
from kosgraph.queries.angles.spaces import open_space, space_keys
from kosgraph.records import Record, Results
from kosgraph.service.api.angles import AngleQuestions
from kosgraph.service.api.cohesion import CohesionQuestions
from kosgraph.store.axes import axes_in
from kosgraph.text.languages import language_tag


@dataclass(frozen=True)
class SpaceSummary(Record):
    """A model has neither a language nor a number of vectors."""

    name: str
    lang: str | None
    dimensions: int
    vectors: int | None
    model: str | None
    corpora: tuple[str, ...]


@dataclass(frozen=True)
class SpaceLoad(SpaceSummary):
    """The counts of keys that were skipped, each with the line or row of the first."""

    unreadable_keys: int = 0
    first_unreadable: int | None = None
    repeated_keys: int = 0
    first_repeated: int | None = None

    def blocks(self) -> Iterable[Shown]:
        content = (
            f"is the model {self.model}, with" if self.model else f"has {self.vectors:,} vectors of"
        )
        yield f"The space {self.name} {content} {self.dimensions:,} dimensions."
        skipped = {
            "skipped, key empty or not UTF-8": (self.unreadable_keys, self.first_unreadable),
            "skipped, key repeated": (self.repeated_keys, self.first_repeated),
        }
        yield facts(
            {why: f"{n:,}, first on line {line}" for why, (n, line) in skipped.items() if n}
        )


@dataclass(frozen=True)
class SpaceDrop(Record):
    name: str
    corpora: tuple[str, ...]
    axes: tuple[str, ...]

    def blocks(self) -> Iterable[Shown]:
        yield f"Dropped the space {self.name}."


class Space(AngleQuestions, CohesionQuestions):
    def load(
        self, file: FilePath, *, lang: str, keys: FilePath | None = None, confirm: bool = False
    ) -> SpaceLoad:
        """Load a file of vectors, or replace the space with it. `lang` is `mul` for several.

        `keys` names the rows of a bare NumPy matrix. Replacing a space with one of another
        language, length or kind needs `confirm`.
        """
        return self._write(lambda skipped: read_vectors(file, skipped, keys), lang, confirm)

    def load_vectors(
        self, keys: Sequence[str], vectors: ArrayLike, *, lang: str, confirm: bool = False
    ) -> SpaceLoad:
        """Like `load`, from a matrix with a row for each key."""
        return self._write(lambda skipped: given_vectors(keys, vectors, skipped), lang, confirm)

    def load_model(self, model: str | Path, *, confirm: bool = False) -> SpaceLoad:
        """Make a sentence-transformers model the space, by its name or its folder."""
        check_name("Space", self.name)
        source = str(Path(model).resolve() if Path(model).is_dir() else model)
        dimensions, version = identify(source)
        with self._graph.lock("Space", self.name) as catalog:
            self._confirm_change(catalog, confirm, None, dimensions, source)
            write_model(self._graph, catalog, self.name, source, dimensions, version)
        return self._followed(Skipped())

    def show(self) -> SpaceSummary:
        catalog = self._graph.probe()
        return _summary(catalog, catalog.get("Space", self.name))

    def drop(self, *, confirm: bool = False) -> SpaceDrop:
        """Delete the space with its exemplars, axes, encodings and NEAR edges."""
        graph, name = self._graph, self.name
        with graph.lock("Space", name) as catalog:
            if ("Space", name) not in catalog.entries:
                catalog.get("Space", name)
            corpora, axes = catalog.corpora_indexed_by("Space", name), axes_in(catalog, name)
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
        self, source: Callable[[Skipped], Iterator[Block]], lang: str, confirm: bool
    ) -> SpaceLoad:
        check_name("Space", self.name)
        tag, skipped = language_tag(lang), Skipped()
        blocks = source(skipped)
        first = next(blocks)
        with self._graph.lock("Space", self.name) as catalog:
            self._confirm_change(catalog, confirm, tag, first.vectors.shape[1], None)
            write_vectors(self._graph, catalog, self.name, chain([first], blocks), tag)
        return self._followed(skipped)

    def _confirm_change(
        self, catalog: Catalog, confirm: bool, lang: str | None, dimensions: int, model: str | None
    ) -> None:
        if entry := catalog.find("Space", self.name):
            old = _summary(catalog, entry)
            if (old.lang, old.dimensions, old.model) != (lang, dimensions, model):
                require_confirmation(
                    confirm,
                    f"This replaces the space {self.name} ({old.model or old.lang}, "
                    f"{old.dimensions} dimensions) with another ({model or lang}, {dimensions}).",
                )
        elif catalog.corpora_indexed_by("Space", self.name):
            raise InputError(f"Dropping the space {self.name} was cut off. Drop it again first.")

    def _followed(self, skipped: Skipped) -> SpaceLoad:
        follow_space(self._graph, self.name)
        return SpaceLoad(
            **vars(self.show()),
            unreadable_keys=len(skipped.unreadable),
            first_unreadable=min(skipped.unreadable, default=None),
            repeated_keys=len(skipped.repeated),
            first_repeated=min(skipped.repeated, default=None),
        )

    def _similarities(self, lists: list[list[Any]], **options: Any) -> Iterable[Floats]:
        """Cosines. A negative one counts as 0, since a similarity lies from 0 to 1."""
        space = open_space(self._graph, self._graph.probe(), self.name)
        for words in lists:
            vectors = unit(space.word_vectors(words).astype(np.float64))
            if flat := np.flatnonzero(~has_direction(vectors)).tolist():
                raise space.not_found([words[at] for at in flat])
            cosines = np.clip(vectors @ vectors.T, 0, 1)
            np.fill_diagonal(cosines, 1)
            yield cosines

    def _words(self, **options: Any) -> Sequence[str]:
        return space_keys(self._graph, self._graph.probe(), self.name)


def list_spaces(graph: Graph) -> Results[SpaceSummary]:
    catalog = graph.probe()
    return Results(tuple(_summary(catalog, entry) for entry in catalog.all("Space")))


def _summary(catalog: Catalog, entry: Entry) -> SpaceSummary:
    held = entry.properties
    return SpaceSummary(
        entry.name,
        held.get("lang"),
        held["dimensions"],
        held.get("size"),
        held.get("model"),
        tuple(catalog.corpora_indexed_by("Space", entry.name)),
    )
