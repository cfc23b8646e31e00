"""Write and delete facts, within the caller's transaction."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from kosgraph.errors import DatabaseError
from kosgraph.graph.transaction import Transaction
from kosgraph.ontology import facts, rdf
from kosgraph.ontology.facts import Fact
from kosgraph.store.patterns import CONCEPTS_BY_URI, VOCABULARY
from kosgraph.store.vocabularies import GROUPS

DELETE_WITH_TEXTS = """
FOREACH (t IN [(t)-[:NAMES|DESCRIBES]->(n) | t] | DETACH DELETE t) DETACH DELETE n
"""

_PROPERTIES = ("name", facts.NOTATION, facts.DEPRECATED, facts.RETIRED, *facts.MAPPINGS)

_TEXTS = ((facts.LABELS, "Label", "NAMES"), (facts.NOTES, "Note", "DESCRIBES"))

# Listing the properties creates the node in one step, so it is indexed only once.
_FROM_ROW = ", ".join(f"{key}: row.{key}" for key in ("uri", *_PROPERTIES))
_CREATE = """
{entry} UNWIND $rows AS row
CREATE (n:{node} {{vocab: $vocab, {properties}}})-[:{link}]->(v)
RETURN collect([n.uri, id(n)])
"""
_CONCEPT_NODES = f"{CONCEPTS_BY_URI} RETURN collect([uri, id(n)])"
_GROUP_NODES = f"{GROUPS} RETURN collect([n.uri, id(n)])"
_FROM_ROWS = "UNWIND $rows AS row MATCH (n) WHERE id(n) = row[0]"
_SET = f"{_FROM_ROWS} SET n += row[1]"
_ADD_TEXTS = (
    _FROM_ROWS
    + """
UNWIND row[1] AS t CREATE (:{node} {{kind: t[0], text: t[1], lang: t[2]}})-[:{link}]->(n)
"""
)
# A missing or unknown `kind` was read as the default.
_DELETE_TEXTS = (
    _FROM_ROWS
    + """
UNWIND row[1] AS t MATCH (old:{node})-[e:{link}]->(n)
WHERE old.text = t[1] AND coalesce(old.lang, '') = coalesce(t[2], '')
  AND CASE WHEN old.kind IN $kinds THEN old.kind ELSE $default END = t[0]
DELETE e WITH DISTINCT old WHERE NOT (old)-[:{link}]->() DETACH DELETE old
"""
)
_ADD_LINKS = (
    _FROM_ROWS + " UNWIND row[1] AS node MATCH (m) WHERE id(m) = node CREATE (n)-[:{link}]->(m)"
)
_DELETE_LINKS = _FROM_ROWS + " MATCH (n)-[e:{link}]-{head}(m) WHERE m.uri IN row[1] DELETE e"
_DELETE_MATCHES = f"{_FROM_ROWS} MATCH (n)-[e:MATCHES]->() DELETE e"
_DELETE_NODES = f"UNWIND $nodes AS node MATCH (n) WHERE id(n) = node {DELETE_WITH_TEXTS}"


def create_nodes(tx: Transaction, name: str, resources: Sequence[list[Fact]]) -> dict[str, int]:
    """One node for each list of facts about a resource. Returns their ids by URI."""
    rows = defaultdict(list)
    for stated in resources:
        node = next(kind for _, kind, _, _ in stated if kind in facts.NODES)
        rows[node].append({"uri": stated[0][0], **_properties(stated)})
    nodes: dict[str, int] = {}
    for node, some in rows.items():
        link = "IN_VOCABULARY" if node == facts.CONCEPT else "KEPT_BY"
        statement = _CREATE.format(entry=VOCABULARY, node=node, link=link, properties=_FROM_ROW)
        nodes.update(tx.run(statement, vocab=name, rows=some)[0][0])
    return nodes


def find_nodes(tx: Transaction, name: str, uris: Collection[str]) -> dict[str, int]:
    nodes = dict(tx.run(_CONCEPT_NODES, vocab=name, uris=list(uris))[0][0])
    if len(nodes) < len(uris):
        nodes = dict(tx.run(_GROUP_NODES, vocab=name)[0][0]) | nodes
    if any(uri not in nodes for uri in uris):
        raise DatabaseError(f"Someone edited {name} during the load. Run the command again.")
    return nodes


def set_properties(
    tx: Transaction, resources: Sequence[list[Fact]], nodes: Mapping[str, int]
) -> None:
    blank = dict.fromkeys(_PROPERTIES)
    tx.run(_SET, rows=[[nodes[one[0][0]], blank | _properties(one)] for one in resources])


def add_texts(tx: Transaction, added: Collection[Fact], nodes: Mapping[str, int]) -> None:
    for kinds, node, link in _TEXTS:
        if rows := _text_rows(added, kinds, nodes):
            tx.run(_ADD_TEXTS.format(node=node, link=link), rows=rows)


def add_links(tx: Transaction, added: Collection[Fact], nodes: Mapping[str, int]) -> None:
    for link in facts.LINKS:
        if rows := _grouped((nodes[f[0]], nodes[f[2]]) for f in added if f[1] == link):
            tx.run(_ADD_LINKS.format(link=link), rows=rows)


def delete_facts(tx: Transaction, removed: Collection[Fact], nodes: Mapping[str, int]) -> None:
    for (kinds, node, link), default in zip(_TEXTS, ("alt", "note"), strict=True):
        if rows := _text_rows(removed, kinds, nodes):
            statement = _DELETE_TEXTS.format(node=node, link=link)
            tx.run(statement, rows=rows, kinds=kinds, default=default)
    for link in facts.LINKS:
        if rows := _grouped((nodes[f[0]], f[2]) for f in removed if f[1] == link):
            head = "" if link == facts.RELATED else ">"
            tx.run(_DELETE_LINKS.format(link=link, head=head), rows=rows)
    # The edges of the mappings that remain are drawn again after the commit.
    if rows := _grouped((nodes[f[0]], f[2]) for f in removed if f[1] in facts.MAPPINGS):
        tx.run(_DELETE_MATCHES, rows=rows)


def delete_nodes(tx: Transaction, nodes: list[int]) -> None:
    tx.run(_DELETE_NODES, nodes=nodes)


def _properties(stated: list[Fact]) -> dict[str, Any]:
    found: dict[str, Any] = {"name": facts.name_of(stated) or rdf.local_name(stated[0][0])}
    for _, kind, value, _ in stated:
        if kind == facts.CONCEPT:
            found.setdefault(facts.DEPRECATED, False)
        elif kind in (facts.DEPRECATED, facts.RETIRED, facts.NOTATION):
            found[kind] = value if kind == facts.NOTATION else True
        elif kind in facts.MAPPINGS:
            found[kind] = sorted([*found.get(kind, ()), value])
    return found


def _text_rows(
    stated: Iterable[Fact], kinds: Collection[str], nodes: Mapping[str, int]
) -> list[tuple[int, list[Any]]]:
    return _grouped(
        (nodes[uri], (kind, text, lang or None))
        for uri, kind, text, lang in stated
        if kind in kinds
    )


def _grouped(pairs: Iterable[tuple[int, Any]]) -> list[tuple[int, list[Any]]]:
    rows = defaultdict(list)
    for node, value in pairs:
        rows[node].append(value)
    return list(rows.items())
