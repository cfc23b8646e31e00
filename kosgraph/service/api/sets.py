"""The set measures of a corpus, and the audit of a vocabulary against it."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any, Unpack, cast

from kosgraph.arrays import Floats, several, top
from kosgraph.errors import require_confirmation, require_positive
from kosgraph.indexing.nearest_edges import write_nearest
from kosgraph.loaders.formats.files import FilePath
from kosgraph.loaders.formats.number_tables import read_rated_pairs, read_values
from kosgraph.queries.audit.links import LinkRecovery, recover_hidden
from kosgraph.queries.audit.report import Audit, audit
from kosgraph.queries.audit.usage import ConceptUsage
from kosgraph.queries.sets import choices, extension, measures, projection, vectors, wordsim
from kosgraph.queries.sets.expressions import Set, Term
from kosgraph.queries.sets.nearest import Nearest, nearest, nearest_of_all
from kosgraph.queries.sets.scope import Scope, ScopeOptions
from kosgraph.queries.sets.syntax import parse
from kosgraph.records import Record, Results
from kosgraph.service.api.cohesion import CohesionQuestions
from kosgraph.service.api.handle import Handle

if TYPE_CHECKING:
    from kosgraph.service.api.space import SpaceLoad


# Random lists use only frequent words, because rare words almost never co-occur.
_FREQUENT_WORDS = 2000


class NearestEdgeCount(Record):
    """The number of `NEAREST` edges that `link_nearest` wrote for a corpus."""

    corpus: str
    nearest_edges: int


class SetQuestions(Handle, CohesionQuestions):
    """The set methods of a corpus.

    A set is a `Term`, a `Concept`, a combination of them, or a string such as
    `"(gold | silver) - below(demo:money)"`.
    """

    def measure(
        self, a: Set | str, b: Set | str, *, examples: int = 5, **options: Unpack[ScopeOptions]
    ) -> measures.Measure:
        """Measure the overlap and the distance of two sets.

        Args:
            a: The first set: a `Term`, a `Concept`, a combination, or a set expression as a string.
            b: The second set.
            examples: How many shared documents to return.
            **options: `lang`, `where`, `window`, `headwords` and `weights`; see `ScopeOptions`.

        Raises:
            NotFoundError: A word or concept is unknown, or a set is empty.

        Example:
            result = kg.corpus("demo").measure("gold", "silver")
            print(result.shared, result.jaccard)
        """
        pair = parse(a), parse(b)
        return measures.measure(Scope(self._graph, self.name, options, pair), *pair, examples)

    def nearest(
        self,
        term: Set | str,
        k: int = 10,
        *,
        by: str = "jaccard",
        vocab: str | None = None,
        **options: Unpack[ScopeOptions],
    ) -> Nearest:
        """Find the terms or concepts that are nearest to a set.

        Args:
            term: The query: a word, a concept or any other set.
            k: How many neighbours to return.
            by: The measure: "jaccard", "index_a", "index_b", "q" or "profile".
            vocab: Rank the concepts of this vocabulary instead of terms.
            **options: `lang`, `where`, `window`, `headwords` and `weights`; see `ScopeOptions`.

        Example:
            for neighbour in kg.corpus("demo").nearest("wheat", k=3):
                print(neighbour.label, neighbour.score)
        """
        return nearest(self._scope(options), term, k, by, vocab, options.get("lang"))

    def matrix(
        self, sets: Iterable[Set | str], *, by: str = "jaccard", **options: Unpack[ScopeOptions]
    ) -> measures.Matrix:
        """Compute one measure for all pairs of sets.

        Args:
            sets: From 1 to 5,000 sets.
            by: "jaccard", "dice", "steinhaus", "shared", "index_a", "index_b", "q", "q_left",
                "q_right", "q_max" or "profile". With "q", the rows are Kuratowski vectors.
            **options: `lang`, `where`, `window`, `headwords` and `weights`; see `ScopeOptions`.

        Example:
            print(kg.corpus("demo").matrix(["gold", "silver", "wheat"], by="q").values)
        """
        return measures.matrix(self._scope(options), several(sets), by)

    def project(
        self,
        *sets: Set | str,
        on: Iterable[Set | str] = (),
        vocab: str | None = None,
        k: int = 10,
        **options: Unpack[ScopeOptions],
    ) -> projection.Projection:
        """Compute the share of each set that is in each member of a universe.

        Args:
            *sets: The sets to project.
            on: The sets of the universe. By default, the `k` terms that are most strongly
                associated with `sets`.
            vocab: Choose the default universe from this vocabulary's concepts instead of terms.
            k: The size of the default universe.
            **options: `lang`, `where`, `window`, `headwords` and `weights`; see `ScopeOptions`.

        Example:
            print(kg.corpus("demo").project("gold", "wheat", on=["prices", "harvest"]))
        """
        scope = self._scope(options)
        return projection.project(scope, sets, several(on), vocab, k, options.get("lang"))

    def extend(
        self,
        values: Mapping[str, float] | FilePath,
        terms: Iterable[Set | str] = (),
        *,
        encoding: str | None = None,
        **options: Unpack[ScopeOptions],
    ) -> extension.Extension:
        """Estimate values for terms from the values of other terms (McShane–Whitney extension).

        Args:
            values: The known values by term, or the path of a table of terms and values.
            terms: The sets to estimate values for.
            encoding: The file's encoding, if it is not UTF-8 or UTF-16.
            **options: `lang`, `where`, `window`, `headwords` and `weights`; see `ScopeOptions`.

        Example:
            estimates = kg.corpus("demo").extend({"gold": 3, "wheat": 0}, ["silver"])
            print(estimates[0].value)
        """
        given = values if isinstance(values, Mapping) else read_values(values, encoding)
        return extension.extend(self._scope(options), given, several(terms))

    def compare_distances(
        self, words: Sequence[str], spaces: str | Iterable[str], **options: Unpack[ScopeOptions]
    ) -> vectors.DistanceTable:
        """Compare the distance q with Euclidean and cosine distances in vector spaces.

        Args:
            words: Distances are measured from the first word to each of the others.
            spaces: The name of a space, or several names.
            **options: `lang`, `where`, `window`, `headwords` and `weights`; see `ScopeOptions`.

        Example:
            print(kg.corpus("demo").compare_distances(["gold", "copper", "wheat"], "demo-en"))
        """
        from kosgraph.queries.angles.spaces import word_vectors

        vectors.check_word_count(words)
        scope = self._scope(options)
        graph, catalog = self._graph, scope.catalog
        found = {space: word_vectors(graph, catalog, space, words) for space in several(spaces)}
        return vectors.distance_table(measures.matrix(scope, list(map(Term, words)), "q"), found)

    def save_space(
        self,
        name: str,
        dimensions: int = 300,
        *,
        confirm: bool = False,
        **options: Unpack[ScopeOptions],
    ) -> "SpaceLoad":
        """Store the terms' profiles as a vector space, so that angles and axes need no vector file.

        Args:
            name: The name of the space.
            dimensions: The length of each vector.
            confirm: Allow an existing space to be replaced.
            **options: `lang`, `where`, `window`, `headwords` and `weights`; see `ScopeOptions`.

        Raises:
            ConfirmationError: The space exists and `confirm` is false.
        """
        from kosgraph.service.api.space import Space

        require_positive(dimensions=dimensions)
        scope, space = self._scope(options), Space(self._graph, name)
        if space.exists():
            require_confirmation(confirm, f"This replaces the vectors of the space {name}.")
        words, found = vectors.term_vectors(scope, dimensions)
        languages = list(scope.family.snapshot.language_counts)
        lang = options.get("lang") or (languages[0] if len(languages) == 1 else "mul")
        return space.load_vectors(words, found, lang=lang, confirm=confirm)

    def audit(self, vocab: str, k: int = 20, *, lang: str | None = None) -> Audit:
        """Report how well a vocabulary fits this corpus, and propose concepts and links.

        Args:
            vocab: The name of a vocabulary that the corpus is indexed by.
            k: How many findings of each kind to return.
            lang: The language of the labels. By default, the main language of the corpus.

        Example:
            for link in kg.corpus("demo").audit("demo", k=3).broader:
                print(link.concept.label, link.other.label)
        """
        return audit(ConceptUsage(self._scope({}), vocab, lang), k)

    def evaluate_links(self, vocab: str, *, seed: int = 0) -> Results[LinkRecovery]:
        """Hide a tenth of a vocabulary's links, and count how many the audit proposes again.

        The stored vocabulary is not changed.

        Args:
            vocab: The name of a vocabulary that the corpus is indexed by.
            seed: The random seed. The same seed hides the same links.
        """
        return Results(tuple(recover_hidden(ConceptUsage(self._scope({}), vocab), seed)))

    def link_nearest(self, k: int = 10, *, least: int = 2) -> NearestEdgeCount:
        """Write `NEAREST` edges from each term to its nearest terms by Jaccard, for use in Cypher.

        Args:
            k: How many edges to write for each term.
            least: Skip terms that are in fewer documents than this.
        """
        require_positive(k=k, least=least)
        edges = 0
        with self._graph.lock("Corpus", self.name):
            languages = self._scope({}).family.snapshot.language_counts
            for lang in languages:
                family = self._scope({"lang": lang} if len(languages) > 1 else {}).family
                neighbours = nearest_of_all(family, k, least)
                edges += write_nearest(self._graph, self.name, lang, neighbours)
        return NearestEdgeCount(self.name, edges)

    def evaluate_wordsim(
        self,
        pairs: Iterable[tuple[str, str, float]] | FilePath,
        *,
        by: str = "profile",
        encoding: str | None = None,
        **options: Unpack[ScopeOptions],
    ) -> wordsim.WordSimilarity:
        """Compute Spearman's correlation between a measure and ratings of word pairs.

        Args:
            pairs: (word, word, rating) triples, or the path of a table of them.
            by: The measure: "profile", "jaccard" or "q".
            encoding: The file's encoding, if it is not UTF-8 or UTF-16.
            **options: `lang`, `where`, `window`, `headwords` and `weights`; see `ScopeOptions`.
        """
        rated = read_rated_pairs(pairs, encoding) if isinstance(pairs, str | PathLike) else pairs
        return wordsim.evaluate(self._scope(options), list(rated), by)

    def _similarities(self, lists: list[list[Any]], **options: Any) -> Iterable[Floats]:
        choices.check(by := options.pop("by", "dice"), choices.COHESION)
        scope = self._scope(cast("ScopeOptions", options))
        return (measures.matrix(scope, words, by).values for words in lists)

    def _words(self, **options: Any) -> Sequence[Term]:
        options.pop("by", None)
        family = self._scope(cast("ScopeOptions", options)).family
        rows = top(family.term_measures, _FREQUENT_WORDS).tolist()
        return [Term(family.terms.names[row]) for row in rows if family.term_measures[row]]

    def _scope(self, options: ScopeOptions) -> Scope:
        return Scope(self._graph, self.name, options)
