"""List a vocabulary's exemplars in a space, for review by a curator."""

import os
from collections.abc import Iterable

from kosgraph.blocks import Block
from kosgraph.exports import write_csv
from kosgraph.graph.catalog import Catalog
from kosgraph.graph.connection import Graph
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.queries.angles.exemplars import choices, exemplars
from kosgraph.queries.angles.spaces import VectorSpace, WordSpace
from kosgraph.records import Record, Results, table_of
from kosgraph.store.exemplars import Choice, stored_choices

_SHOWN = 20


class Exemplar(Record):
    """The exemplar of one concept.

    Attributes:
        key: The key or text that represents the concept in the space, or None if there is none.
        pinned: True if a curator chose the key, and False if it comes from a label.
    """

    uri: str
    label: str
    key: str | None
    pinned: bool


class ExemplarList(Results[Exemplar]):
    """The concepts that have an exemplar in a space, as a list of `Exemplar`.

    Attributes:
        missing: The concepts that are not deprecated and have no exemplar. Such an entry has a key
            if a key was chosen but has no vector.
        deprecated: The pinned exemplars of deprecated concepts. They are kept in case the concepts
            are restored.
    """

    space: str
    vocab: str
    missing: tuple[Exemplar, ...]
    deprecated: tuple[Exemplar, ...]

    def blocks(self) -> Iterable[Block]:
        pinned = [one for one in self if one.pinned]
        yield (
            f"{len(self):,} of the {len(self) + len(self.missing):,} concepts of {self.vocab} "
            f"have an exemplar in {self.space}; {len(pinned):,} pinned."
        )
        yield table_of(pinned[:_SHOWN], "label", "key", "uri")
        if self.missing:
            more = f" (the first {_SHOWN}; --csv has all)" if len(self.missing) > _SHOWN else ""
            yield f"Without an exemplar{more}:"
            yield table_of(self.missing[:_SHOWN], "label", "uri")

    def to_csv(self, path: str | os.PathLike[str]) -> None:
        """Write a CSV table that `Space.pin` reads, with the missing concepts first.

        A curator fills in its `exemplar` column.

        Args:
            path: The file to write.
        """
        rows = (
            (one.uri, one.label, *(("", one.key) if one.pinned else (one.key, "")))
            for one in (*self.missing, *self, *self.deprecated)
        )
        write_csv(path, ("uri", "label", "found", "exemplar"), rows)


def list_exemplars(
    graph: Graph, catalog: Catalog, space: VectorSpace, thesaurus: Thesaurus, lang: str | None
) -> ExemplarList:
    chosen = choices(graph, catalog, space, thesaurus)
    # A model has a vector for every key, so nothing needs to be encoded here.
    covered = set(chosen)
    if isinstance(space, WordSpace):
        covered = set(exemplars(graph, catalog, space, thesaurus).concepts.tolist())

    def listing(concepts: Iterable[int]) -> Iterable[Exemplar]:
        for at in sorted(concepts):
            key, pinned = chosen.get(at, Choice("", pinned=False))
            label = thesaurus.label(at, lang or space.language)
            yield Exemplar(thesaurus.uris[at], label, key or None, pinned)

    missing = set((~thesaurus.deprecated).nonzero()[0].tolist()) - covered
    unused = {
        at: choice
        for uri, choice in stored_choices(graph, space.name, thesaurus.name).items()
        if choice.pinned and (at := thesaurus.index(uri)) is not None and thesaurus.deprecated[at]
    }
    chosen |= unused
    present, *others = (tuple(listing(some)) for some in (covered, missing, unused))
    return ExemplarList(present, space.name, thesaurus.name, *others)
