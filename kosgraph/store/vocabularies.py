"""Read everything that the graph stores for a vocabulary: its facts and its source triples."""

import gzip
import json
from collections.abc import Iterator
from dataclasses import dataclass
from sys import intern
from typing import Any

from kosgraph.arrays import batches
from kosgraph.graph.catalog import Entry
from kosgraph.graph.connection import Graph
from kosgraph.ontology import facts, rdf
from kosgraph.ontology.exclusions import ExclusionRule
from kosgraph.ontology.facts import Fact, Facts
from kosgraph.ontology.rdf import Triples
from kosgraph.ontology.skos import Interpretation, Skos
from kosgraph.progress import task
from kosgraph.store.patterns import CONCEPTS, CONCEPTS_BY_URI, VOCABULARY

GROUPS = f"{VOCABULARY}<-[:KEPT_BY]-(n) WHERE n.uri IS NOT NULL"

_CONCEPTS_A_READ = 10_000
# What a `kind` written in Cypher means; anything else is read as the default.
_LABELS, _NOTES = ({kind: kind for kind in kinds} for kinds in (facts.LABELS, facts.NOTES))
_MAPPINGS = {name: kind for kind in facts.MAPPINGS for name in (kind, kind.removesuffix("Match"))}

_URIS = f"{CONCEPTS} RETURN collect(n.uri)"
_DESCRIPTION = f"""
RETURN collect([
    n.uri,
    CASE WHEN n:Concept THEN 'Concept' WHEN n:Scheme THEN 'Scheme' ELSE 'Collection' END,
    properties(n),
    [(t:Label)-[:NAMES]->(n) WHERE t.text >= '' | [t.kind, t.text, t.lang, t.excluded, t.by_rule]],
    [(t:Note)-[:DESCRIBES]->(n) WHERE t.text >= '' | [t.kind, t.text, t.lang]],
    [(n)-[e:{"|".join(facts.LINKS)}|MATCHES]->(m)
        WHERE m.uri >= '' AND (m.vocab = $vocab OR e:MATCHES) | [type(e), m.uri, e.kind]]
])
"""
_SOURCE = f"{VOCABULARY}<-[:KEPT_BY]-(s:Statements) RETURN s.triples"
_UNDO = f"{VOCABULARY}<-[:KEPT_BY]-(s:KosgraphUndo) RETURN s.added, s.removed"
_RULES = f"""
{VOCABULARY}<-[:KEPT_BY]-(x:KosgraphExclusion)
RETURN x.text, x.lang, x.concept, coalesce(x.form, '')
"""


@dataclass(frozen=True)
class StoredVocabulary:
    """Both sets of facts include edits made in Cypher, and retired concepts."""

    facts: Facts  # as of the last complete update
    written: Facts  # what the nodes hold, which differs while a large update is `unfinished`
    unfinished: bool
    rules: set[ExclusionRule]
    flagged: Facts  # the labels that have `excluded`
    flagged_by_us: Facts  # those on which a rule has set it


def stored_vocabulary(graph: Graph, name: str) -> StoredVocabulary:
    uris = {uri: uri for uri in graph.read(_URIS, vocab=name)[0][0]}
    written = set(_facts(graph.read(GROUPS + _DESCRIPTION, vocab=name)[0][0], uris))
    flagged: Facts = set()
    flagged_by_us: Facts = set()
    with task(f"Reading {name}", len(uris)) as advance:
        for some in batches(uris, _CONCEPTS_A_READ):
            rows = graph.read(CONCEPTS_BY_URI + _DESCRIPTION, vocab=name, uris=some)[0][0]
            written.update(_facts(rows, uris))
            flagged.update(_label(row[0], one) for row in rows for one in row[3] if one[3])
            flagged_by_us.update(_label(row[0], one) for row in rows for one in row[3] if one[4])
            advance(len(some))
    # Read last, so that it covers every change which the reads above can have seen.
    added, removed = _unfinished_changes(graph, name)
    unfinished = bool(added or removed)
    complete = (written - added) | removed if unfinished else written
    rules = set(map(ExclusionRule._make, graph.read(_RULES, vocab=name)))
    return StoredVocabulary(complete, written, unfinished, rules, flagged, flagged_by_us)


