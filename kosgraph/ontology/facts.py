"""The part of a vocabulary that the graph models, as one set of tuples.

A file and the graph are both read into facts, so an update, a comparison and the search for
edits made in Cypher are each a difference of two sets.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from hashlib import blake2b
from typing import TypeAlias

from kosgraph.text.languages import preference

# (URI, kind, value, language). A value or a language that does not apply is empty.
Fact: TypeAlias = tuple[str, str, str, str]
Facts: TypeAlias = set[Fact]

CONCEPT, SCHEME, COLLECTION = NODES = "Concept", "Scheme", "Collection"
DEPRECATED, RETIRED, NOTATION = "deprecated", "retired", "notation"
LABELS = ("pref", "alt", "hidden")
NOTES = ("definition", "scopeNote", "example", "historyNote", "editorialNote", "changeNote", "note")
LINKS = ("BROADER", "RELATED", "REPLACED_BY", "IN_SCHEME", "MEMBER_OF")
BROADER, RELATED, REPLACED_BY, IN_SCHEME, MEMBER_OF = LINKS
MAPPINGS = ("exactMatch", "closeMatch", "broadMatch", "narrowMatch", "relatedMatch")


def having(facts: Iterable[Fact], kind: str) -> set[str]:
    return {fact[0] for fact in facts if fact[1] == kind}


def live_concepts(facts: Facts) -> set[str]:
    return having(facts, CONCEPT) - having(facts, DEPRECATED)


def without(facts: Facts, uris: Collection[str]) -> Facts:
    """The facts that are not about these resources and do not link to them."""
    if not uris:
        return facts
    return {f for f in facts if f[0] not in uris and not (f[1] in LINKS and f[2] in uris)}


def current(facts: Facts) -> Facts:
    """The facts without retired concepts, which only earlier versions had."""
    return without(facts, having(facts, RETIRED))


def by_resource(facts: Iterable[Fact]) -> dict[str, list[Fact]]:
    grouped = defaultdict(list)
    for fact in facts:
        grouped[fact[0]].append(fact)
    return grouped


def name_of(facts: Iterable[Fact], lang: str | None = None) -> str | None:
    """The label to show for one resource, in the order of `Thesaurus.preferred`."""
    shown = [
        (kind != "pref", preference(tag, lang), text)
        for _, kind, text, tag in facts
        if kind in ("pref", "alt")
    ]
    return min(shown)[2] if shown else None


def languages_of(facts: Iterable[Fact]) -> list[str]:
    return sorted({fact[3] for fact in facts if fact[1] in LABELS} - {""})


def fingerprint(stated: Facts) -> str:
    """A sum of hashes, which needs no sorting."""
    hashes = (blake2b("\0".join(fact).encode(), digest_size=8).digest() for fact in stated)
    return f"{sum(map(int.from_bytes, hashes)):x}"
