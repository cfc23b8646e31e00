"""Read a vocabulary from the graph as a thesaurus, including the edits made in Cypher."""

from dataclasses import replace

from kosgraph.graph.cache import Key, digest, fingerprint_of
from kosgraph.graph.catalog import Catalog
from kosgraph.graph.connection import Graph
from kosgraph.ontology.exclusions import (
    covered_forms,
    covered_labels,
    with_labels,
    without_labels,
)
from kosgraph.ontology.facts import Facts
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.ontology.thesaurus_building import thesaurus_of_facts
from kosgraph.store.vocabularies import StoredVocabulary, stored_vocabulary


def thesaurus(graph: Graph, catalog: Catalog, name: str) -> Thesaurus:
    entry = catalog.get("Vocabulary", name)

    def read_whole() -> Thesaurus:
        stamp = entry.stamp
        while True:
            found = stored_vocabulary(graph, name)
            # A long read is not atomic, so read again if an update came in between.
            before, stamp = stamp, graph.probe().get("Vocabulary", name).stamp
            if stamp == before:
                return thesaurus_of_stored(name, found)

    def update(held: Thesaurus | None) -> tuple[Thesaurus, None]:
        fresh = read_whole()
        # Cached values hold the earlier one, and would be evicted with it.
        return held if held and fingerprint_of(held) == fingerprint_of(fresh) else fresh, None

    key = Key("Vocabulary", name, "thesaurus")
    return graph.cache.renew(key, catalog.version(entry), Thesaurus, update)


def thesauri_of(graph: Graph, catalog: Catalog, corpus: str) -> list[Thesaurus]:
    """The vocabularies that a corpus is indexed by."""
    names = catalog.get("Corpus", corpus).indexed_by("Vocabulary")
    return [thesaurus(graph, catalog, name) for name in names if catalog.find("Vocabulary", name)]


def thesaurus_of_stored(name: str, stored: StoredVocabulary) -> Thesaurus:
    """Build a thesaurus with the stored exclusions and any flags edited in Cypher since."""
    plain = thesaurus_of_facts(name, stored.facts)

    def positions(labels: Facts) -> set[int]:
        spelt = {at for _, _, text, _ in labels for at in plain.labels_spelt(text)}
        return {at for at in spelt if plain.label_fact(at) in labels}

    rules = without_labels(plain, stored.rules, positions(stored.flagged_by_us - stored.flagged))
    rules = with_labels(plain, rules, positions(stored.flagged - stored.flagged_by_us))
    covered, excluded = sorted(covered_labels(plain, rules)), plain.excluded.copy()
    excluded[covered] = True
    forms = covered_forms(plain, rules)
    return replace(
        plain,
        fingerprint=digest(plain.fingerprint, covered, forms),
        excluded=excluded,
        exclusion_rules=sorted(map(list, rules)),
        excluded_forms=forms,
    )
