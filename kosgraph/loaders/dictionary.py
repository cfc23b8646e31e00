"""Write a dictionary, link it to a corpus, or remove it. The caller holds the lock."""

import hashlib
import uuid
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from kosgraph.graph.catalog import Catalog, Entry
from kosgraph.graph.connection import Graph
from kosgraph.graph.transaction import Transaction
from kosgraph.store.dictionaries import TranslationTable, packed_column
from kosgraph.store.patterns import CORPUS, DICTIONARY

_ROWS_A_BLOCK = 100_000

_BLOCKS = f"{DICTIONARY} MATCH (d)<-[:IN_DICTIONARY]-(b:DictionaryBlock)"
_ADD_BLOCK = f"""
{DICTIONARY} CREATE (b:DictionaryBlock)-[:IN_DICTIONARY]->(d) SET b = $block, b.version = $version
"""
_COUNT_BLOCKS = f"{_BLOCKS} WHERE b.version = d.version RETURN count(b)"
_DELETE_OTHER_BLOCKS = f"{_BLOCKS} WHERE b.version <> $version DETACH DELETE b"
_LINK = f"{CORPUS} {DICTIONARY} MERGE (c)-[:INDEXED_BY]->(d)"
_UNLINK = f"{CORPUS} {DICTIONARY} MATCH (c)-[link:INDEXED_BY]->(d) DELETE link"


def write_dictionary(
    graph: Graph, catalog: Catalog, name: str, tables: Sequence[TranslationTable]
) -> bool:
    """Replace the content in one step. Returns whether it differs from what was there."""
    blocks, checksum = list(_blocks(tables)), hashlib.sha256()
    for block in blocks:
        checksum.update(f"{block['number']} {block['lang']} ".encode() + block["texts"])
    old, version = catalog.find("Dictionary", name), uuid.uuid4().hex
    same = old and old.properties["digest"] == checksum.hexdigest()
    if same and graph.read(_COUNT_BLOCKS, dictionary=name)[0][0] == len(blocks):
        return False
    if not old:
        graph.write(lambda tx: tx.create_entry("Dictionary", name, ready=False))
    for block in blocks:
        graph.execute(_ADD_BLOCK, dictionary=name, version=version, block=block)
    content = _sizes(tables) | {"version": version, "digest": checksum.hexdigest(), "ready": True}
    graph.write(lambda tx: tx.touch("Dictionary", name, content))
    # This also clears away the blocks of an interrupted load.
    graph.execute(_DELETE_OTHER_BLOCKS, dictionary=name, version=version)
    return True


def drop_dictionary(graph: Graph, name: str) -> None:
    def drop(tx: Transaction) -> None:
        tx.run(_DELETE_OTHER_BLOCKS, dictionary=name, version="")
        tx.delete_entry("Dictionary", name)

    graph.write(drop)
    graph.cache.forget("Dictionary", name)


def link_dictionaries(
    graph: Graph, corpus: Entry, wanted: Sequence[str], unwanted: Sequence[str] = ()
) -> None:
    """Nothing stored is derived from a dictionary, so the link is all there is to write."""
    linked = set(corpus.indexed_by("Dictionary"))
    for name in sorted(set(wanted) - linked - set(unwanted)):
        graph.execute(_LINK, corpus=corpus.name, dictionary=name)
    for name in sorted(linked & set(unwanted)):
        graph.execute(_UNLINK, corpus=corpus.name, dictionary=name)


def _blocks(tables: Sequence[TranslationTable]) -> Iterator[dict[str, Any]]:
    parts = [(one, start) for one in tables for start in range(0, _rows(one), _ROWS_A_BLOCK)]
    for number, (table, start) in enumerate(parts):
        for column, (language, cells) in enumerate(table.items()):
            texts = packed_column(cells[start : start + _ROWS_A_BLOCK])
            yield {"number": number, "column": column, "lang": language, "texts": texts}


def _sizes(tables: Sequence[TranslationTable]) -> dict[str, Any]:
    """The languages, the number of rows, and the number of pairs for every two languages."""
    languages = sorted({language for table in tables for language in table})
    sizes = np.zeros((len(languages), len(languages)), np.int64)
    for table in tables:
        texts = np.array(
            [[cell.count("\t") + bool(cell) for cell in cells] for cells in table.values()]
        )
        at = [languages.index(language) for language in table]
        sizes[np.ix_(at, at)] += texts @ texts.T
    return {
        "languages": languages,
        "size": sum(map(_rows, tables)),
        "sizes": sizes.ravel().tolist(),
    }


def _rows(table: TranslationTable) -> int:
    return max(map(len, table.values()))
