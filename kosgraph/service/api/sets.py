"""A corpus's set measures.

Wherever a set is expected, give a `Term`, a `Concept`, a combination of those, or a text in the
syntax of docs/sets.md. The options that all methods take are those of `ScopeOptions`.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, Any, Unpack, cast

from kosgraph.arrays import Floats, several, top
from kosgraph.errors import require_confirmation, require_positive
from kosgraph.indexing.nearest_edges import write_nearest
from kosgraph.loaders.formats.files import FilePath
from kosgraph.loaders.formats.number_tables import read_rated_pairs, read_values
from kosgraph.queries.audit.links import Recovery, recover_hidden
from kosgraph.queries.audit.report import Audit, audit
from kosgraph.queries.audit.usage import Usage
from kosgraph.queries.sets import extension, measures, projection, vectors, wordsim
from kosgraph.queries.sets.expressions import Set, Term
from kosgraph.queries.sets.formulas import choose
from kosgraph.queries.sets.nearest import Nearest, nearest, nearest_of_all
from kosgraph.queries.sets.scope import Scope, ScopeOptions
from kosgraph.queries.sets.syntax import parse
from kosgraph.records import Record, Results
from kosgraph.service.api.cohesion import CohesionQuestions
from kosgraph.service.api.handle import Handle

if TYPE_CHECKING:
    from kosgraph.service.api.space import SpaceLoad

SIMILARITIES = ("dice", "jaccard", "profile")

# Most of a corpus's words occur once or twice, and random lists of those never overlap at all.
_COMMON_WORDS = 2000


@dataclass(frozen=True)
class Linked(Record):
    corpus: str
    nearest_edges: int


class SetQuestions(Handle, CohesionQuestions):
    def measure(
        self, a: Set | str, b: Set | str, *, examples: int = 5, **options: Unpack[ScopeOptions]
    ) -> measures.Measure:
        """The sizes and the overlap of two sets, every measure of those, and shared documents."""
        few = parse(a), parse(b)
        return measures.measure(Scope(self._graph, self.name, options, few), *few, examples)

    def nearest(
        self,
        term: Set | str,
        k: int = 10,
        *,
        by: str = "jaccard",
        vocab: str | None = None,
        **options: Unpack[ScopeOptions],
    ) -> Nearest:
        """The nearest terms, or concepts of `vocab`, by jaccard, index_a, index_b, q or profile."""
        return nearest(self._scope(options), term, k, by, vocab, options.get("lang"))

    def matrix(
        self, sets: Iterable[Set | str], *, by: str = "jaccard", **options: Unpack[ScopeOptions]
    ) -> measures.Matrix:
        """One measure for all pairs. The rows of `by="q"` are the sets' Kuratowski vectors."""
        return measures.matrix(self._scope(options), several(sets), by)

    def project(
        self,
        *sets: Set | str,
        on: Iterable[Set | str] = (),
        vocab: str | None = None,
        k: int = 10,
        **options: Unpack[ScopeOptions],
    ) -> projection.Projection:
        """Each set's projection `on` a universe, else on the k most telling concepts or terms."""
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
        """Lip, Kat and Com of some terms' values, and the McShane–Whitney estimate for others."""
        given = values if isinstance(values, Mapping) else read_values(values, encoding)
        return extension.extend(self._scope(options), given, several(terms))

    def compare_distances(
        self, words: Sequence[str], spaces: str | Iterable[str], **options: Unpack[ScopeOptions]
    ) -> vectors.DistanceTable:
        """The first word's q to the others, beside its Euclidean and cosine distances in spaces."""
        from kosgraph.queries.angles.spaces import word_vectors

        vectors.check_word_count(words)
        scope = self._scope(options)
        found = {
            space: word_vectors(self._graph, scope.catalog, space, words)
            for space in several(spaces)
        }
        return vectors.distance_table(measures.matrix(scope, list(map(Term, words)), "q"), found)

    def save_space(
        self,
        name: str,
        dimensions: int = 300,
        *,
        confirm: bool = False,
        **options: Unpack[ScopeOptions],
    ) -> "SpaceLoad":
        """Store the terms' profiles as a vector space, for angles and axes with no vector file."""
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
        """How a vocabulary fits this corpus: k findings of each kind, with labels in `lang`."""
        return audit(Usage(self._scope({}), vocab, lang), k)

    def evaluate_links(self, vocab: str, *, seed: int = 0) -> Results[Recovery]:
        """Hide a tenth of a vocabulary's links, and count those that the audit proposes again."""
        return Results(tuple(recover_hidden(Usage(self._scope({}), vocab), seed)))

    def link_nearest(self, k: int = 10, *, least: int = 2) -> Linked:
        """Write NEAREST edges from each term that is in `least` documents or more."""
        require_positive(k=k, least=least)
        edges = 0
        with self._graph.lock("Corpus", self.name):
            languages = self._scope({}).family.snapshot.language_counts
            for lang in languages:
                family = self._scope({"lang": lang} if len(languages) > 1 else {}).family
                edges += write_nearest(
                    self._graph, self.name, lang, nearest_of_all(family, k, least)
                )
        return Linked(self.name, edges)

    def evaluate_wordsim(
        self,
        pairs: Iterable[tuple[str, str, float]] | FilePath,
        *,
        by: str = "profile",
        encoding: str | None = None,
        **options: Unpack[ScopeOptions],
    ) -> wordsim.WordSimilarity:
        """Spearman's correlation of a measure with ratings of (word, word, rating)."""
        rated = (
            read_rated_pairs(pairs, encoding) if isinstance(pairs, str | PathLike) else list(pairs)
        )
        return wordsim.evaluate(self._scope(options), rated, by)

    def _similarities(self, lists: list[list[Any]], **options: Any) -> Iterable[Floats]:
        by = choose(options.pop("by", "dice"), SIMILARITIES)
        scope = self._scope(cast("ScopeOptions", options))
        return (measures.matrix(scope, words, by).values for words in lists)

    def _words(self, **options: Any) -> Sequence[Term]:
        options.pop("by", None)
        family = self._scope(cast("ScopeOptions", options)).family
        rows = top(family.term_measures, _COMMON_WORDS).tolist()
        return [Term(family.terms.names[row]) for row in rows if family.term_measures[row]]

    def _scope(self, options: ScopeOptions) -> Scope:
        return Scope(self._graph, self.name, options)
