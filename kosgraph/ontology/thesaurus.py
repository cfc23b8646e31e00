"""A loaded vocabulary as columns. A concept is its position in the sorted list of URIs."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import call
from typing import NamedTuple

import numpy as np
from scipy.sparse import eye_array

from kosgraph.arrays import Ints, Mask, Sparse, position
from kosgraph.errors import InputError, NotFoundError, listed
from kosgraph.graph.cache import Memo
from kosgraph.ontology.facts import LABELS, Fact
from kosgraph.ontology.traversal import steps_along
from kosgraph.text.labels import LabelTable, UsableLabel, spellings_of
from kosgraph.text.languages import preference, primary
from kosgraph.text.mentions.matcher import LabelMatcher
from kosgraph.text.words import words

PREFERRED, _, HIDDEN = LABELS


class Text(NamedTuple):
    """A label or a note. `lang` is empty when it has no tag."""

    text: str
    lang: str
    kind: str


@dataclass(frozen=True)
class Texts:
    """The labels or the notes of all concepts, ordered by concept."""

    concept: Ints
    text: list[str]
    lang: list[str]
    kind: list[str]

    def of(self, concept: int) -> list[Text]:
        start, stop = np.searchsorted(self.concept, (concept, concept + 1))
        return [Text(self.text[i], self.lang[i], self.kind[i]) for i in range(start, stop)]

    def __iter__(self) -> Iterator[tuple[int, str, str, str]]:
        return zip(self.concept.tolist(), self.text, self.lang, self.kind, strict=True)


@dataclass(frozen=True)
class Thesaurus:
    """`fingerprint` is a hash of the content, and the cache key for everything derived from it."""

    name: str
    fingerprint: str
    uris: list[str]
    notations: list[str | None]
    deprecated: Mask
    labels: Texts
    excluded: Mask  # for each label: a curator keeps it from matching text
    notes: Texts
    broader: Sparse  # concepts × their parents
    related: Sparse  # symmetric
    replaced_by: Sparse  # concepts × their direct replacements
    exclusion_rules: list[list[str]]  # what `excluded` is derived from
    excluded_forms: list[tuple[int, str]] = field(default_factory=list)  # by the label's position
    _matchers: Memo = field(default_factory=Memo, init=False, repr=False, compare=False)

    def __len__(self) -> int:
        return len(self.uris)

    def index(self, uri: str) -> int | None:
        return position(self.uris, uri)

    @cached_property
    def languages(self) -> list[str]:
        """The primary subtags of the labels, the commonest first."""
        counts: Counter[str] = Counter()
        for tag, count in Counter(self.labels.lang).items():
            counts[primary(tag)] += count
        return sorted(filter(None, counts), key=lambda language: (-counts[language], language))

    @cached_property
    def narrower(self) -> Sparse:
        return self.broader.T.tocsr()

    @cached_property
    def circles(self) -> Sparse:
        """Concepts × themselves, their parents, their children and their related concepts."""
        parts = self.broader, self.narrower, self.related
        return sum(parts, eye_array(len(self), dtype=self.broader.dtype, format="csr"))

    @cached_property
    def successors(self) -> dict[int, list[int]]:
        """For each replaced concept, the live concepts that end its chains of replacements."""
        replaced = np.diff(self.replaced_by.indptr) > 0
        found = {}
        for old in np.flatnonzero(replaced).tolist():
            reached = steps_along(self.replaced_by, [old])
            if ends := sorted(at for at in reached if not (replaced[at] or self.deprecated[at])):
                found[old] = ends
        return found

    def preferred(self, concept: int, lang: str | None = None) -> Text:
        """The label to show, with the language that it is in. The URI if there is none."""
        shown = [label for label in self.labels.of(concept) if label.kind != HIDDEN]
        return min(
            shown,
            key=lambda label: (label.kind != PREFERRED, preference(label.lang, lang), label.text),
            default=Text(self.uris[concept], "", PREFERRED),
        )

    def label(self, concept: int, lang: str | None = None) -> str:
        return self.preferred(concept, lang).text

    def label_fact(self, at: int) -> Fact:
        labels = self.labels
        return self.uris[labels.concept[at]], labels.kind[at], labels.text[at], labels.lang[at]

    def labels_in(self, language: str) -> list[tuple[int, str]]:
        """(concept, label) for the live concepts' usable labels in a language or in none."""
        return [label[:2] for label in self.usable_labels(language)]

    def usable_labels(self, language: str) -> list[UsableLabel]:
        tags = {tag for tag in set(self.labels.lang) if primary(tag) in (language, "")}
        usable = (~(self.excluded | self.deprecated[self.labels.concept])).tolist()
        forms: defaultdict[int, tuple[str, ...]] = defaultdict(tuple)
        for at, form in self.excluded_forms:
            forms[at] += tuple(sorted(map(" ".join, spellings_of(form, language))))
        return [
            UsableLabel(concept, text, kind == PREFERRED, forms.get(at, ()))
            for at, (concept, text, tag, kind) in enumerate(self.labels)
            if usable[at] and tag in tags
        ]

    def matcher(
        self, language: str, cached: Callable[[Callable[[], LabelTable]], LabelTable] = call
    ) -> LabelMatcher:
        """`cached` is given the function that builds the matcher's table, and need not call it."""

        def table() -> LabelTable:
            return LabelTable.of(self.usable_labels(language), language, self.circles)

        return self._matchers.get(language, lambda: LabelMatcher(cached(table)))

    def below(self, concepts: Iterable[int]) -> Ints:
        """The concepts themselves and all their descendants. The hierarchy may have cycles."""
        seen = np.zeros(len(self), bool)
        frontier: Ints = np.fromiter(concepts, np.int64)
        while len(frontier):
            seen[frontier] = True
            children = np.unique(self.narrower[frontier].indices)
            frontier = children[~seen[children]]
        return np.flatnonzero(seen)

    def labels_spelt(self, text: str) -> list[int]:
        """The positions of the labels with this text, ignoring case and punctuation."""
        return self._by_label.get(lookup_form(text), [])

    def named(self, label: str) -> list[int]:
        """The concepts with this label in any language: live before deprecated, preferred first."""
        labels, found = self.labels, self.labels_spelt(label)

        def rank(at: int) -> tuple[bool, bool, bool]:
            deprecated = bool(self.deprecated[labels.concept[at]])
            return deprecated, labels.kind[at] != PREFERRED, labels.text[at] != label

        best = min(map(rank, found), default=None)
        return sorted({int(labels.concept[at]) for at in found if rank(at) == best})

    def resolve(self, reference: str) -> int:
        """The one concept with this URI (bare or in angle brackets), label or notation."""
        reference = reference.strip()
        if (concept := self.index(reference.removeprefix("<").removesuffix(">"))) is not None:
            return concept
        found = self.named(reference)
        found = found or [at for at, code in enumerate(self.notations) if code == reference]
        if len(found) == 1:
            return found[0]
        if found:
            choices = [f"<{self.uris[at]}> ({self.label(at)})" for at in found]
            raise InputError(
                f"{reference!r} names several concepts in {self.name}: {listed(choices)}. "
                "Give the URI."
            )
        from kosgraph.text.spelling import did_you_mean

        raise NotFoundError(
            f"{self.name} has no concept {reference!r}.{did_you_mean(reference, self.labels.text)}"
        )

    @cached_property
    def _by_label(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for at, text in enumerate(self.labels.text):
            places[lookup_form(text)].append(at)
        return places


def lookup_form(label: str) -> str:
    return " ".join(words(label)) or label


def resolve_concept(thesauri: Sequence[Thesaurus], reference: str) -> tuple[Thesaurus, int]:
    """The concept that `vocabulary:label`, `<uri>`, or a bare URI or label names."""
    prefix, _, rest = reference.partition(":")
    for candidate in thesauri:
        if candidate.name == prefix and rest:
            return candidate, candidate.resolve(rest)
    found, misses = [], []
    for candidate in thesauri:
        try:
            found.append((candidate, candidate.resolve(reference)))
        except NotFoundError as miss:
            misses.append(str(miss))
    if len({owner.uris[concept] for owner, concept in found}) > 1:
        choices = [f"{owner.name}:{reference}" for owner, _ in found]
        raise InputError(f"{reference!r} is in several vocabularies. Choose: {listed(choices)}.")
    if not found:
        nowhere = f"There is no vocabulary to look up {reference!r}. Run `kosgraph corpus index`."
        raise NotFoundError(" ".join(misses) or nowhere)
    return found[0]
