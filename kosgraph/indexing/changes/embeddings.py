"""The part of a load that concerns embeddings from elsewhere: their space, and their checks."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

from kosgraph.arrays import batches
from kosgraph.errors import InputError, listed
from kosgraph.graph.catalog import Catalog, check_name
from kosgraph.graph.connection import Graph
from kosgraph.loaders.corpus.digests import content_digest
from kosgraph.loaders.formats.embeddings import EmbeddedDocument
from kosgraph.loaders.formats.fields import document_name
from kosgraph.loaders.space import write_supplied
from kosgraph.store.documents import Document, full_text, full_texts
from kosgraph.store.embeddings import (
    computed_spaces,
    count_without_embedding,
    is_supplied,
    link_supplied_space,
    supplied_space,
)
from kosgraph.text.words import column_name

_DOCUMENTS_A_READ = 500
_BYTES_A_NUMBER = 4


@dataclass
class EmbeddingLoad:
    """The embeddings of one load. If the space is new, the first vector sets `dimensions`."""

    graph: Graph
    corpus: str
    space: str
    field: str
    named: bool  # whether this load names the field, rather than the corpus remembering it
    linked: bool  # whether the corpus has the space already
    dimensions: int | None

    def checked(self, documents: Iterable[Document]) -> Iterator[Document]:
        """Pass the documents on, and raise for the first whose vector does not fit."""
        standard = f"the space {self.space}"
        for some in batches(documents, _DOCUMENTS_A_READ):
            self._refuse_missing([one for one in some if _lacks_vector(one)])
            for one in (one for one in some if isinstance(one, EmbeddedDocument)):
                length = len(one.vector) // _BYTES_A_NUMBER
                if self.dimensions is None:
                    self.dimensions, standard = length, f"that of {document_name(one)}"
                if length != self.dimensions:
                    raise InputError(
                        f"The vector of {document_name(one)} has {length:,} numbers, but "
                        f"{standard} has {self.dimensions:,}. Compute all with one model."
                    )
            yield from some

    def lock(self) -> AbstractContextManager[object]:
        """Take this before the corpus's lock. Once they are linked, that one holds off a drop."""
        return nullcontext() if self.linked else self.graph.lock("Space", self.space)

    def require_unchanged(self, catalog: Catalog) -> None:
        """The input was checked before the locks were taken."""
        space, own = catalog.find("Space", self.space), supplied_space(catalog, self.corpus)
        fits = not space or (
            is_supplied(space) and space.properties["dimensions"] == self.dimensions
        )
        if not (own.name == self.space and fits if own else fits and not self.linked):
            raise InputError(f"The space {self.space} changed during the load. Run it again.")

    def link(self, catalog: Catalog) -> Catalog:
        """Create the space if need be, and have the corpus remember it and the field."""
        if self.dimensions is None:  # the input is empty
            return catalog
        if not catalog.find("Space", self.space):
            write_supplied(self.graph, catalog, self.space, self.dimensions)
        own = supplied_space(catalog, self.corpus)
        if not own or own.field != self.field:
            link_supplied_space(self.graph, self.corpus, self.space, self.field)
        return self.graph.probe()

    def documents_left_out(self) -> int:
        """Documents that were there before the space. Only the load that brings it counts them."""
        return 0 if self.linked else count_without_embedding(self.graph, self.corpus, self.space)

    def _refuse_missing(self, documents: list[Document]) -> None:
        """Unless the load names the field, a document whose text is unchanged keeps its vector."""
        if not self.named:
            ids = [one.id or content_digest(one) for one in documents]
            pairs = zip(documents, full_texts(self.graph, self.corpus, ids), strict=True)
            documents = [one for one, text in pairs if text != full_text(one.title, one.text)]
        if documents:
            needs = "Every document" if self.named else "A new or changed text"
            raise InputError(
                f"There is no vector for {document_name(documents[0])} in the field "
                f"{self.field!r}. {needs} needs one for the space {self.space}."
            )


def embedding_load(
    graph: Graph, catalog: Catalog, corpus: str, spaces: Sequence[str], field: str | None
) -> EmbeddingLoad | None:
    """What `--space` and `--embedding` ask for, or else what the corpus remembers."""
    own = supplied_space(catalog, corpus)
    if not field:
        return own and EmbeddingLoad(
            graph, corpus, own.name, own.field, False, True, own.dimensions
        )
    name = _chosen_space(catalog, corpus, spaces)
    check_name("Space", name)
    space = catalog.find("Space", name)
    if not space and catalog.corpora_indexed_by("Space", name):
        raise InputError(f"Dropping the space {name} was interrupted. Drop it again first.")
    dimensions = space.properties["dimensions"] if space else None
    return EmbeddingLoad(graph, corpus, name, column_name(field), True, bool(own), dimensions)


def _chosen_space(catalog: Catalog, corpus: str, spaces: Sequence[str]) -> str:
    """Of the spaces that a load names, the one that is new or holds such embeddings."""
    computed = {entry.name for entry in computed_spaces(catalog)}
    candidates, own = sorted(set(spaces) - computed), supplied_space(catalog, corpus)
    if own and (others := [name for name in candidates if name != own.name]):
        raise InputError(
            f"The corpus {corpus} has its embeddings in the space {own.name}, not in {others[0]}. "
            f"Use {own.name}, or drop it first to change to another model."
        )
    if own:
        return own.name
    if len(candidates) != 1:
        unfit = f", but {listed(spaces)} computes its own vectors" * bool(spaces and not candidates)
        raise InputError(
            f"--embedding needs one --space to keep the vectors in{unfit}. Give one new name."
        )
    return candidates[0]


def _lacks_vector(document: Document) -> bool:
    """A row without text is skipped, so it needs none."""
    has_text = document.title.strip() or document.text.strip()
    return bool(has_text) and not isinstance(document, EmbeddedDocument)
