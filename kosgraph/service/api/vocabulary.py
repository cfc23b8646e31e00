"""A vocabulary: loading, browsing, checking and exporting it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from shlex import quote
from typing import TYPE_CHECKING, Unpack

from kosgraph.arrays import several
from kosgraph.blocks import Block
from kosgraph.bulk import in_bulk
from kosgraph.errors import counted, listed, require_confirmation, require_positive
from kosgraph.graph.catalog import Catalog, check_name
from kosgraph.graph.connection import Graph
from kosgraph.ontology import facts
from kosgraph.ontology.edits import with_edits
from kosgraph.queries.browsing.browser import Browser, browser
from kosgraph.queries.browsing.results import ConceptDetails, FoundConcepts, Similarity, Tree
from kosgraph.records import Record, Results
from kosgraph.service.api.handle import Handle
from kosgraph.store.counts import concept_count, documents_by_concept
from kosgraph.store.thesauri import thesaurus
from kosgraph.store.vocabularies import stored_facts, stored_source
from kosgraph.text.languages import language_tag

if TYPE_CHECKING:
    import rdflib

    from kosgraph.indexing.changes.exclusions import Exclusion
    from kosgraph.indexing.changes.vocabulary import VocabularyChange
    from kosgraph.loaders.formats.files import FilePath
    from kosgraph.loaders.formats.vocabularies import ReadOptions, Source
    from kosgraph.ontology.checks import CheckReport
    from kosgraph.ontology.diff import VocabularyDiff
    from kosgraph.ontology.skos import Skos
    from kosgraph.service.api.vocabulary_files import Edition


@dataclass(frozen=True)
class VocabularyExport(Record):
    vocabulary: str
    file: str
    triples: int

    def blocks(self) -> Iterable[Block]:
        yield f"Wrote the vocabulary {self.vocabulary} to {self.file}."


@dataclass(frozen=True)
class VocabularyDropped(Record):
    vocabulary: str
    removed: int

    def blocks(self) -> Iterable[Block]:
        yield f"Dropped the vocabulary {self.vocabulary}."


@dataclass(frozen=True)
class VocabularySummary(Record):
    """`concepts` counts the live ones; `corpora` are those that it indexes."""

    name: str
    concepts: int
    deprecated: int
    labels: int
    languages: tuple[str, ...]
    corpora: tuple[str, ...]


def list_vocabularies(graph: Graph) -> Results[VocabularySummary]:
    catalog = graph.probe()
    return Results(tuple(_summary(graph, catalog, one.name) for one in catalog.all("Vocabulary")))


def _summary(graph: Graph, catalog: Catalog, name: str) -> VocabularySummary:
    held = thesaurus(graph, catalog, name)
    deprecated = int(held.deprecated.sum())
    return VocabularySummary(
        name,
        len(held) - deprecated,
        deprecated,
        len(held.labels.text),
        tuple(sorted(set(held.labels.lang) - {""})),
        tuple(catalog.corpora_indexed_by("Vocabulary", name)),
    )


class Vocabulary(Handle):
    """Wherever a concept is asked for, its URI, a label or its notation will do."""

    kind = "Vocabulary"

    @in_bulk()
    def load(
        self,
        *sources: Source,
        dry_run: bool = False,
        confirm: bool = False,
        **options: Unpack[ReadOptions],
    ) -> VocabularyChange:
        """Load files or rdflib graphs as this vocabulary, or as its new version.

        `lang` is for labels without a tag, and `FILE@lang` says so for one file. `type` names the
        type whose instances are the concepts, `label` a property that names them, `context` a
        local copy of a JSON-LD context, and `encoding` that of files which are not Unicode.
        """
        from kosgraph.indexing.changes.vocabulary import load_version
        from kosgraph.loaders.formats.vocabularies import read_vocabulary
        from kosgraph.loaders.vocabulary.version import version_of

        check_name("Vocabulary", self.name)
        version = version_of(read_vocabulary(sources, **options))
        return load_version(self._graph, self.name, version, dry_run=dry_run, confirm=confirm)

    def summary(self) -> VocabularySummary:
        return _summary(self._graph, self._graph.probe(), self.name)

    def show(self, concept: str, *, lang: str | None = None) -> ConceptDetails:
        return self._browser().show(concept, lang and language_tag(lang))

    def find(
        self, query: str, *, lang: str | None = None, k: int = 10, deprecated: bool = False
    ) -> FoundConcepts:
        """Labels of every language match. `lang` is the one to show, and it wins ties."""
        return self.find_all([query], lang=lang, k=k, deprecated=deprecated)[0]

    def find_all(
        self,
        queries: Iterable[str],
        *,
        lang: str | None = None,
        k: int = 10,
        deprecated: bool = False,
    ) -> list[FoundConcepts]:
        require_positive(k=k)
        find, lang = self._browser().find, lang and language_tag(lang)
        found = (find(query, lang, deprecated) for query in several(queries))
        return [FoundConcepts(tuple(islice(concepts, k))) for concepts in found]

    def tree(self, concept: str | None = None, *, depth: int = 2, lang: str | None = None) -> Tree:
        """`depth` levels of the hierarchy: from its top concepts, or from a concept's children."""
        require_positive(depth=depth)
        return Tree(tuple(self._browser().tree(concept, depth, lang and language_tag(lang))))

    def similarity(self, a: str, b: str, *, lang: str | None = None) -> Similarity:
        return self._browser().similarity(a, b, lang and language_tag(lang))

    @in_bulk()
    def check(self, *, lang: str | None = None, output: FilePath | None = None) -> CheckReport:
        """Check the triples that an export would have. `output` gets every finding as CSV."""
        from kosgraph.service.api.vocabulary_files import checked

        return checked(self._source(), lang and language_tag(lang), output)

    def diff(
        self, new: Edition, *, output: FilePath | None = None, **options: Unpack[ReadOptions]
    ) -> VocabularyDiff:
        """How a file, an rdflib graph or another `Vocabulary` differs from this one."""
        from kosgraph.service.api.vocabulary_files import diff_vocabularies

        return diff_vocabularies(self, new, output=output, **options)

    @in_bulk()
    def export(self, file: FilePath) -> VocabularyExport:
        """Write Turtle, RDF/XML, N-Triples, JSON-LD or CSV, as the file's ending says."""
        from kosgraph.loaders.vocabulary.export import check_ending, export_vocabulary

        check_ending(file)
        return VocabularyExport(self.name, str(file), export_vocabulary(self._source(), file))

    @in_bulk()
    def to_rdflib(self) -> rdflib.Graph:
        from kosgraph.loaders.vocabulary.export import as_rdflib

        return as_rdflib(self._source().triples)

    def exclude(
        self,
        *labels: str,
        lang: str | None = None,
        concept: str | None = None,
        undo: bool = False,
        file: FilePath | None = None,
        output: FilePath | None = None,
        encoding: str | None = None,
    ) -> Results[Exclusion]:
        """Keep labels from matching text, or with `undo` let them again. Returns all exclusions.

        `output` saves all exclusions as a table, and `file` reads more from such a table.
        """
        from kosgraph.indexing.changes.exclusions import change_exclusions, list_exclusions

        if labels or file:
            change_exclusions(self._graph, self.name, labels, lang, concept, file, encoding, undo)
        return list_exclusions(self._graph, self.name, output)

    def drop(self, *, confirm: bool = False) -> VocabularyDropped:
        """Delete it. Documents' subjects wait for a vocabulary that has them again."""
        from kosgraph.indexing.vocabularies import drop_vocabulary

        with self._graph.lock("Vocabulary", self.name) as catalog:
            if ("Vocabulary", self.name) not in catalog.entries:
                catalog.get("Vocabulary", self.name)
            count = concept_count(self._graph, self.name)
            if not confirm:
                require_confirmation(confirm, self._loss(catalog, count))
            drop_vocabulary(self._graph, self.name)
        return VocabularyDropped(self.name, count)

    def _loss(self, catalog: Catalog, count: int) -> str:
        from kosgraph.indexing.spaces import loss_of_pins

        graph, name = self._graph, self.name
        corpora = ", ".join(catalog.corpora_indexed_by("Vocabulary", name))
        mentions = f", and their mentions in {corpora}" if corpora else ""
        loss = f"This deletes the vocabulary {name} and its {count:,} concepts{mentions}."
        if self.exists() and (rules := thesaurus(graph, catalog, name).exclusion_rules):
            loss += (
                f" It deletes {counted(len(rules), 'exclusion')} "
                f"({listed([text for text, _, _ in rules])}), which "
                f"`kosgraph vocab exclude {quote(name)} -o FILE` saves."
            )
        return loss + "".join(loss_of_pins(graph, one.name, name) for one in catalog.all("Space"))

    def _browser(self) -> Browser:
        return browser(self._graph, thesaurus(self._graph, self._graph.probe(), self.name))

    # A long read is no snapshot in Neo4j, so these two wait for a load and hold off the next.
    def _facts(self) -> facts.Facts:
        with self._graph.lock("Vocabulary", self.name) as catalog:
            catalog.get("Vocabulary", self.name)
            return facts.current(stored_facts(self._graph, self.name))

    def _source(self) -> Skos:
        """The triples of the last load, with the edits made in Cypher since."""
        with self._graph.lock("Vocabulary", self.name) as catalog:
            entry = catalog.get("Vocabulary", self.name)
            stored = stored_facts(self._graph, self.name)
            if facts.fingerprint(facts.current(stored)) != entry.properties.get("fingerprint"):
                return with_edits(stored_source(self._graph, entry), stored)
            del stored
            return stored_source(self._graph, entry)

    def _documents(self, uris: list[str]) -> dict[str, int]:
        return documents_by_concept(self._graph, self.name, uris)
