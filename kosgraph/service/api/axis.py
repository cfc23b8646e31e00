"""Axes: creating them, and scoring words, texts and corpora on them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from kosgraph.arrays import batches, several
from kosgraph.blocks import Block
from kosgraph.errors import InputError, NotFoundError, listed, require_confirmation
from kosgraph.graph.catalog import Catalog, check_name
from kosgraph.graph.connection import Graph
from kosgraph.loaders.formats.documents import Source
from kosgraph.loaders.formats.files import FilePath
from kosgraph.loaders.formats.queries import read_queries
from kosgraph.queries.angles.documents import served_texts
from kosgraph.queries.angles.spaces import open_space
from kosgraph.queries.qualities.axes import (
    BUILT_IN,
    Axis,
    AxisDetails,
    AxisSummary,
    built_in,
    definitions,
    open_axis,
    placed,
)
from kosgraph.queries.qualities.evaluation import AxisEvaluation, Confusion
from kosgraph.queries.qualities.results import Scores
from kosgraph.queries.qualities.scoring import AxisScorer
from kosgraph.records import Record, Results
from kosgraph.store.axes import delete_axis, score_property, write_axis, write_scores
from kosgraph.store.documents import document_ids, full_text
from kosgraph.text.words import column_name

_TEXTS_A_STEP = 2000

Names = str | Iterable[str]


@dataclass(frozen=True)
class AxisDrop(Record):
    name: str

    def blocks(self) -> Iterable[Block]:
        yield f"Dropped the axis {self.name}."


class Axes:
    """`space` scores an axis's pole words in another space than its own, or a built-in's in any."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph

    def create(
        self,
        name: str,
        *,
        space: str,
        positive: Names = (),
        negative: Names = (),
        confirm: bool = False,
    ) -> AxisDetails:
        """Store an axis. A built-in name needs no poles. Changing an axis needs `confirm`."""
        check_name("Axis", name)
        if [*_names(name)] != [name]:
            raise InputError(f"{name!r} cannot name an axis: commas part the names of several.")
        sides = (tuple(dict.fromkeys(_names(side))) for side in (positive, negative))
        wanted = AxisSummary(name, space, *sides)
        if name in BUILT_IN and not (wanted.positive or wanted.negative):
            wanted = replace(built_in(name), space=space)
        with self._graph.lock("Axis", name) as catalog:
            axis = placed(wanted, open_space(self._graph, catalog, space))
            old = definitions(catalog)[name] if catalog.find("Axis", name) else None
            if old and old != wanted:
                loss = f"This replaces the axis {name} in {old.space}, with any scores written."
                require_confirmation(confirm, loss)
            if old != wanted:
                write_axis(self._graph, catalog, name, space, wanted.positive, wanted.negative)
        return axis.details

    def list(self) -> Results[AxisSummary]:
        """The stored axes, and then the built-in ones."""
        return Results(tuple(definitions(self._graph.probe()).values()))

    def show(self, name: str, *, space: str | None = None) -> AxisDetails:
        return open_axis(self._graph, self._graph.probe(), name, space).details

    def drop(self, name: str, *, confirm: bool = False) -> AxisDrop:
        """Delete an axis, and the scores that were written for it."""
        with self._graph.lock("Axis", name) as catalog:
            if name in BUILT_IN and not catalog.find("Axis", name):
                raise InputError(f"The axis {name} is built in, and cannot be dropped.")
            catalog.get("Axis", name)
            require_confirmation(confirm, f"This deletes the axis {name}, with any scores written.")
            delete_axis(self._graph, catalog, name)
        return AxisDrop(name)

    def score(
        self,
        axes: Names,
        texts: str | Iterable[str] | Mapping[str, str],
        *,
        space: str | None = None,
        words: bool | None = None,
    ) -> Scores:
        """Score a text, several, or a mapping by id. A text without an id stands for itself.

        `words` adds each word's contribution, which by default only a single text gets.
        """
        opened = self._open(self._graph.probe(), axes, space)
        pairs = [*texts.items()] if isinstance(texts, Mapping) else [(t, t) for t in several(texts)]
        steps = (
            ([i for i, _ in some], [t for _, t in some]) for some in batches(pairs, _TEXTS_A_STEP)
        )
        scorer = AxisScorer(opened)
        result = scorer.results(steps, len(pairs), len(pairs) == 1 if words is None else words)
        if len(result.without_vector) == len(pairs):
            raise scorer.space.no_vector(" ".join(text for _, text in pairs))
        return result

    def score_file(
        self,
        axes: Names,
        file: FilePath,
        *,
        space: str | None = None,
        encoding: str | None = None,
        words: bool | None = None,
    ) -> Scores:
        """Score the texts of a file, in any format that a corpus may have."""
        found = read_queries(file, encoding)
        texts = {id_: full_text(one.title, one.text) for id_, one in found.items()}
        return self.score(axes, texts, space=space, words=words)

    def score_corpus(
        self,
        axes: Names,
        corpus: str,
        *,
        space: str | None = None,
        write: bool = False,
        words: bool | None = None,
    ) -> Scores:
        """Score every document. `write` sets the property `axis_NAME` on each."""
        graph = self._graph
        if not write:
            return self._of_corpus(graph.probe(), axes, corpus, space, words)
        with graph.lock("Corpus", corpus) as catalog:
            for axis in self._open(catalog, axes, space):
                stored = catalog.find("Axis", axis.details.name)
                if stored and stored.properties["space"] != axis.space.name:
                    raise InputError(
                        f"Scores on {stored.name} are written in its own space only. "
                        f"Create another axis in {axis.space.name}."
                    )
            result = self._of_corpus(catalog, axes, corpus, space, words)
            names = [axis.name for axis in result.axes]
            for name in names:
                if not catalog.find("Axis", name):  # a built-in one, which must now keep its space
                    self.create(name, space=str(result.axes[0].space))
            write_scores(graph, corpus, names, {r.id: [*map(r.scores.get, names)] for r in result})
        return replace(result, written=tuple(map(score_property, names)))

    def evaluate(
        self,
        name: str,
        test: FilePath | Iterable[Source],
        *,
        space: str | None = None,
        label: str = "label",
        positive: str = "positive",
        negative: str = "negative",
        encoding: str | None = None,
    ) -> AxisEvaluation:
        """Compare scores above 0 with the test texts' `label` field, as accuracy and macro-F1."""
        found = read_queries(test, encoding)
        field, sides = column_name(label), {positive.casefold(): True, negative.casefold(): False}
        labels = {
            id_: str(one.meta.get(field, "")).strip().casefold() for id_, one in found.items()
        }
        truth = {id_: sides[value] for id_, value in labels.items() if value in sides}
        if not truth:
            seen = listed(sorted(set(filter(None, labels.values())))) or "none"
            raise InputError(
                f"No test text has the {label} {positive} or {negative}; they have {seen}. "
                "Name the field with --label, and its values with --positive and --negative."
            )
        texts = {id_: full_text(found[id_].title, found[id_].text) for id_ in truth}
        result = self.score([name], texts, space=space, words=False)
        cells = Counter(((one.score or 0) > 0, truth[one.id]) for one in result)
        confusion = Confusion(
            *(cells[said, true] for said in (True, False) for true in (True, False))
        )
        return AxisEvaluation(
            name,
            str(result.axes[0].space),
            len(truth),
            confusion.accuracy,
            confusion.macro_f1,
            confusion,
            len(result.without_vector),
            len(found) - len(truth),
        )

    def _of_corpus(
        self, catalog: Catalog, axes: Names, corpus: str, space: str | None, words: bool | None
    ) -> Scores:
        ids = document_ids(self._graph, catalog.get("Corpus", corpus).name)
        scorer = AxisScorer(self._open(catalog, axes, space))
        result = scorer.results(served_texts(scorer.space, corpus, ids), len(ids), bool(words))
        if len(result.without_vector) == len(ids):
            raise NotFoundError(
                f"No document of {corpus} has a vector in {scorer.space.name}. "
                "Use a space of their language."
            )
        return result

    def _open(self, catalog: Catalog, axes: Names, space: str | None) -> Sequence[Axis]:
        """All in one space. A built-in axis takes that of the stored ones beside it."""
        names = [*dict.fromkeys(_names(axes))]
        if not names:
            raise InputError("Name at least one axis.")
        known = definitions(catalog)
        own = sorted({str(known[name].space) for name in names if catalog.find("Axis", name)})
        if not space and len(own) > 1:
            raise InputError(f"The axes are in different spaces ({listed(own)}). Name one `space`.")
        return [
            open_axis(self._graph, catalog, name, space or min(own, default=None)) for name in names
        ]


def _names(given: Names) -> Iterator[str]:
    """One text holds words between commas."""
    parts = re.split("[,،，]", given) if isinstance(given, str) else given
    return filter(None, map(str.strip, parts))