def stored_facts(graph: Graph, name: str) -> Facts:
    return stored_vocabulary(graph, name).facts


def concept_facts(graph: Graph, name: str, uri: str) -> Facts:
    return _facts_about(graph, name, CONCEPTS_BY_URI, [uri])


def group_names(graph: Graph, name: str, uris: list[str]) -> list[str]:
    """The names of these schemes or collections."""
    stated = _facts_about(graph, name, f"{GROUPS} AND n.uri IN $uris", uris) if uris else ()
    grouped = facts.by_resource(stated)
    return [facts.name_of(grouped[uri]) or rdf.local_name(uri) for uri in uris]


def packed_facts(some: list[Fact]) -> bytes:
    return gzip.compress(json.dumps(some).encode(), compresslevel=1)


def stored_source(graph: Graph, entry: Entry) -> Skos:
    """Return the triples of the last load, interpreted with that load's options."""
    triples = Triples(prefixes=json.loads(entry.properties.get("prefixes", "{}")))
    shared: dict[str, str] = {}
    for (block,) in graph.read(_SOURCE, vocab=entry.name):
        for line in gzip.decompress(block).decode().split("\n")[:-1]:
            subject, predicate, value = rdf.from_line(line)
            if not rdf.is_literal(value):
                value = shared.setdefault(value, value)
            triples.add(shared.setdefault(subject, subject), predicate, value)
    options = json.loads(entry.properties.get("reading", "{}"))
    types, labels = (tuple(options.get(key, ())) for key in ("types", "labels"))
    return Skos(triples, Interpretation(options.get("lang", ""), types, labels))


def _facts_about(graph: Graph, name: str, nodes: str, uris: list[str]) -> Facts:
    rows = graph.read(nodes + _DESCRIPTION, vocab=name, uris=uris)[0][0]
    added, removed = _unfinished_changes(graph, name)
    return (set(_facts(rows, {})) - added) | {fact for fact in removed if fact[0] in uris}


def _unfinished_changes(graph: Graph, name: str) -> tuple[Facts, Facts]:
    """The facts that an update in several transactions adds and removes, until it is complete."""
    changes: tuple[Facts, Facts] = set(), set()
    for row in graph.read(_UNDO, vocab=name):
        for found, packed in zip(changes, row, strict=True):
            found.update(map(tuple, json.loads(gzip.decompress(packed))))
    return changes


def _facts(rows: list[list[Any]], shared: dict[str, str]) -> Iterator[Fact]:
    """Convert rows to facts. `shared` interns the URIs to save memory."""
    one = shared.get
    for uri, node, properties, labels, notes, links in rows:
        uri = one(uri, uri)
        yield uri, node, "", ""
        for flag in (facts.DEPRECATED, facts.RETIRED):
            if properties.get(flag):
                yield uri, flag, "", ""
        if (notation := properties.get(facts.NOTATION)) is not None:
            yield uri, facts.NOTATION, str(notation), ""
        for kind in facts.MAPPINGS:
            mapped = properties.get(kind, [])
            for other in mapped if isinstance(mapped, list) else [mapped]:
                yield uri, kind, str(other), ""
        for label in labels:
            yield _label(uri, label)
        for kind, text, lang in notes:
            yield uri, _NOTES.get(kind, "note"), text, _language(lang)
        for link, target, kind in links:
            target = one(target, target)
            if link == "MATCHES":
                yield uri, _MAPPINGS.get(kind, "closeMatch"), target, ""
            elif link == facts.RELATED:
                yield min(uri, target), facts.RELATED, max(uri, target), ""
            else:
                yield uri, intern(link), target, ""


def _label(uri: str, row: list[Any]) -> Fact:
    return uri, _LABELS.get(row[0], "alt"), row[1], _language(row[2])


def _language(lang: object) -> str:
    return intern(str(lang or ""))
