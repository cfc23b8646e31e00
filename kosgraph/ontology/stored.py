"""Read a vocabulary from the graph, so that edits made in Cypher are in it."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from kosgraph.arrays import Sparse, sparse
from kosgraph.errors import InputError, NotFoundError, listed
from kosgraph.graph.cache import Key, digest
from kosgraph.graph.catalog import Catalog
from kosgraph.graph.connection import Graph
from kosgraph.ontology import facts
from kosgraph.ontology.exclusions import (
    ExclusionRule,
    covered_labels,
    with_labels,
    without_labels,
)
from kosgraph.ontology.facts import Fact, Facts
from kosgraph.ontology.stored_facts import StoredVocabulary, stored_vocabulary
from kosgraph.ontology.thesaurus import Texts, Thesaurus


def thesaurus(graph: Graph, catalog: Catalog, name: str) -> Thesaurus:
    entry = catalog.get("Vocabulary", name)

    def read_whole() -> Thesaurus:
        stamp = entry.stamp
        while True:
            found = stored_vocabulary(graph, name)
            # Neo4j shows a commit piece by piece: read again if an update came in between.
            before, stamp = stamp, graph.probe().get("Vocabulary", name).stamp
            if stamp == before:
                return thesaurus_of_stored(name, found)

    key = Key("Vocabulary", name, "thesaurus")
    return graph.cache.get(key, catalog.version(entry), Thesaurus, read_whole)


def thesauri_of(graph: Graph, catalog: Catalog, corpus: str) -> list[Thesaurus]:
    """The vocabularies that a corpus is indexed by."""
    names = catalog.get("Corpus", corpus).indexed_by("Vocabulary")
    return [thesaurus(graph, catalog, name) for name in names if catalog.find("Vocabulary", name)]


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
        nowhere = f"No vocabulary here could have {reference!r}. Run `kosgraph corpus index`."
        raise NotFoundError(" ".join(misses) or nowhere)
    return found[0]


def thesaurus_of_stored(name: str, stored: StoredVocabulary) -> Thesaurus:
    """With the stored exclusions, and those that were set or removed in Cypher since."""
    plain = thesaurus_of_facts(name, stored.facts)

    def positions(labels: Facts) -> set[int]:
        spelt = {at for _, _, text, _ in labels for at in plain.labels_spelt(text)}
        return {at for at in spelt if label_fact(plain, at) in labels}

    rules = without_labels(plain, stored.rules, positions(stored.flagged_by_us - stored.flagged))
    rules = with_labels(plain, rules, positions(stored.flagged - stored.flagged_by_us))
    covered, excluded = sorted(covered_labels(plain, rules)), plain.excluded.copy()
    excluded[covered] = True
    return replace(
        plain,
        fingerprint=digest(plain.fingerprint, covered),
        excluded=excluded,
        exclusion_rules=sorted(map(list, rules)),
    )


def thesaurus_of_facts(name: str, stated: Facts) -> Thesaurus:
    """Without exclusions."""
    by_kind = defaultdict(list)
    for fact in stated:
        by_kind[fact[1]].append(fact)
    uris = sorted(fact[0] for fact in by_kind[facts.CONCEPT])
    number = {uri: at for at, uri in enumerate(uris)}

    def texts(kinds: Sequence[str]) -> list[tuple[int, str, str, str]]:
        found = (fact for kind in kinds for fact in by_kind[kind] if fact[0] in number)
        return sorted((number[uri], text, lang, kind) for uri, kind, text, lang in found)

    def links(kind: str) -> list[tuple[int, int]]:
        found = ((a, b) for a, _, b, _ in by_kind[kind] if a in number and b in number)
        return sorted((number[a], number[b]) for a, b in found)

    notation_of = {uri: notation for uri, _, notation, _ in by_kind[facts.NOTATION]}
    notations = [notation_of.get(uri) for uri in uris]
    no_longer_used = {fact[0] for fact in by_kind[facts.DEPRECATED]}
    deprecated = [uri in no_longer_used for uri in uris]
    labels, notes = texts(facts.LABELS), texts(facts.NOTES)
    broader, related, replaced_by = map(links, (facts.BROADER, facts.RELATED, facts.REPLACED_BY))
    return Thesaurus(
        name,
        digest(uris, notations, deprecated, labels, notes, broader, related, replaced_by),
        uris,
        notations,
        np.array(deprecated, bool),
        _columns(labels),
        np.zeros(len(labels), bool),
        _columns(notes),
        _matrix(broader, len(uris)),
        _matrix({*related, *((b, a) for a, b in related)}, len(uris)),
        _matrix(replaced_by, len(uris)),
        [],
    )


def rules_of(source: Thesaurus) -> set[ExclusionRule]:
    return set(map(ExclusionRule._make, source.exclusion_rules))


def label_fact(source: Thesaurus, at: int) -> Fact:
    labels = source.labels
    return source.uris[labels.concept[at]], labels.kind[at], labels.text[at], labels.lang[at]


def _columns(rows: list[tuple[int, str, str, str]]) -> Texts:
    concept, text, lang, kind = map(list, zip(*rows, strict=True)) if rows else ([], [], [], [])
    return Texts(np.array(concept, np.int32), text, lang, kind)


def _matrix(pairs: Collection[tuple[int, int]], size: int) -> Sparse:
    return sparse([a for a, _ in pairs], [b for _, b in pairs], (size, size))
