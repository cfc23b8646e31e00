"""Upgrade a graph of format 1. Every step can be repeated, so an upgrade that is cut off resumes.

Format 1 kept neither a document's subjects as its input gave them nor which of its properties a
load wrote. Both are recovered from the document's digest, which is a hash of that input. Its
terms, stems and mentions followed other rules, and are derived again. It stored nested
metadata as JSON text without saying so, which is recognised by its spelling.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, islice
from typing import Any

from kosgraph.arrays import batches
from kosgraph.graph import schema
from kosgraph.graph.catalog import Catalog, Entry
from kosgraph.graph.connection import Graph
from kosgraph.indexing.mentions import link_vocabularies, renew_edges
from kosgraph.indexing.spaces import renew_exemplars
from kosgraph.loaders.corpus.digests import content_digest, type_marks
from kosgraph.loaders.corpus.subjects import documents_with_subjects, renew_subjects
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.progress import log, task
from kosgraph.store.axes import SCORE, SCORED_TEXT, axes_scored_in, text_fingerprint
from kosgraph.store.documents import Document, document_ids
from kosgraph.store.metadata import (
    JSON_FIELDS,
    META,
    as_properties,
    from_json_text,
    json_fields,
    json_text,
)
from kosgraph.store.patterns import DOCUMENTS_BY_ID
from kosgraph.store.thesauri import thesauri_of

_DOCUMENTS_A_TRANSACTION = 2000
_MOST_GUESSES = 60
_MOST_ADDITIONS = 3

# The number changes first, so that an earlier release does not write to a half-upgraded graph.
_BEGIN = "MATCH (k:Kosgraph) SET k.format = $format, k.upgrading = true"
_FINISH = "MATCH (k:Kosgraph) REMOVE k.upgrading"
_NOT_UPGRADED = f"""
{DOCUMENTS_BY_ID} WHERE d.digest >= '' AND d.source_fields IS NULL AND d.source_subjects IS NULL
RETURN collect([
    properties(d), [(d)-[:ABOUT]->(c:Concept) WHERE c.vocab IN $vocabularies | c.uri]
])
"""
# A document created in Cypher has no input, but a dropped vocabulary may have left it subjects.
_KEEP_UNLINKED = f"""
{DOCUMENTS_BY_ID} WHERE d.digest IS NULL AND d.added_subjects IS NULL
SET d.added_subjects = d.unlinked_subjects
"""
_UPGRADE = """
UNWIND $rows AS row MATCH (d:Document {corpus: $corpus, id: row[0]}) SET d += row[1]
WITH d, row MATCH (d)-[e:ABOUT]->(c:Concept)
WHERE c.vocab IN $vocabularies AND NOT c.uri IN row[2] SET e.derived = true
"""


def upgrade(graph: Graph) -> None:
    """Bring the graph to the present format. Other connections wait until that is done."""
    graph.in_session(schema.declare, writer=True)
    with graph.lock("Upgrade to format", str(schema.FORMAT)):
        if not graph.in_session(schema.prepare, writer=True):
            return  # another process did it meanwhile
        log.info(f"Upgrading the graph to format {schema.FORMAT}")
        graph.execute(_BEGIN, format=schema.FORMAT)
        for corpus in graph.probe().all("Corpus"):
            with graph.lock("Corpus", corpus.name) as catalog:
                _upgrade_corpus(graph, catalog, catalog.get("Corpus", corpus.name))
        renew_exemplars(graph)
        graph.execute(_FINISH)


def _upgrade_corpus(graph: Graph, catalog: Catalog, corpus: Entry) -> None:
    name, thesauri = corpus.name, thesauri_of(graph, catalog, corpus.name)
    values: dict[str, Any] = {"corpus": name, "vocabularies": corpus.indexed_by("Vocabulary")}
    axes, predecessors = axes_scored_in(catalog, name), _predecessors(thesauri)
    ids = document_ids(graph, name)
    with task(f"Upgrading {name}", len(ids)) as advance:
        for some in batches(ids, _DOCUMENTS_A_TRANSACTION):
            stored = graph.read(_NOT_UPGRADED, ids=some, **values)[0][0]
            rows = [_upgraded(node, linked, predecessors, axes) for node, linked in stored]
            graph.execute(_UPGRADE, rows=rows, **values)
            graph.execute(_KEEP_UNLINKED, corpus=name, ids=some)
            advance(len(some))
    # Format 1 could leave subjects on replaced concepts, and unlinked to a second vocabulary.
    renew_subjects(graph, name, documents_with_subjects(graph, name), thesauri)
    renew_edges(graph, name, ids, thesauri, terms=True)
    link_vocabularies(graph, name, thesauri, up_to_date=True)


def _upgraded(
    node: dict[str, Any], linked: list[str], predecessors: Mapping[str, list[str]], axes: list[str]
) -> list[Any]:
    """The document's id, its new properties, and the subjects that were added by hand."""
    subjects = {*linked, *node.get("unlinked_subjects", ())}
    fields = {key for key in node if key == "title" or key.startswith(META)}
    guesses = islice(_guesses(fields, subjects, predecessors), _MOST_GUESSES)
    found = next((guess for guess in guesses if _has_digest(node, *guess[:2])), None)
    loaded_fields, loaded_subjects, added = found or (fields, subjects, set())
    properties: dict[str, Any] = {
        "source_fields": sorted(loaded_fields) or None,
        "source_subjects": sorted(loaded_subjects) or None,
        "added_subjects": sorted(added.difference(linked)) or None,
    }
    properties |= _typed_metadata(node, loaded_fields - {"title"})
    if found:  # otherwise the text may have been edited since it was scored
        scored = (axis for axis in axes if SCORE + axis in node)
        properties |= {SCORED_TEXT + axis: text_fingerprint(node) for axis in scored}
    return [node["id"], properties, list(added)]


