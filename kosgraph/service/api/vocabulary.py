"""A vocabulary: loading, browsing, checking and exporting it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import islice
from shlex import quote
from typing import TYPE_CHECKING, Unpack

from kosgraph.arrays import several
from kosgraph.blocks import Block
from kosgraph.bulk import in_bulk
from kosgraph.errors import InputError, counted, listed, require_confirmation, require_positive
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


class VocabularyExport(Record):
    """The result of an export.

    Attributes:
        triples: The number of triples in the vocabulary.
    """

    vocabulary: str
    file: str
    triples: int

    def blocks(self) -> Iterable[Block]:
        yield f"Wrote the vocabulary {self.vocabulary} to {self.file}."


class VocabularyDropped(Record):
    """The result of deleting a vocabulary.

    Attributes:
        removed: The number of deleted concepts.
    """

    vocabulary: str
    removed: int

    def blocks(self) -> Iterable[Block]:
        yield f"Dropped the vocabulary {self.vocabulary}."


class VocabularySummary(Record):
    """A vocabulary's statistics.

    Attributes:
        concepts: The number of concepts that are not deprecated.
        deprecated: The number of deprecated concepts.
        corpora: The names of the corpora that it indexes.
    """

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
    loaded = thesaurus(graph, catalog, name)
    deprecated = int(loaded.deprecated.sum())
    return VocabularySummary(
        name,
        len(loaded) - deprecated,
        deprecated,
        len(loaded.labels.text),
        tuple(sorted(set(loaded.labels.lang) - {""})),
        tuple(catalog.corpora_indexed_by("Vocabulary", name)),
    )


class Vocabulary(Handle):
    """A thesaurus, classification or ontology. Get it with `kg.vocabulary(name)`.

    To refer to a concept, give its URI, its notation, or a label in any language.

    Example:
        print(kg.vocabulary("demo").summary().concepts)
    """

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

        Args:
            *sources: RDF files, CSV or TSV tables, or rdflib graphs. They form one vocabulary.
            dry_run: Only report what would change.
            confirm: Continue even if the load retires more than half of the concepts, overwrites
                edits made in Cypher, or replaces RDF with a table that has fewer properties.
            **options: How to read the files. See `ReadOptions`.

        Raises:
            InputError: A file cannot be read. Nothing was changed.
            ConfirmationError: The load would lose data, and `confirm` is false.

        Example:
            copy = kg.vocabulary("example-copy")
            copy.load(kg.vocabulary("demo").to_rdflib())
            copy.drop(confirm=True)
        """
        from kosgraph.indexing.changes.vocabulary import load_version
        from kosgraph.loaders.formats.vocabularies import read_vocabulary
        from kosgraph.loaders.vocabulary.version import version_of

        check_name("Vocabulary", self.name)
        version = version_of(read_vocabulary(sources, **options))
        return load_version(self._graph, self.name, version, dry_run=dry_run, confirm=confirm)

    def summary(self) -> VocabularySummary:
        """Count the concepts and labels, and list the languages and the indexed corpora."""
        return _summary(self._graph, self._graph.probe(), self.name)

    def show(self, concept: str, *, lang: str | None = None) -> ConceptDetails:
        """Get a concept with its labels, notes and links.

        Args:
            concept: Its URI, notation or label.
            lang: The language to show labels in.

        Example:
            gold = kg.vocabulary("demo").show("gold", lang="de")
            print([parent.label for parent in gold.parents])
        """
        return self._browser().show(concept, lang and language_tag(lang))

    def find(
        self, query: str, *, lang: str | None = None, k: int = 10, deprecated: bool = False
    ) -> FoundConcepts:
        """Find concepts by a label in any language. Prefixes match, and typos are tolerated.

        Args:
            query: A label or its start, a URI, or a notation.
            lang: The language to show labels in. Its labels rank first among equal scores.
            k: The maximum number of results.
            deprecated: Also find deprecated concepts.

        Example:
            print(kg.vocabulary("demo").find("whaet")[0].label)
        """
        return self.find_all([query], lang=lang, k=k, deprecated=deprecated)[0]

    def find_all(
        self,
        queries: Iterable[str],
        *,
        lang: str | None = None,
        k: int = 10,
        deprecated: bool = False,
    ) -> list[FoundConcepts]:
        """Run `find` for many queries, and return one result for each query.

        Args:
            queries: Labels or their starts, URIs, or notations.
            lang: The language to show labels in. Its labels rank first among equal scores.
            k: The maximum number of results for each query.
            deprecated: Also find deprecated concepts.
        """
        require_positive(k=k)
        find, lang = self._browser().find, lang and language_tag(lang)
        found = (find(query, lang, deprecated) for query in several(queries))
        return [FoundConcepts(tuple(islice(concepts, k))) for concepts in found]

    def tree(self, concept: str | None = None, *, depth: int = 2, lang: str | None = None) -> Tree:
        """List a part of the hierarchy.

        Args:
            concept: The concept whose descendants are listed. By default, start at the top.
            depth: The number of levels.
            lang: The language to show labels in.

        Example:
            print(kg.vocabulary("demo").tree("food", depth=1))
        """
        require_positive(depth=depth)
        return Tree(tuple(self._browser().tree(concept, depth, lang and language_tag(lang))))

    def similarity(self, a: str, b: str, *, lang: str | None = None) -> Similarity:
        """Measure how close two concepts are in the hierarchy.

        Args:
            a: The first concept.
            b: The second concept.
            lang: The language to show labels in.

        Example:
            print(kg.vocabulary("demo").similarity("wheat", "rice").wu_palmer)
        """
        return self._browser().similarity(a, b, lang and language_tag(lang))

    @in_bulk()
    def check(self, *, lang: str | None = None, output: FilePath | None = None) -> CheckReport:
        """Run the SKOS quality checks on the vocabulary, including edits made in Cypher.

        Args:
            lang: The language to show labels in.
            output: A CSV file to write every finding to.

        Example:
            print(kg.vocabulary("demo").check().errors)
        """
        from kosgraph.service.api.vocabulary_files import checked

        return checked(self._source(), lang and language_tag(lang), output)

    def diff(
        self, new: Edition, *, output: FilePath | None = None, **options: Unpack[ReadOptions]
    ) -> VocabularyDiff:
        """List the changes from this vocabulary to another version.

        Args:
            new: A file, a list of files, an rdflib graph or another `Vocabulary`.
            output: A CSV file to write every change to.
            **options: How to read the files. See `ReadOptions`.

        Example:
            demo = kg.vocabulary("demo")
            assert not demo.diff(demo.to_rdflib()).changes
        """
        from kosgraph.service.api.vocabulary_files import diff_vocabularies

        return diff_vocabularies(self, new, output=output, **options)

    @in_bulk()
    def export(self, file: FilePath) -> VocabularyExport:
        """Write the vocabulary to a file, including edits made in Cypher.

        Args:
            file: Its ending selects the format: `.ttl`, `.rdf`, `.nt` or `.jsonld`, each with or
                without `.gz`, or `.csv`.
        """
        from kosgraph.loaders.vocabulary.export import check_ending, export_vocabulary

        check_ending(file)
        return VocabularyExport(self.name, str(file), export_vocabulary(self._source(), file))

    @in_bulk()
    def to_rdflib(self) -> rdflib.Graph:
        """Return the vocabulary as an rdflib graph, including edits made in Cypher."""
        from kosgraph.loaders.vocabulary.export import as_rdflib

        return as_rdflib(self._source().triples)

    def exclude(
        self,
        *labels: str,
        lang: str | None = None,
        concept: str | None = None,
        form: str | Sequence[str] = (),
        undo: bool = False,
        file: FilePath | None = None,
        output: FilePath | None = None,
        encoding: str | None = None,
    ) -> Results[Exclusion]:
        """Exclude labels from matching text. Without labels or a file, only list the exclusions.

        Args:
            *labels: The texts of the labels. Case and punctuation are ignored.
            lang: Exclude only the labels in this language.
            concept: Exclude only the labels of this concept.
            form: Exclude only these word forms of the labels, such as `mine` of *Mines*.
            undo: Remove these exclusions instead.
            file: More exclusions, as a table with the columns `label`, `lang`, `concept`, `form`.
            output: A CSV file to write all exclusions to, in the form that `file` takes.
            encoding: The encoding of `file`, if it is not UTF-8 or UTF-16.

        Returns:
            All exclusions of the vocabulary after the change.
        """
        from kosgraph.indexing.changes.exclusions import change_exclusions, list_exclusions

        graph, forms = self._graph, several(form)
        if forms and not labels:
            raise InputError("Name the label whose form is to be excluded.")
        if labels or file:
            change_exclusions(graph, self.name, labels, lang, concept, forms, file, encoding, undo)
        return list_exclusions(graph, self.name, output)

    def drop(self, *, confirm: bool = False) -> VocabularyDropped:
        """Delete the vocabulary and its mentions. Documents keep their subjects, without links.

        Args:
            confirm: Must be true. Otherwise `ConfirmationError` says what would be lost.
        """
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
                f"({listed([text for text, *_ in rules])}), which "
                f"`kosgraph vocab exclude {quote(name)} -o FILE` saves."
            )
        return loss + "".join(loss_of_pins(graph, one.name, name) for one in catalog.all("Space"))

    def _browser(self) -> Browser:
        return browser(self._graph, thesaurus(self._graph, self._graph.probe(), self.name))

    # Neo4j does not isolate a long read from writes, so these two methods take the lock.
    def _facts(self) -> facts.Facts:
        with self._graph.lock("Vocabulary", self.name, writes=False) as catalog:
            catalog.get("Vocabulary", self.name)
            return facts.current(stored_facts(self._graph, self.name))

    def _source(self) -> Skos:
        """The triples of the last load, with the edits made in Cypher since."""
        with self._graph.lock("Vocabulary", self.name, writes=False) as catalog:
            entry = catalog.get("Vocabulary", self.name)
            stored = stored_facts(self._graph, self.name)
            if facts.fingerprint(facts.current(stored)) != entry.properties.get("fingerprint"):
                return with_edits(stored_source(self._graph, entry), stored)
            del stored
            return stored_source(self._graph, entry)

    def _documents(self, uris: list[str]) -> dict[str, int]:
        return documents_by_concept(self._graph, self.name, uris)
