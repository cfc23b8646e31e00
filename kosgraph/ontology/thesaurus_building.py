"""Build a thesaurus's columns from a vocabulary's facts."""

from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from kosgraph.arrays import Sparse, sparse
from kosgraph.graph.cache import digest
from kosgraph.ontology import facts
from kosgraph.ontology.facts import Facts
from kosgraph.ontology.thesaurus import Texts, Thesaurus


def thesaurus_of_facts(name: str, stated: Facts) -> Thesaurus:
    """A thesaurus with no excluded labels."""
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


def _columns(rows: list[tuple[int, str, str, str]]) -> Texts:
    concept, text, lang, kind = map(list, zip(*rows, strict=True)) if rows else ([], [], [], [])
    return Texts(np.array(concept, np.int32), text, lang, kind)


def _matrix(pairs: Collection[tuple[int, int]], size: int) -> Sparse:
    return sparse([a for a, _ in pairs], [b for _, b in pairs], (size, size))