def _typed_metadata(node: dict[str, Any], keys: set[str]) -> dict[str, Any]:
    """If a text only looked like a nested value, the digest differs and its next load mends it."""
    metadata = {key.removeprefix(META): node[key] for key in keys}
    nested = {name: value for name, text in metadata.items() if (value := _nested(text))}
    return as_properties(nested) | {
        JSON_FIELDS: json_fields(nested) or None,
        "digest": node["digest"] + type_marks(metadata | nested),
    }


def _nested(stored: Any) -> Any:
    """The value that format 1 would have written as this text, or None."""
    if not isinstance(stored, str) or not stored.startswith(("[", "{")):
        return None
    value = from_json_text(stored)
    is_texts = isinstance(value, list) and all(isinstance(item, str) for item in value)
    return value if json_text(value) == stored and not is_texts else None


def _guesses(
    fields: set[str], subjects: set[str], predecessors: Mapping[str, list[str]]
) -> Iterator[tuple[set[str], set[str], set[str]]]:
    """The fields and subjects that the input may have had, and the other subjects.

    A few may have been added by hand, and subjects may have moved on from replaced concepts.
    """
    everything = [*sorted(fields), *sorted(subjects)]
    for count in range(_MOST_ADDITIONS + 1):
        for added in map(set, combinations(everything, count)):
            kept = subjects - added
            moved = [(new, old) for new in sorted(kept) for old in predecessors.get(new, ())]
            undone = [[], *([move] for move in moved), *([moved] if len(moved) > 1 else [])]
            for moves in undone:
                given = kept - {new for new, _ in moves} | {old for _, old in moves}
                yield fields - added, given, subjects & added


def _has_digest(node: dict[str, Any], fields: set[str], subjects: set[str]) -> bool:
    meta = {key.removeprefix(META): node[key] for key in fields if key != "title"}
    title = str(node["title"]) if "title" in fields else ""
    id_ = None if node["id"] == node["digest"] else node["id"]
    text, stated = str(node.get("text", "")), tuple(sorted(subjects))
    return any(
        content_digest(Document(text, id_, title, lang, stated, meta)) == node["digest"]
        for lang in (str(node.get("lang", "")), None)
    )


def _predecessors(thesauri: Sequence[Thesaurus]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for one in thesauri:
        for old, successors in one.successors.items():
            for new in successors:
                found.setdefault(one.uris[new], []).append(one.uris[old])
    return found
