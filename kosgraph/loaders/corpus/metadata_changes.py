"""Change a stored document's metadata alone. The caller holds the corpus's lock.

The document ends up as a load of it with the new metadata would leave it, digest included.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from kosgraph.errors import InputError
from kosgraph.graph.connection import Graph
from kosgraph.graph.transaction import Transaction
from kosgraph.loaders.corpus.digests import content_digest, input_digest
from kosgraph.store.documents import Document, no_such_document
from kosgraph.store.metadata import JSON_FIELDS, META, as_properties, json_fields, metadata_of
from kosgraph.store.patterns import DOCUMENTS_BY_ID

# No input has this digest, so the next load of the document replaces it.
_UNKNOWN_INPUT = "changed"
_OWN_FIELDS = ("id", "title", "text", "lang", "subjects")

_READ = f"{DOCUMENTS_BY_ID} RETURN properties(d)"
_SET = f"{DOCUMENTS_BY_ID} SET d += $properties"


def change_metadata(graph: Graph, corpus: str, id_: str, changes: Mapping[str, Any]) -> bool:
    """Set fields, and remove those whose value is None. Returns whether anything differed."""
    if not (rows := graph.read(_READ, corpus=corpus, ids=[id_])):
        raise no_such_document(corpus, id_)
    node = rows[0][0]
    if own := [name for name in _OWN_FIELDS if name in changes and META + name not in node]:
        raise InputError(f"{own[0]!r} is not metadata. To change it, add the document again.")
    wanted = _changed_properties(node, changes).items()
    # By their spelling, because Python takes 1, 1.0 and True for equal.
    properties = {key: value for key, value in wanted if repr(value) != repr(node.get(key))}

    def write(tx: Transaction) -> None:
        tx.run(_SET, corpus=corpus, ids=[id_], properties=properties)
        tx.changed_documents(corpus, [id_])

    if properties:
        graph.declare_properties(properties)
        graph.write(write)
    return bool(properties)


def _changed_properties(node: dict[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    given = {name: value for name, value in changes.items() if value is not None}
    content_digest(Document(id=node["id"], meta=given))  # refuses text that cannot be stored
    touched, written = {META + name for name in changes}, as_properties(given)

    def renewed(key: str, added: Any) -> list[str] | None:
        return sorted({*node.get(key, ())} - touched | {*added}) or None

    properties = dict.fromkeys(touched) | written
    properties["source_fields"] = renewed("source_fields", written)
    properties[JSON_FIELDS] = renewed(JSON_FIELDS, json_fields(given))
    if "digest" in node:
        properties["digest"] = _digest(node, node | properties)
    return properties


def _digest(before: dict[str, Any], after: dict[str, Any]) -> str:
    """The old digest tells whether the input gave a language, unless it was edited since."""
    old, new = _input(before), _input(after)
    if repr(old) == repr(new):
        return str(before["digest"])
    for lang in (old.lang, None):
        if input_digest(replace(old, lang=lang)) == before["digest"]:
            return input_digest(replace(new, lang=lang))
    return _UNKNOWN_INPUT


def _input(node: dict[str, Any]) -> Document:
    loaded = {key: node[key] for key in node.get("source_fields") or () if key in node}
    metadata = metadata_of(loaded | {JSON_FIELDS: node.get(JSON_FIELDS)})
    text, title = str(node.get("text", "")), str(loaded.get("title", ""))
    subjects = tuple(map(str, node.get("source_subjects", ())))
    return Document(text, node["id"], title, node.get("lang"), subjects, metadata)
